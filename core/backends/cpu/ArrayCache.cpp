#include "cpu/ArrayCache.h"

#include "base/Checked.h"

namespace tb::cpu {
namespace {

/// Each pane of a window is a frame of its own.
constexpr size_t kMostPanes = 6;
constexpr size_t kManyFrames = 100 * kMostPanes;

} // namespace

void ArrayCache::Drawn::beginFrame()
{
    ++m_frame;
    std::erase_if(m_lastFrames, [this](const auto& drawn) {
        const std::shared_ptr<Entries> entries = drawn.first.lock();
        if (entries != nullptr && drawn.second + kManyFrames > m_frame)
            return false;
        if (entries != nullptr)
            entries->clear();
        return true;
    });
}

void ArrayCache::Drawn::add(ArrayCache& cache)
{
    m_lastFrames[cache.m_entries] = m_frame;
    cache.beginFrame();
}

void ArrayCache::noteWritten(const Region& region)
{
    m_decoded[region.level].invalidate(region);
    for (const std::weak_ptr<KeyPlane>& dependent : *m_dependents) {
        if (const std::shared_ptr<KeyPlane> keys = dependent.lock())
            keys->invalidate(region);
    }
}

void ArrayCache::beginFrame()
{
    ++m_frame;
    dropUnusedFor(kManyFrames);
    std::erase_if(*m_dependents, [](const std::weak_ptr<KeyPlane>& dependent) { return dependent.expired(); });
}

void ArrayCache::dropUnusedFor(size_t frames)
{
    std::erase_if(*m_entries, [&](const auto& entry) { return entry.second.lastFrame + frames <= m_frame; });
}

std::shared_ptr<KeyPlane> ArrayCache::keysFor(const texel::Panel& panel, std::any recipe, ArrayCache* second,
                                              const std::function<bool(const std::any&)>& isSameRecipe)
{
    const std::tuple place(panel.level, panel.axes, panel.image);
    const std::shared_ptr<Dependents>& ofSecond = (second != nullptr ? second : this)->m_dependents;
    for (auto [found, end] = m_entries->equal_range(place); found != end; ++found) {
        if (Entry& entry = found->second; entry.second.lock() == ofSecond && isSameRecipe(entry.recipe)) {
            entry.lastFrame = m_frame;
            return entry.keys;
        }
    }

    // Stepping through the layers of an array must not leave keys behind for each.
    constexpr size_t kManyBytes = 512 * kMiB;
    size_t bytes = KeyPlane::bytesFor(panel);
    for (const auto& entry : *m_entries)
        bytes += entry.second.keys->bytes();
    if (bytes > kManyBytes)
        dropUnusedFor(kMostPanes + 1);

    std::shared_ptr<KeyPlane> keys = KeyPlane::allocate(panel);
    if (keys == nullptr)
        return nullptr;
    m_entries->emplace(place, Entry{keys, std::move(recipe), ofSecond, m_frame});
    m_dependents->push_back(keys);
    if (ofSecond != m_dependents)
        ofSecond->push_back(keys);
    return keys;
}

} // namespace tb::cpu
