#pragma once

#include "texel/Conversion.h"
#include "texel/Cube.h"
#include "texel/Light.h"
#include "texel/Storage.h"
#include "texel/kernels/Resize.h"

namespace tb::texel {

/// The weights of the source texels around one target texel along one axis: a sinc under a Kaiser window of shape 4,
/// two target texels to each side. The source is one to three times as long as the target, as in a mip chain.
struct KaiserTaps {
    static constexpr int kMost = 13;
    int first = 0;
    int count = 1;
    float weights[kMost];

    TB_HD KaiserTaps(int position, int targetSize, int sourceSize)
    {
        weights[0] = 1;
        first = position;
        if (targetSize == sourceSize)
            return;
        const double scale = static_cast<double>(sourceSize) / targetSize;
        const double center = (position + 0.5) * scale;
        // The offset makes the conversion round down for the negative positions before the first texel too.
        first = static_cast<int>(center - 2 * scale + 0.5 + kMost) - kMost;
        count = lesser(static_cast<int>(center + 2 * scale + 0.5) - first, static_cast<int>(kMost));
        float sum = 0;
        for (int i = 0; i < count; ++i)
            sum += weights[i] = shape(static_cast<float>((first + i + 0.5 - center) / scale));
        for (int i = 0; i < count; ++i)
            weights[i] /= sum;
    }

private:
    /// Not normalized.
    TB_HD static float shape(float distance)
    {
        // The series of the Bessel function I0(4 sqrt(1 - (distance / 2)^2)), in the square of half its argument.
        const float q = greater(4 - distance * distance, 0.F);
        const float window =
            1 + q * (1 + q * (1.F / 4 + q * (1.F / 36 + q * (1.F / 576 + q * (1.F / 14400 + q * (1.F / 518400))))));
        return fabsf(distance) < 1e-4F ? window : window * exactSinTurns(distance / 2) / (kPi * distance);
    }
};

/// Makes a mip level from the one before. The result stays within the range of the texels that it was made from, so
/// that a bright spot gets no negative ring.
struct KaiserMip {
    Conversion conversion;
    Light light;
    bool isCube; ///< The source is whole cubes, and the filter reads across their edges. Other edges repeat.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, Site site, std::uint32_t& clamped) const
    {
        const KaiserTaps columns(site.x, site.size.x, source.size.x);
        const KaiserTaps rows(site.y, site.size.y, source.size.y);
        const KaiserTaps slices(site.z, site.size.z, source.size.z);
        Float4 sum{};
        Float4 lowest{{INFINITY, INFINITY, INFINITY, INFINITY}};
        Float4 highest = lowest * -1;
        for (int k = 0; k < slices.count; ++k) {
            for (int j = 0; j < rows.count; ++j) {
                Float4 row{};
                for (int i = 0; i < columns.count; ++i) {
                    const Int3 at = within({columns.first + i, rows.first + j, slices.first + k}, source.size);
                    const Float4 value = light.fromCodes(source.template codes<float>(at.x, at.y, at.z));
                    row = row + value * columns.weights[i];
                    TB_UNROLL
                    for (int c = 0; c < 4; ++c) {
                        lowest[c] = lesser(lowest[c], value[c]);
                        highest[c] = greater(highest[c], value[c]);
                    }
                }
                sum = sum + row * (rows.weights[j] * slices.weights[k]);
            }
        }
        // The wide filter would spread a NaN, and its negative lobes would turn an infinity's sign.
        if (!(fabsf(sum[0] + sum[1] + sum[2] + sum[3]) < INFINITY))
            return Resize{conversion, light}(source, site, clamped);
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            sum[c] = lesser(greater(sum[c], lowest[c]), highest[c]);
        return conversion(light.toCodes(sum), clamped);
    }

private:
    TB_HD Int3 within(Int3 at, Int3 size) const
    {
        if (!isCube)
            return {clampTo(at.x, 0, size.x - 1), clampTo(at.y, 0, size.y - 1), clampTo(at.z, 0, size.z - 1)};
        const int face = at.z % kCubeFaces;
        const Int3 hit = acrossCubeEdge(face, at.x, at.y, size.x);
        return {hit.x, hit.y, at.z - face + hit.z};
    }
};

} // namespace tb::texel
