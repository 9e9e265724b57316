#pragma once

// The CPU device's frames and point-filtered fetches.

#include "cpu/ArrayCache.h"
#include "device/Scene.h"
#include "model/HostImage.h"

#include <functional>

namespace tb::cpu {

void fetchTexels(const HostImage& image, size_t level, std::span<const texel::Float4> coordinates,
                 std::span<texel::Float4> values);

/// An array that a scene's layers read, borrowed for one frame.
struct SceneSource {
    const HostImage* image;
    ArrayCache* cache;
};

/// Draws on all cores.
void drawScene(std::span<const SceneSource> sources, const Scene& scene, std::span<texel::Pixel> pixels,
               ArrayCache::Drawn& drawn);

/// The pixels from `left` up to, but without, `right` in row `y` of a frame.
struct PixelRun {
    int y, left, right;
    texel::Pixel* row; ///< The first pixel of the frame's row.
};

/// Paints a run within the layer's panel of that index. Any thread may call it. It borrows the layer and its sources.
using LayerPainter = std::function<void(size_t panel, const PixelRun& run)>;

LayerPainter sampledPainter(const HostImage& image, const Layer& layer);
LayerPainter differencePainter(const SceneSource& first, const SceneSource& second, const Layer& layer);
LayerPainter overlayPainter(const SceneSource& source, const Layer& layer, const texel::Overlay& overlay);

inline texel::Source<texel::LinearStorage> sourceOfLevel(const HostImage& image, size_t level)
{
    const Region whole = wholeLevel(image.descriptor(), level);
    return {image.storage(whole), image.descriptor().format.forKernels(), forKernels(whole.size)};
}

} // namespace tb::cpu
