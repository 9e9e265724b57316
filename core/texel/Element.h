#pragma once

// The elements of tensors, and the texels that show them.

#include "texel/ExactMath.h"
#include "texel/Half.h"

namespace tb::texel {

enum class ElementType : std::uint8_t {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F8E4M3, ///< The kind without infinities, which PyTorch calls e4m3fn.
    F8E5M2,
    F16,
    BF16,
    F32,
    F64,
    C64, ///< Two F32.
    C128,
};

/// What is shown of a complex value. Both parts take two channels.
enum class ComplexPart : std::uint8_t { Both, Real, Imaginary, Magnitude, Phase };

template <class T>
TB_HD T loadElement(const std::byte* at)
{
#ifdef __CUDA_ARCH__
    return *reinterpret_cast<const T*>(at);
#else
    T value;
    memcpy(&value, at, sizeof value);
    return value;
#endif
}

/// The bits of the half float with the same value.
TB_HD std::uint32_t e4m3ToHalf(std::uint32_t code)
{
    const std::uint32_t sign = (code & 0x80U) << 8;
    const std::uint32_t magnitude = code & 0x7fU;
    if (magnitude == 0x7fU)
        return sign | 0x7e00U;
    return sign |
           (magnitude < 8 ? floatToHalf(static_cast<float>(magnitude) * 0x1p-9F) : (magnitude << 7) + (8U << 10));
}

/// The nearest float's bits. A finite value stays finite, and every NaN becomes the one quiet NaN.
TB_HD std::uint32_t narrowToFloat(double value)
{
    constexpr double kLargest = 3.4028234663852886e38;
    if (value != value)
        return 0x7fc00000U;
    return bitCast<std::uint32_t>(
        static_cast<float>(fabs(value) < INFINITY ? clampTo(value, -kLargest, kLargest) : value));
}

/// How elements become the channels of texels. Types that CUDA lacks widen to 16 or 32 bits, or narrow to 32.
struct ElementView {
    ElementType type = ElementType::F32;
    ComplexPart part = ComplexPart::Both;
    bool asFloats = false; ///< For integers of 64 bits, of which some do not fit 32.

    /// The channel's bits. `component` is 1 for the second channel of a complex value.
    TB_HD std::uint32_t shown(const std::byte* at, int component) const
    {
        switch (type) {
        case ElementType::Bool: return loadElement<std::uint8_t>(at) != 0 ? 1 : 0;
        case ElementType::U8:
        case ElementType::I8: return loadElement<std::uint8_t>(at);
        case ElementType::U16:
        case ElementType::I16:
        case ElementType::F16: return loadElement<std::uint16_t>(at);
        case ElementType::U64: return ofInteger<std::uint64_t>(at, 0, 0xffffffffU);
        case ElementType::I64: return ofInteger<std::int64_t>(at, -0x80000000LL, 0x7fffffff);
        case ElementType::F8E4M3: return e4m3ToHalf(loadElement<std::uint8_t>(at));
        case ElementType::F8E5M2: return std::uint32_t{loadElement<std::uint8_t>(at)} << 8;
        case ElementType::BF16: return std::uint32_t{loadElement<std::uint16_t>(at)} << 16;
        case ElementType::F64: return narrowToFloat(loadElement<double>(at));
        case ElementType::C64: return ofComplex(loadElement<float>(at), loadElement<float>(at + 4), component);
        case ElementType::C128: return ofComplex(loadElement<double>(at), loadElement<double>(at + 8), component);
        default: return loadElement<std::uint32_t>(at);
        }
    }

private:
    template <class T>
    TB_HD std::uint32_t ofInteger(const std::byte* at, T least, T most) const
    {
        const T value = loadElement<T>(at);
        return asFloats ? bitCast<std::uint32_t>(static_cast<float>(value))
                        : static_cast<std::uint32_t>(clampTo(value, least, most));
    }

    TB_HD std::uint32_t ofComplex(double real, double imaginary, int component) const
    {
        if (part < ComplexPart::Magnitude)
            return narrowToFloat(part == ComplexPart::Imaginary || component == 1 ? imaginary : real);
        const double larger = greater(fabs(real), fabs(imaginary));
        if (real != real || imaginary != imaginary || (larger == 0 && part == ComplexPart::Magnitude))
            return narrowToFloat(fabs(real) + fabs(imaginary));
        const double x = shareOf(real, larger);
        const double y = shareOf(imaginary, larger);
        if (part == ComplexPart::Magnitude)
            return narrowToFloat(larger * sqrt(x * x + y * y));
        // The sign of a zero counts, as it does for the C library's atan2.
        const float across = larger == 0 ? copysignf(1, static_cast<float>(real)) : static_cast<float>(x);
        return narrowToFloat(copysign(static_cast<double>(exactAtan2(static_cast<float>(fabs(y)), across)), imaginary));
    }

    TB_HD static double shareOf(double value, double larger)
    {
        if (larger == 0)
            return 0;
        return fabs(value) == larger ? copysign(1.0, value) : value / larger;
    }
};

/// Where the elements of one slice lie among the bytes of a tensor, and how they become texels.
struct Gather {
    ElementView view;
    std::size_t strides[3] = {}; ///< In bytes, along x, y and the layers or slices.
    std::size_t faceStride = 0;
    int faces = 1;              ///< Images to a layer.
    std::size_t starts[4] = {}; ///< Of the first texel's element, for each channel.
    int channels = 1;           ///< Three gain a fourth.
    int channelBytes = 4;
    std::uint32_t opaque = 0; ///< The bits of that fourth.

    /// The bits of one channel of the texel at `at`.
    TB_HD std::uint32_t channel(const std::byte* tensor, Int3 at, int c) const
    {
        if (c == channels)
            return opaque;
        const std::size_t offset =
            at.x * strides[0] + at.y * strides[1] + at.z / faces * strides[2] + at.z % faces * faceStride + starts[c];
        return view.shown(tensor + offset, view.part == ComplexPart::Both ? c : 0);
    }
};

} // namespace tb::texel
