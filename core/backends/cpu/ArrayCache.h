#pragma once

#include "cpu/DecodedLevel.h"
#include "cpu/KeyPlane.h"

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

namespace tb::cpu {

/// What drawing has worked out from one array, and keeps between frames.
class ArrayCache {
public:
    class Drawn;

    /// Every write to the array must be noted before the next frame.
    void noteWritten(const Region& region);

    DecodedLevel& decoded(size_t level) { return m_decoded[level]; }

    /// The keys of a flat panel's plane, or null if memory is short. `recipe` holds all that they depend on besides the
    /// texels of this array and, unless it is null, of the `second`.
    template <class Recipe>
    std::shared_ptr<KeyPlane> keysFor(const texel::Panel& panel, const Recipe& recipe, ArrayCache* second = nullptr)
    {
        return keysFor(panel, recipe, second, [&](const std::any& other) {
            return other.type() == typeid(Recipe) && std::any_cast<const Recipe&>(other) == recipe;
        });
    }

private:
    using Dependents = std::vector<std::weak_ptr<KeyPlane>>;
    struct Entry {
        std::shared_ptr<KeyPlane> keys;
        std::any recipe;
        std::weak_ptr<Dependents> second;
        size_t lastFrame;
    };
    /// By level, axes and image.
    using Entries = std::multimap<std::tuple<int, texel::PlaneAxes, int>, Entry>;

    std::shared_ptr<KeyPlane> keysFor(const texel::Panel& panel, std::any recipe, ArrayCache* second,
                                      const std::function<bool(const std::any&)>& isSameRecipe);
    void beginFrame();
    void dropUnusedFor(size_t frames);

    std::map<size_t, DecodedLevel> m_decoded;
    std::shared_ptr<Entries> m_entries = std::make_shared<Entries>();
    /// The keys that were made from this array, whichever cache owns them. The list also identifies the array, as its
    /// address would not: a later array may have that.
    std::shared_ptr<Dependents> m_dependents = std::make_shared<Dependents>();
    size_t m_frame = 0;
};

/// The caches that one device has drawn from. It frees the keys that have not been needed for many frames, also those
/// of arrays that are no longer drawn.
class ArrayCache::Drawn {
public:
    void beginFrame();
    /// Call it for each array of the frame.
    void add(ArrayCache& cache);

private:
    std::map<std::weak_ptr<Entries>, size_t, std::owner_less<>> m_lastFrames;
    size_t m_frame = 0;
};

} // namespace tb::cpu
