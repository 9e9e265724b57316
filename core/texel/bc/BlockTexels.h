#pragma once

#include "texel/Portable.h"

namespace tb::texel {

/// What an encoder turns into one block. Texel i is at (i % 4, i / 4), and texel[i][c] is the stored field of its
/// channel c in the decoded format: a byte (two's complement for snorm, where -128 means -127), or for BC6H the bits of
/// a half. Higher bits, and channels that the format lacks, are ignored.
struct BlockTexels {
    Bits texel[16];
};

} // namespace tb::texel
