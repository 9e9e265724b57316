#pragma once

#include "texel/Packing.h"

namespace tb::texel {

/// A plain texel with the channels of `changed` whose bit is set in `channels`, and the very bits of `kept` in the
/// others.
TB_HD Bits mergeChannels(Encoding encoding, const Bits& kept, const Bits& changed, unsigned channels)
{
    if (channels == 0xF)
        return changed;
    Bits fields;
    TB_UNROLL
    for (int c = 0; c < 4; ++c)
        fields[c] = (channels >> c & 1U) == 0 ? 0 : (encoding == Encoding::Unorm1010102 ? 0x3ffU : ~0U);
    const Bits mask = packFields(encoding, fields);
    Bits merged;
    TB_UNROLL
    for (int word = 0; word < 4; ++word)
        merged[word] = (changed[word] & mask[word]) | (kept[word] & ~mask[word]);
    return merged;
}

} // namespace tb::texel
