#pragma once

#include "texel/Decode.h"
#include "texel/kernels/Difference.h"
#include "texel/kernels/Remap.h"

namespace tb::texel {

/// The largest distance between the channels of two texels. It is NaN where a channel is NaN in only one of them.
template <class T>
TB_HD float largestDistance(const Vec4<T>& a, const Vec4<T>& b)
{
    float largest = 0;
    bool hasLoneNan = false;
    TB_UNROLL
    for (int c = 0; c < 4; ++c) {
        // Two NaNs, or two equal infinities, give NaN, which greater() passes over.
        largest = greater(largest, fabsf(static_cast<float>(a[c] - b[c])));
        hasLoneNan |= std::isnan(a[c]) != std::isnan(b[c]);
    }
    return hasLoneNan ? bitCast<float>(kQuietNan) : largest;
}

/// How the texels of two arrays of one extent, in any formats, become one distance for each place.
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

    /// The distance at a place in a level of `size`. load(side, place) gives what that side's Operand::load() does.
    template <class Load>
    TB_HD float distanceAt(Int3 place, Int3 size, const Load& load) const
    {
        const auto valuesOn = [&](int side) {
            return valuesOf(operands[side], load(side, operands[side].remap.orientation.sourceOf(place, size)));
        };
        return largestDistance(valuesOn(0), valuesOn(1));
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
