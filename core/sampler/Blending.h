#pragma once

#include "sampler/TexelDecoding.h"

namespace tb {

/// The taps of one fetch, as the filter gets them. Each run of `tapsPerQuad`, which is 1 or 4, belongs together.
struct FilterTaps {
    const double* weights;
    const FilterInput* inputs;
    size_t count;
    size_t tapsPerQuad;
};

/// The words of the weighted sums of all channels, as the texture unit rounds them.
IntLanes blend(Arithmetic arithmetic, const FilterTaps& taps);

/// The words that weighted sums of codes, in 256ths, become. Normalized ones are rounded to 16 bits.
IntLanes wordsOfSums(Arithmetic arithmetic, IntLanes sums);

} // namespace tb
