#pragma once

#include "cpu/ArrayCache.h"
#include "cpu/CpuDrawing.h"
#include "sampler/Lanes.h"

#include <functional>
#include <memory>
#include <optional>

namespace tb::cpu {

/// Finds the marks under the pixels of a shrunken flat panel, as shadePixel() does, from keys that the array keeps.
class MarkSearch {
public:
    /// Gives the values of `count` texels of the panel's plane, from a column and row on. Any thread may call it.
    using ReadRow = std::function<void(int column, int row, int count, Lanes* values)>;

    /// Empty if memory is short. The layer's tone has no origin. `isDecoded` says that
    /// `read` reads a DecodedLevel.
    static std::optional<MarkSearch> prepare(const texel::Panel& panel, const Layer& layer, bool isDecoded,
                                             ReadRow read, ArrayCache& cache);

    /// Paints the pixels that have a mark under them, and leaves the others. Any thread may call it.
    void paint(const PixelRun& run) const;

private:
    MarkSearch(const texel::Panel& panel, const texel::Tone& tone, ReadRow read, std::shared_ptr<KeyPlane> keys);

    KeyPlane::Peaks makeSegment(int column, int row, int count) const;
    void paintPart(int part, const PixelRun& run) const;
    bool findsClipped(int part, int leastKey, int x, int y, size_t& lookUps) const;

    texel::Tone m_tone;
    ReadRow m_read;
    std::shared_ptr<KeyPlane> m_keys;
    PixelWindows m_windows;
    KeyPlane::Peaks m_limits; ///< What is clipped: values above the first, and negated values above the second.
};

} // namespace tb::cpu
