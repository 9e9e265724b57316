#pragma once

#include "texel/ErrorMeasure.h"
#include "texel/Storage.h"

namespace tb::texel {

/// A texel's values for comparing: its codes, or the floats that a fetch returns for them.
TB_HD Double4 comparedValues(Encoding encoding, const Bits& bits, bool byCodes)
{
    if (byCodes || !isNormalized(encoding))
        return unpack<double>(encoding, bits);
    return vectorCast<double>(codesToValues(encoding, unpack<float>(encoding, bits)));
}

/// 0 for equal values and for two NaNs; infinite where only one is NaN.
TB_HD double distanceBetween(double a, double b)
{
    if (a == b || (a != a && b != b))
        return 0;
    return a != a || b != b ? INFINITY : fabs(a - b);
}

/// From two plain sources with as many channels to their absolute differences as f32.
struct Difference {
    bool byCodes;
    bool largestOnly; ///< The target has one channel, which gets the largest of them.
    /// That channel gets the first source's error instead: of `channels`, the one of the largest magnitude. It is NaN
    /// where only one value is.
    bool givesError = false;
    ErrorMeasure measure = ErrorMeasure::Absolute;
    unsigned channels = 15;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, const Source<Storage>& second, OutputElement output,
                          std::uint32_t& /*clamped*/) const
    {
        const Double4 a =
            comparedValues(source.format.encoding, source.storage.load(0, output.x, output.y, output.z), byCodes);
        const Double4 b =
            comparedValues(second.format.encoding, second.storage.load(0, output.x, output.y, output.z), byCodes);
        if (givesError)
            return {{errorBits(a, b)}};
        Float4 distances;
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            distances[c] = static_cast<float>(distanceBetween(a[c], b[c]));
        if (largestOnly)
            distances[0] = greater(greater(distances[0], distances[1]), greater(distances[2], distances[3]));
        return bitCast<Bits>(distances);
    }

    TB_HD std::uint32_t errorBits(const Double4& values, const Double4& references) const
    {
        float largest = 0;
        bool hasNan = false;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if ((channels >> c & 1U) == 0 || distanceBetween(values[c], references[c]) == 0)
                continue;
            const auto error = static_cast<float>(errorOf(measure, values[c], references[c]));
            hasNan = hasNan || error != error;
            largest = worseError(largest, error);
        }
        return hasNan ? 0x7fc00000U : bitCast<std::uint32_t>(largest);
    }
};

} // namespace tb::texel
