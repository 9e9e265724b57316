#pragma once

#include "sampler/Footprint.h"
#include "sampler/TexelDecoding.h"

namespace tb {

/// The weighted sum of one channel as the texture unit rounds it. `inputs` has an entry for each tap, of which those
/// with a weight of 0 are not read.
std::uint32_t blendChannel(Arithmetic arithmetic, const Footprint& footprint, const FilterInput* inputs, int channel);

/// The word that a weighted sum of codes, in 256ths, becomes. Normalized ones are rounded to 16 bits.
std::uint32_t wordOfSum(Arithmetic arithmetic, std::int64_t sum);

} // namespace tb
