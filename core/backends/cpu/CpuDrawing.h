#pragma once

// The CPU device's stand-in for the texture unit.

#include "cpu/DecodedLevel.h"
#include "device/Scene.h"
#include "model/HostImage.h"

namespace tb::cpu {

void fetchTexels(const HostImage& image, size_t level, std::span<const texel::Float4> coordinates,
                 std::span<texel::Float4> values);

void drawScene(const HostImage& image, DecodedLevels& decoded, const Scene& scene, std::span<texel::Pixel> pixels);

} // namespace tb::cpu
