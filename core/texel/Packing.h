#pragma once

// Between the stored bits of a plain texel and its "codes": the stored integers, or the values of floats.

#include "texel/Half.h"
#include "texel/TexelFormat.h"

namespace tb::texel {

namespace detail {

template <class T, class Field>
TB_HD Vec4<T> unpackFields(const Bits& bits)
{
    Vec4<T> codes;
    TB_UNROLL
    for (int c = 0; c < 4; ++c) {
        const int offset = c * static_cast<int>(sizeof(Field));
        codes[c] = static_cast<T>(static_cast<Field>(bits[offset / 4] >> (offset % 4 * 8)));
    }
    return codes;
}

TB_HD Bits packHalves(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d)
{
    return {{(a & 0xffffU) | b << 16, (c & 0xffffU) | d << 16, 0, 0}};
}

} // namespace detail

/// Channels that the format lacks come out as 0, given that their bits are 0.
template <class T>
TB_HD Vec4<T> unpack(Encoding encoding, const Bits& bits)
{
    switch (encoding) {
    case Encoding::U8:
    case Encoding::Unorm8: return detail::unpackFields<T, std::uint8_t>(bits);
    case Encoding::I8:
    case Encoding::Snorm8: return detail::unpackFields<T, std::int8_t>(bits);
    case Encoding::U16:
    case Encoding::Unorm16: return detail::unpackFields<T, std::uint16_t>(bits);
    case Encoding::I16:
    case Encoding::Snorm16: return detail::unpackFields<T, std::int16_t>(bits);
    case Encoding::U32: return detail::unpackFields<T, std::uint32_t>(bits);
    case Encoding::I32: return detail::unpackFields<T, std::int32_t>(bits);
    case Encoding::F16:
        return {{halfToFloat(bits[0]), halfToFloat(bits[0] >> 16), halfToFloat(bits[1]), halfToFloat(bits[1] >> 16)}};
    case Encoding::Unorm1010102:
        return vectorCast<T>(Bits{{bits[0] & 1023U, bits[0] >> 10 & 1023U, bits[0] >> 20 & 1023U, bits[0] >> 30}});
    default:
        return {{bitCast<float>(bits[0]), bitCast<float>(bits[1]), bitCast<float>(bits[2]), bitCast<float>(bits[3])}};
    }
}

/// Joins one field per channel, each already in its stored form (an integer code, or the bits of a half or float).
TB_HD Bits packFields(Encoding encoding, const Bits& f)
{
    switch (encoding) {
    case Encoding::U8:
    case Encoding::I8:
    case Encoding::Unorm8:
    case Encoding::Snorm8: return {{(f[0] & 255U) | (f[1] & 255U) << 8 | (f[2] & 255U) << 16 | f[3] << 24, 0, 0, 0}};
    case Encoding::U32:
    case Encoding::I32:
    case Encoding::F32: return f;
    case Encoding::Unorm1010102: return {{f[0] | f[1] << 10 | f[2] << 20 | f[3] << 30, 0, 0, 0}};
    default: return detail::packHalves(f[0], f[1], f[2], f[3]);
    }
}

/// The values that a texture fetch gives for these codes: 0..1 or -1..1 for normalized encodings, else the codes.
template <class T>
TB_HD Vec4<T> codesToValues(Encoding encoding, Vec4<T> codes)
{
    if (isNormalized(encoding)) {
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            codes[c] = greater(codes[c] / static_cast<T>(fullScaleCode(encoding, c)), static_cast<T>(-1));
    }
    return codes;
}

} // namespace tb::texel
