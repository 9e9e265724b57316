#pragma once

// Transcendental functions built from correctly rounded operations alone. The host's and CUDA's libraries differ in
// the last bit; these do not, so that a result from the GPU can be verified against the CPU bit for bit.
// All are accurate to a few units in the last place of a float.

#include "texel/Portable.h"

namespace tb::texel {

constexpr float kPi = 3.14159265358979323846F;
constexpr float kLn2 = 0.69314718055994530942F;

/// The angle of (x, y) from -pi to pi; 0 for the origin.
TB_HD float exactAtan2(float y, float x)
{
    // Fold the angle into |t| <= tan(pi/8), where the Taylor series converges quickly.
    const float low = lesser(fabsf(x), fabsf(y));
    const float high = greater(greater(fabsf(x), fabsf(y)), 1e-30F);
    const bool upperHalf = low > 0.41421356F * high;
    const float t = (upperHalf ? low - high : low) / (upperHalf ? low + high : high);
    const float s = t * t;
    const float tail = 1.F / 9 + s * (-1.F / 11 + s * (1.F / 13 - s * (1.F / 15)));
    float angle = t + t * s * (-1.F / 3 + s * (1.F / 5 + s * (-1.F / 7 + s * tail)));
    angle = upperHalf ? angle + kPi / 4 : angle;
    angle = fabsf(y) > fabsf(x) ? kPi / 2 - angle : angle;
    angle = x < 0 ? kPi - angle : angle;
    return y < 0 ? -angle : angle;
}

/// The sine of an angle of at most a quarter turn either way, given in whole turns.
TB_HD float exactSinAcute(float turns)
{
    const float x = turns * (2 * kPi);
    const float s = x * x;
    const float tail = 1.F / 362880 + s * (-1.F / 39916800 + s * (1.F / 6227020800.F));
    return x + x * s * (-1.F / 6 + s * (1.F / 120 + s * (-1.F / 5040 + s * tail)));
}

/// The sine of an angle given in whole turns.
TB_HD float exactSinTurns(float turns)
{
    float folded = turns - static_cast<float>(floorToInt(turns + 0.5F));
    if (fabsf(folded) > 0.25F)
        folded = (folded > 0 ? 0.5F : -0.5F) - folded;
    return exactSinAcute(folded);
}

TB_HD float exactCosTurns(float turns)
{
    return exactSinTurns(turns + 0.25F);
}

/// For a positive, normal number.
TB_HD float exactLog2(float value)
{
    // Split it into a power of two and a factor near 1, whose logarithm is an atanh series.
    const auto bits = bitCast<std::int32_t>(value);
    const int power = (bits - 0x3f3504f3) >> 23;
    const auto factor = bitCast<float>(bits - power * (1 << 23));
    const float t = (factor - 1) / (factor + 1);
    const float s = t * t;
    return static_cast<float>(power) + (2 / kLn2) * t * (1 + s * (1.F / 3 + s * (1.F / 5 + s * (1.F / 7))));
}

/// base^exponent for a positive, normal base. Results beyond the range of a float saturate.
TB_HD float exactPow(float base, float exponent)
{
    // Split the result's logarithm into a whole number and a remainder, and take the Taylor series of that.
    const float log2Result = clampTo(exponent * exactLog2(base), -126.F, 127.F);
    const int whole = floorToInt(log2Result + 0.5F);
    const float r = (log2Result - static_cast<float>(whole)) * kLn2;
    const float series =
        1 + r * (1 + r * (1.F / 2 + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720))))));
    return series * bitCast<float>((whole + 127) << 23);
}

/// Rounds to the nearest whole number, ties to even. Beyond 2^22, which no 16-bit code reaches, it may not round.
TB_HD float roundToEven(float value)
{
    constexpr float kNoFractionBits = 0x1.8p23F;
    return (value + kNoFractionBits) - kNoFractionBits;
}

/// Rounds to the nearest whole number, ties to even.
TB_HD double roundToEven(double value)
{
#ifdef __CUDA_ARCH__
    return rint(value);
#else
    // Baseline x86-64 has no rounding instruction, and the library call costs more than a whole texel otherwise does.
    constexpr double kNoFractionBits = 0x1.8p52;
    return fabs(value) < 0x1p51 ? (value + kNoFractionBits) - kNoFractionBits : value;
#endif
}

} // namespace tb::texel
