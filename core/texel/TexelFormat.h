#pragma once

#include "texel/Portable.h"

namespace tb::texel {

/// How the bits of a texel or block turn into numbers.
enum class Encoding : std::uint8_t {
    U8,
    U16,
    U32,
    I8,
    I16,
    I32,
    F16,
    F32,
    Unorm8,
    Unorm16,
    Snorm8,
    Snorm16,
    Unorm1010102,
    Bc1,
    Bc2,
    Bc3,
    Bc4,
    Bc4Snorm,
    Bc5,
    Bc5Snorm,
    Bc6h,
    Bc6hSigned,
    Bc7,
    Yuv,
};

/// Where the samples of a YUV format lie. Packed names list the samples from the lowest address up.
enum class YuvPacking : std::uint8_t { SemiPlanar, Planar, Yuyv, Vuya, Uyva, Uyva1010102 };

struct YuvLayout {
    YuvPacking packing;
    std::uint8_t bits;         ///< Per sample. Samples of more than 8 bits sit at the top of a 16-bit word.
    std::uint8_t chromaShiftX; ///< 1 where two columns share their chroma.
    std::uint8_t chromaShiftY;
};

/// What kernels need to know of a format.
struct TexelFormat {
    Encoding encoding;
    int channels;
    YuvLayout yuv;
    Encoding decoded; ///< The plain encoding that it decodes to.
    bool srgb;        ///< A fetch decodes sRGB.
};

TB_HD bool isFloat(Encoding encoding)
{
    return encoding == Encoding::F16 || encoding == Encoding::F32;
}

/// True for the encodings that a texture fetch returns as integers.
TB_HD bool isInteger(Encoding encoding)
{
    return encoding <= Encoding::I32;
}

TB_HD bool isSignedInteger(Encoding encoding)
{
    return encoding >= Encoding::I8 && encoding <= Encoding::I32;
}

TB_HD bool isNormalized(Encoding encoding)
{
    return encoding >= Encoding::Unorm8 && encoding <= Encoding::Unorm1010102;
}

/// True where each texel is stored on its own: neither in a compressed block nor as YUV.
TB_HD bool isPlain(Encoding encoding)
{
    return encoding <= Encoding::Unorm1010102;
}

/// The code that stands for full intensity in a channel of a plain encoding: the type's maximum, or 1 for floats.
TB_HD double fullScaleCode(Encoding encoding, int channel)
{
    switch (encoding) {
    case Encoding::U8:
    case Encoding::Unorm8: return 255;
    case Encoding::U16:
    case Encoding::Unorm16: return 65535;
    case Encoding::U32: return 4294967295.0;
    case Encoding::I8:
    case Encoding::Snorm8: return 127;
    case Encoding::I16:
    case Encoding::Snorm16: return 32767;
    case Encoding::I32: return 2147483647;
    case Encoding::Unorm1010102: return channel == 3 ? 3 : 1023;
    default: return 1;
    }
}

TB_HD bool hasNegativeCodes(Encoding encoding)
{
    return isSignedInteger(encoding) || encoding == Encoding::Snorm8 || encoding == Encoding::Snorm16;
}

} // namespace tb::texel
