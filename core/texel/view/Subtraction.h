#pragma once

#include "texel/Decode.h"
#include "texel/ErrorMeasure.h"
#include "texel/kernels/Difference.h"
#include "texel/kernels/Remap.h"

namespace tb::texel {

/// How the texels of two arrays of one extent, in any formats, become one error for each place. The second is
/// the reference.
struct Subtraction {
    /// The steps from one array's stored texels to values that mean the same as the other's.
    struct Operand {
        YuvColor yuv;
        bool yuvAsFloats = false;         ///< The colors of YUV are not rounded to codes.
        Encoding decoded = Encoding::F32; ///< Of what load() returns.
        Remap remap{};

        template <class Storage>
        TB_HD Bits load(const Source<Storage>& source, Int3 at) const
        {
            return yuvAsFloats ? bitCast<Bits>(yuvTexelColor(source, yuv, at)) : loadDecoded(source, yuv, at);
        }
    };

    Operand operands[2];
    bool byCodes = false; ///< Normalized formats count by their codes, and not from 0 to 1.
    ErrorMeasure measure = ErrorMeasure::Absolute;
    unsigned channels = 15; ///< Bit c counts channel c.

    /// True where nothing is converted or flipped, and floats hold every value, so they give the error that doubles do.
    bool isDirect() const
    {
        const auto isStored = [](const Operand& operand) {
            return operand.remap.conversion.keepsBits && !operand.yuvAsFloats &&
                   operand.remap.orientation == Orientation{} && operand.decoded != Encoding::U32 &&
                   operand.decoded != Encoding::I32;
        };
        return isStored(operands[0]) && isStored(operands[1]);
    }

    /// The error of the largest magnitude among the channels. It is NaN where one is NaN in only one of the texels.
    template <class T>
    TB_HD float errorBetween(const Vec4<T>& value, const Vec4<T>& reference) const
    {
        float worst = 0;
        bool hasLoneNan = false;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if ((channels >> c & 1U) == 0)
                continue;
            const float error = errorOfDifference(measure, static_cast<float>(value[c] - reference[c]),
                                                  static_cast<float>(reference[c]));
            // Two NaNs, or two equal infinities, have no error.
            worst = error == error ? worseError(worst, error) : worst;
            hasLoneNan |= std::isnan(value[c]) != std::isnan(reference[c]);
        }
        return hasLoneNan ? bitCast<float>(kQuietNan) : worst;
    }

    /// The error at a place in a level of `size`. load(side, place) gives what that side's Operand::load() does.
    template <class Load>
    TB_HD float errorAt(Int3 place, Int3 size, const Load& load) const
    {
        const auto valuesOn = [&](int side) {
            return valuesOf(operands[side], load(side, operands[side].remap.orientation.sourceOf(place, size)));
        };
        return errorBetween(valuesOn(0), valuesOn(1));
    }

private:
    TB_HD_OUTLINE Double4 valuesOf(const Operand& operand, const Bits& bits) const
    {
        std::uint32_t clamped = 0;
        return comparedValues(operand.remap.conversion.target, operand.remap.finish(bits, operand.decoded, clamped),
                              byCodes);
    }
};

} // namespace tb::texel
