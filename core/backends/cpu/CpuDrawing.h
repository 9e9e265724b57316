#pragma once

// The CPU device's point-filtered views.

#include "cpu/DecodedLevel.h"
#include "device/Scene.h"
#include "model/HostImage.h"

namespace tb::cpu {

void fetchTexels(const HostImage& image, size_t level, std::span<const texel::Float4> coordinates,
                 std::span<texel::Float4> values);

void drawScene(const HostImage& image, DecodedLevels& decoded, const Scene& scene, std::span<texel::Pixel> pixels);

/// Takes the index of a panel, a row of the frame, and that row's first pixel.
using RowPainter = std::function<void(size_t, int, texel::Pixel*)>;
/// Fills the frame with its background and has each row of each panel painted, on all cores.
void drawRows(const Scene& scene, std::span<texel::Pixel> pixels, const RowPainter& paint);

} // namespace tb::cpu
