#pragma once

#include "texel/Conversion.h"
#include "texel/Light.h"
#include "texel/Storage.h"

namespace tb::texel {

/// The span of source texels under one target texel along one axis. It is at least one texel wide, which makes
/// shrinking an exact area average, for odd sizes too, and enlarging a linear interpolation.
class BoxFootprint {
public:
    TB_HD BoxFootprint(int position, int targetSize, int sourceSize)
    {
        const double scale = static_cast<double>(sourceSize) / targetSize;
        const double center = (position + 0.5) * scale;
        const double radius = 0.5 * greater(scale, 1.0);
        const double low = greater(center - radius, 0.0);
        const double high = lesser(center + radius, static_cast<double>(sourceSize));
        // The margin keeps a rounding error from reaching into a neighbour.
        constexpr double kMargin = 1e-7;
        m_first = static_cast<int>(low + kMargin);
        m_last = static_cast<int>(high - kMargin);
        m_low = static_cast<float>(low - m_first);
        m_high = static_cast<float>(high - m_first);
        m_scale = 1 / (m_high - m_low);
    }

    TB_HD int first() const { return m_first; }
    TB_HD int last() const { return m_last; }
    TB_HD float weight(int texel) const
    {
        const auto start = static_cast<float>(texel - m_first);
        return (lesser(start + 1, m_high) - greater(start, m_low)) * m_scale;
    }

private:
    int m_first;
    int m_last;
    float m_low;
    float m_high;
    float m_scale;
};

/// The mean of valueAt(x, y, z) under the texel `at`, where `sourceSize` is scaled to `targetSize`.
template <class ValueAt>
TB_HD Float4 boxMean(Int3 at, Int3 targetSize, Int3 sourceSize, const ValueAt& valueAt)
{
    const BoxFootprint columns(at.x, targetSize.x, sourceSize.x);
    const BoxFootprint rows(at.y, targetSize.y, sourceSize.y);
    const BoxFootprint slices(at.z, targetSize.z, sourceSize.z);
    Float4 sum{};
    for (int z = slices.first(); z <= slices.last(); ++z) {
        for (int y = rows.first(); y <= rows.last(); ++y) {
            Float4 row{};
            for (int x = columns.first(); x <= columns.last(); ++x)
                row = row + valueAt(x, y, z) * columns.weight(x);
            sum = sum + row * (rows.weight(y) * slices.weight(z));
        }
    }
    return sum;
}

/// Scales the source region to the target region along all three axes with a box filter.
struct Resize {
    Conversion conversion;
    Light light;
    Light targetLight = light; ///< Differs where one side is a temporary array that holds the light itself.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& clamped) const
    {
        const Float4 mean = boxMean({output.x, output.y, output.z}, output.size, source.size, [&](int x, int y, int z) {
            return light.fromCodes(source.template codes<float>(x, y, z));
        });
        return conversion(targetLight.toCodes(mean), clamped);
    }
};

/// Resize for the usual step of a mip chain: exactly half the width and height, with each image on its own.
struct Halve {
    Conversion conversion;
    Light light;

    struct Gathered {
        Bits quad[4];
    };

    template <class Load>
    TB_HD Gathered gather(const Load& load, OutputElement output) const
    {
        Gathered gathered;
        TB_UNROLL
        for (int i = 0; i < 4; ++i)
            gathered.quad[i] = load(2 * output.x + (i & 1), 2 * output.y + (i >> 1), output.z);
        return gathered;
    }

    TB_HD Bits finish(const Gathered& gathered, Encoding source, std::uint32_t& clamped) const
    {
        const auto quarter = [&](int i) { return light.fromCodes(unpack<float>(source, gathered.quad[i])) * 0.25F; };
        return conversion(light.toCodes((quarter(0) + quarter(1)) + (quarter(2) + quarter(3))), clamped);
    }
};

} // namespace tb::texel
