#pragma once

#include "model/Format.h"
#include "sampler/Lanes.h"

namespace tb::cpu {

/// Loops that read the texels of one plain format as floats. Offsets and strides are in bytes.
struct PlainReader {
    /// Reads each pixel's `taps` texels, 1 or 4, and gives the weighted sum of their codes.
    void (*gather)(const unsigned char* base, const size_t* offsets, const Lanes* weights, int taps, int count,
                   Lanes* sums);
    /// The mean of each pixel's two columns in two rows, rounded as in Panel::valueAt().
    void (*average)(const unsigned char* upper, const unsigned char* lower, const size_t* columns, Lanes valuePerCode,
                    int count, Lanes* values);
    void (*row)(const unsigned char* first, size_t stride, Lanes valuePerCode, int count, Lanes* values);
};

PlainReader plainReaderFor(Format format);

} // namespace tb::cpu
