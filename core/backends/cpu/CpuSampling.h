#pragma once

#include "model/HostImage.h"
#include "sampler/Sampler.h"

namespace tb::cpu {

// The model of the texture unit over an array in host memory, on all cores.

void sample(const HostImage& image, const Sampling& sampling, std::span<const FetchPoint> points,
            std::span<texel::Bits> words);

} // namespace tb::cpu
