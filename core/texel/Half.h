#pragma once

#include "texel/Portable.h"

namespace tb::texel {

constexpr float kLargestHalf = 65504.F;

/// The value of the IEEE binary16 number in the low 16 bits.
TB_HD float halfToFloat(std::uint32_t half)
{
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<unsigned short>(half)));
    return value;
#else
    const std::uint32_t sign = (half & 0x8000U) << 16;
    const std::uint32_t magnitude = half & 0x7fffU;
    if (magnitude < 0x400U)
        return bitCast<float>(sign | bitCast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F));
    const std::uint32_t rebias = magnitude >= 0x7c00U ? 224U << 23 : 112U << 23;
    return bitCast<float>(sign | ((magnitude << 13) + rebias));
#endif
}

/// Rounds to nearest, ties to even. Every NaN becomes the one quiet NaN.
TB_HD std::uint32_t floatToHalf(float value)
{
    if (value != value)
        return 0x7e00U;
#ifdef __CUDA_ARCH__
    unsigned short half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
#else
    const auto bits = bitCast<std::uint32_t>(value);
    const std::uint32_t sign = (bits >> 16) & 0x8000U;
    const std::uint32_t magnitude = bits & 0x7fffffffU;
    // Below 2^-14, adding 0.5 leaves the subnormal's bits, already rounded, at the bottom of the sum.
    if (magnitude < 113U << 23)
        return sign | (bitCast<std::uint32_t>(fabsf(value) + 0.5F) - bitCast<std::uint32_t>(0.5F));
    const std::uint32_t rounded = (magnitude - (112U << 23) + 0xfffU + ((magnitude >> 13) & 1U)) >> 13;
    return sign | lesser(rounded, 0x7c00U);
#endif
}

} // namespace tb::texel
