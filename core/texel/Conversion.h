#pragma once

#include "texel/Packing.h"
#include "texel/Recolor.h"

namespace tb::texel {

/// For each target channel, the source channel that it takes (0 to 3) or one of these constants.
using ChannelMap = Vec4<int>;
constexpr int kChannelZero = 4;
constexpr int kChannelOpaque = 5;

constexpr std::uint32_t kQuietNan = 0x7fc00000U;

/// Turns the codes of a source texel into the bits of a plain target format. Doubles hold every 32-bit integer exactly.
/// All vectors are indexed by target channel. Built by makeConversion() in the model.
struct Conversion {
    Encoding target;
    bool keepsBits; ///< Nothing changes, so the source's bits may be copied: NaN payloads included.
    ChannelMap channels;
    double lowestSourceCode; ///< -127 for snorm8 read by value, where -128 also means -1.
    /// A source code times `toUnit`, plus `unitBias`, is a value; that times `fromUnit`, plus `codeBias`, a target
    /// code.
    Double4 toUnit;
    Double4 unitBias;
    Double4 fromUnit;
    Double4 codeBias;
    Recolor recolor;
    /// The source channel with the alpha that `recolor` needs, and what takes its codes to values.
    int alphaChannel;
    double alphaToUnit;
    int grayChannels; ///< 1, or 2 with alpha, where `recolor` makes gray of the source's RGB; else 0.
    bool rebuildsZ;   ///< The third channel follows from the first two, which are those of a normal.
    Double4 lowest;
    Double4 highest;
    /// Each channel is only divided by `divisor`, and a float holds every code of both formats.
    bool inFloats;
    float divisor;
    float reciprocal;
    float lowestSourceFloat;
    float lowestFloat;
    float highestFloat;

    /// The same as below, and much faster where `inFloats` is set.
    TB_HD Bits operator()(const Float4& codes, std::uint32_t& clamped) const
    {
        if (!inFloats)
            return (*this)(vectorCast<double>(codes), clamped);
        Float4 values = codes;
        Bits fields;
        if (divisor != 1) {
            TB_UNROLL
            for (int c = 0; c < 4; ++c)
                values[c] = divided(greater(codes[c], lowestSourceFloat));
        }
        if (target == Encoding::F16) {
            TB_UNROLL
            for (int c = 0; c < 4; ++c) {
                const bool fits = !(fabsf(values[c]) > kLargestHalf && fabsf(values[c]) < INFINITY);
                clamped += fits ? 0 : 1;
                fields[c] = floatToHalf(fits ? values[c] : copysignf(kLargestHalf, values[c]));
            }
            return packFields(Encoding::F16, fields);
        }
        if (target == Encoding::F32) {
            TB_UNROLL
            for (int c = 0; c < 4; ++c)
                fields[c] = values[c] != values[c] ? kQuietNan : bitCast<std::uint32_t>(values[c]);
            return fields;
        }
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            const float rounded = roundToEven(values[c]);
            const float fitted = rounded != rounded ? 0 : clampTo(rounded, lowestFloat, highestFloat);
            clamped += fitted != rounded ? 1 : 0;
            fields[c] = static_cast<std::uint32_t>(static_cast<int>(fitted));
        }
        return packFields(target, fields);
    }

    /// Adds the number of values that did not fit to `clamped`.
    TB_HD Bits operator()(const Double4& codes, std::uint32_t& clamped) const
    {
        const Double4 values = valuesOf(codes);
        Bits fields;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            // Adding 0 would turn -0 into 0.
            const double code = codeBias[c] == 0 ? values[c] * fromUnit[c] : values[c] * fromUnit[c] + codeBias[c];
            fields[c] = isFloat(target) ? floatField(code, c, clamped) : integerField(code, c, clamped);
        }
        return packFields(target, fields);
    }

private:
    TB_HD float divided(float code) const
    {
#ifdef __CUDA_ARCH__
        // One step of Newton's method gives the correctly rounded quotient (Markstein), in a third of the time.
        const float estimate = code * reciprocal;
        return fmaf(fmaf(-estimate, divisor, code), reciprocal, estimate);
#else
        return code / divisor;
#endif
    }

    TB_HD Double4 valuesOf(const Double4& codes) const
    {
        Double4 values;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            const double scaled = greater(codes.pick(channels[c]), lowestSourceCode) * toUnit[c];
            values[c] = channels[c] >= kChannelZero ? unitBias[c] : (unitBias[c] == 0 ? scaled : scaled + unitBias[c]);
        }
        if (rebuildsZ)
            values[2] = sqrt(greater(1 - values[0] * values[0] - values[1] * values[1], 0.0));
        if (recolor.colorChannels == 0)
            return values;
        const double alpha = alphaChannel < kChannelZero ? codes.pick(alphaChannel) * alphaToUnit : 1;
        const bool isGray = recolor.colorChannels == 1;
        const Float4 color =
            recolor(vectorCast<float>(Double4{{values[0], isGray ? alpha : values[1], values[2], alpha}}));
        if (grayChannels > 0)
            return {{color[0], grayChannels == 2 ? values[3] : 0, 0, 0}};
        return {{color[0], isGray ? values[1] : color[1], isGray ? values[2] : color[2], values[3]}};
    }

    /// NaN and infinity stay; a finite value too large for the type becomes the largest finite one.
    TB_HD std::uint32_t floatField(double code, int c, std::uint32_t& clamped) const
    {
        if (fabs(code) > highest[c] && fabs(code) < INFINITY) {
            code = code < 0 ? lowest[c] : highest[c];
            ++clamped;
        }
        const auto value = static_cast<float>(code);
        if (target == Encoding::F16)
            return floatToHalf(value);
        return value != value ? kQuietNan : bitCast<std::uint32_t>(value);
    }

    /// NaN becomes 0 and counts as clamped.
    TB_HD std::uint32_t integerField(double code, int c, std::uint32_t& clamped) const
    {
        const double rounded = roundToEven(code);
        const double fitted = rounded != rounded ? 0 : clampTo(rounded, lowest[c], highest[c]);
        clamped += fitted != rounded ? 1 : 0;
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(fitted));
    }
};

} // namespace tb::texel
