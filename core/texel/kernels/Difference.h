#pragma once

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
    bool largestOnly;      ///< The target has one channel, which gets the largest of them.
    bool keepsNan = false; ///< Gives NaN, not infinity, where only one value is NaN.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, const Source<Storage>& second, OutputElement output,
                          std::uint32_t& /*clamped*/) const
    {
        const Double4 a =
            comparedValues(source.format.encoding, source.storage.load(0, output.x, output.y, output.z), byCodes);
        const Double4 b =
            comparedValues(second.format.encoding, second.storage.load(0, output.x, output.y, output.z), byCodes);
        Float4 distances;
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            distances[c] = static_cast<float>(distanceBetween(a[c], b[c]));
        if (largestOnly)
            distances[0] = greater(greater(distances[0], distances[1]), greater(distances[2], distances[3]));
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if (keepsNan && (a[c] != a[c]) != (b[c] != b[c]))
                distances[largestOnly ? 0 : c] = bitCast<float>(0x7fc00000U);
        }
        return bitCast<Bits>(distances);
    }
};

} // namespace tb::texel
