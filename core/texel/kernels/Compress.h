#pragma once

#include "texel/Decode.h"
#include "texel/bc/EncodeBc1To5.h"
#include "texel/bc/EncodeBc6h.h"
#include "texel/bc/EncodeBc7.h"
#include "texel/kernels/Recode.h"

// The body of the EncodeBlocks kernel. It is slow to compile, so each back end includes it in one file of its own.

namespace tb::texel {

template <BlockFamily Family>
template <class Storage>
TB_HD Bits EncodeBlocks<Family>::operator()(const Source<Storage>& source, const Source<Storage>& before,
                                            OutputElement output, std::uint32_t& clamped) const
{
    const Bits old = keepsUnchanged ? before.storage.load(0, output.x, output.y, output.z) : Bits{};
    bool unchanged = keepsUnchanged;
    BlockTexels block;
    for (int i = 0; i < 16; ++i) {
        // Past the image's edge the last texel repeats, so that it spends no precision on what nobody sees.
        const int x = lesser(output.x * 4 + i % 4, source.size.x - 1);
        const int y = lesser(output.y * 4 + i / 4, source.size.y - 1);
        const Bits bits = source.storage.load(0, x, y, output.z);
        block.texel[i] = Family == BlockFamily::Bc6h ? detail::unpackFields<std::uint32_t, std::uint16_t>(bits)
                                                     : detail::unpackFields<std::uint32_t, std::uint8_t>(bits);
        // Unsigned BC6H holds no negative value, and neither kind holds NaN or infinity.
        for (int c = 0; c < 3 && Family == BlockFamily::Bc6h && x % 4 + y % 4 * 4 == i; ++c) {
            const std::uint32_t half = block.texel[i][c];
            clamped += (half & 0x7fffU) >= 0x7c00U || (half > 0x8000U && encoding == Encoding::Bc6h) ? 1 : 0;
        }
        if (unchanged) {
            const Bits decoded = decodeBlockTexel(encoding, old, y % 4 * 4 + x % 4);
            unchanged = decoded[0] == bits[0] && decoded[1] == bits[1];
        }
    }
    if (unchanged)
        return old;
    if constexpr (Family == BlockFamily::Bc7)
        return encodeBc7(block);
    else if constexpr (Family == BlockFamily::Bc6h)
        return encodeBc6h(block, encoding == Encoding::Bc6hSigned);
    else
        return encodeBc1To5(encoding, block);
}

} // namespace tb::texel
