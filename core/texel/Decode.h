#pragma once

// Block-compressed and YUV texels as the plain format that Format::decoded() names.

#include "texel/Srgb.h"
#include "texel/Yuv.h"
#include "texel/bc/Bc1To5.h"
#include "texel/bc/Bc6h.h"
#include "texel/bc/Bc7.h"

namespace tb::texel {

/// The bits of one texel of a block.
TB_HD_OUTLINE Bits decodeBlockTexel(Encoding encoding, const Bits& block, int texel)
{
    const bool isSigned = encoding == Encoding::Bc4Snorm || encoding == Encoding::Bc5Snorm;
    Bits codes{};
    switch (encoding) {
    case Encoding::Bc1: codes = decodeColorBlock(block[0], block[1], texel, true); break;
    case Encoding::Bc2:
    case Encoding::Bc3:
        codes = decodeColorBlock(block[2], block[3], texel, false);
        codes[3] = encoding == Encoding::Bc2 ? static_cast<std::uint32_t>(blockField(block, 4 * texel, 4) * 17)
                                             : decodeChannelBlock(block, 0, texel, false);
        break;
    case Encoding::Bc5:
    case Encoding::Bc5Snorm: codes[1] = decodeChannelBlock(block, 64, texel, isSigned); [[fallthrough]];
    case Encoding::Bc4:
    case Encoding::Bc4Snorm: codes[0] = decodeChannelBlock(block, 0, texel, isSigned); break;
    case Encoding::Bc7: codes = decodeBc7(block, texel); break;
    default: return packFields(Encoding::F16, decodeBc6h(block, texel, encoding == Encoding::Bc6hSigned));
    }
    return packFields(Encoding::U8, codes);
}

/// R'G'B'A from 0 to 1.
template <class Storage>
TB_HD Float4 yuvTexelColor(const Source<Storage>& source, const YuvColor& color, Int3 at)
{
    const YuvLayout layout = source.format.yuv;
    Float4 rgb = color.toRgb(loadYuvCodes(source.storage, layout, at.x, at.y, at.z), layout.bits);
    TB_UNROLL
    for (int c = 0; c < 4; ++c)
        rgb[c] = clampTo(rgb[c], 0.F, 1.F);
    return rgb;
}

template <class Storage>
TB_HD Bits decodeYuvTexel(const Source<Storage>& source, const YuvColor& color, Int3 at)
{
    const TexelFormat& format = source.format;
    const Float4 rgb = yuvTexelColor(source, color, at);
    Bits codes;
    TB_UNROLL
    for (int c = 0; c < 4; ++c)
        codes[c] = static_cast<std::uint32_t>(
            floorToInt(rgb[c] * static_cast<float>(fullScaleCode(format.decoded, c)) + 0.5F));
    return packFields(format.decoded, codes);
}

/// The bits of a texel of any source, in its decoded encoding.
template <class Storage>
TB_HD Bits loadDecoded(const Source<Storage>& source, const YuvColor& color, Int3 at)
{
    const Encoding encoding = source.format.encoding;
    if (isPlain(encoding))
        return source.storage.load(0, at.x, at.y, at.z);
    if (encoding == Encoding::Yuv)
        return decodeYuvTexel(source, color, at);
    return decodeBlockTexel(encoding, source.storage.load(0, at.x / 4, at.y / 4, at.z), at.y % 4 * 4 + at.x % 4);
}

/// How YUV, which no texture unit fetches, is read for display.
struct YuvDisplay {
    YuvColor color;
    bool asPlanes = false; ///< Gives Y, U and V from 0 to 1 instead of R, G and B.

    bool operator==(const YuvDisplay&) const = default;
};

/// What a point-filtered fetch of a texel returns, computed without a texture unit.
template <class Storage>
TB_HD Float4 fetchDecoded(const Source<Storage>& source, const YuvDisplay& display, Int3 at)
{
    const TexelFormat& format = source.format;
    if (format.encoding == Encoding::Yuv && display.asPlanes)
        return loadYuvCodes(source.storage, format.yuv, at.x, at.y, at.z) *
               (1 / static_cast<float>((1 << format.yuv.bits) - 1));
    const Float4 codes = unpack<float>(format.decoded, loadDecoded(source, display.color, at));
    if (format.srgb)
        return {{srgbByteToLinear(codes[0]), srgbByteToLinear(codes[1]), srgbByteToLinear(codes[2]), codes[3] / 255}};
    return codesToValues(format.decoded, codes);
}

} // namespace tb::texel
