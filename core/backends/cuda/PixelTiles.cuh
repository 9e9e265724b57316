#pragma once

#include "cuda/Launches.h"

namespace tb::cuda {

// A frame is drawn in square tiles, one block for each and one thread for each pixel.

constexpr int kTileSide = 16;

/// Stores shade(x, y, below) for this thread's pixel of an area, where `below` is the pixel as it is.
template <class Shade>
__device__ void drawOwnPixel(const texel::PixelRect& area, const DeviceFrame& frame, const Shade& shade)
{
    const int x = max(area.left, frame.clip.left) + static_cast<int>(blockIdx.x * kTileSide + threadIdx.x);
    const int y = max(area.top, frame.clip.top) + static_cast<int>(blockIdx.y * kTileSide + threadIdx.y);
    if (x < min(area.right, frame.clip.right) && y < min(area.bottom, frame.clip.bottom)) {
        texel::Pixel& pixel = frame.pixels[static_cast<size_t>(y) * frame.width + x];
        pixel = shade(x, y, pixel);
    }
}

inline dim3 tilesOver(texel::Int3 pixels)
{
    return dim3((pixels.x + kTileSide - 1) / kTileSide, (pixels.y + kTileSide - 1) / kTileSide, pixels.z);
}

} // namespace tb::cuda
