#pragma once

#include "device/Scene.h"
#include "model/HostImage.h"

namespace tb::cpu {

// The model of the texture unit over an array in host memory, on all cores.

void sample(const HostImage& image, const Sampling& sampling, std::span<const FetchPoint> points,
            std::span<texel::Bits> words);
void drawSampled(const HostImage& image, const Scene& scene, const Scene::Sampled& sampled,
                 std::span<texel::Pixel> pixels);

} // namespace tb::cpu
