#pragma once

// A light tree is a cube's mip chain whose texels, the patches, also know their solid angle and where their light lies.
// So one sample of a coarse level still finds the sun in its place, which plain mips smear into squares.
//
// It is six images of f32x4, one for each face. A patch takes three elements of a row. The level with N patches along
// a side starts at row N, so the children of (x, y) are (2x, 2y) and the three beside it, and (0, 1) is a whole face.

#include "texel/Light.h"
#include "texel/Sphere.h"
#include "texel/Storage.h"

namespace tb::texel {

struct LightPatch {
    static constexpr int kElements = 3;

    struct Place {
        Float3 center; ///< The mean of its unit vectors.
        float solidAngle;
    } place;
    struct Glow {
        Float3 shift;    ///< From the center to the mean that is weighted by brightness. Even light has none.
        float magnitude; ///< Brightness times solid angle.
    } glow;
    Float4 flux; ///< Each channel times solid angle.

    TB_HD void add(const LightPatch& other)
    {
        place.solidAngle += other.place.solidAngle;
        glow.magnitude += other.glow.magnitude;
        flux = flux + other.flux;
        const float byArea = other.place.solidAngle > 0 ? other.place.solidAngle / place.solidAngle : 0;
        const float byLight = glow.magnitude > 0 ? other.glow.magnitude / glow.magnitude : byArea;
        const Float3 apart = other.place.center - place.center;
        place.center = place.center + apart * byArea;
        glow.shift = glow.shift + (other.glow.shift - glow.shift) * byLight + apart * (byLight - byArea);
    }

    TB_HD Bits element(int index) const
    {
        if (index == 2)
            return bitCast<Bits>(flux);
        return index == 0 ? bitCast<Bits>(place) : bitCast<Bits>(glow);
    }
};

/// Makes the finest level of a light tree from the six faces of a cube. It may have any size: patches may be empty.
struct GatherLight {
    Light light;
    int colorChannels;
    int cuts; ///< Each texel counts as this many along each axis.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& /*clamped*/) const
    {
        const int side = source.size.x * cuts;
        const int column = output.x / LightPatch::kElements;
        const auto firstTexel = [&](int patch) { return patch * side / output.size.y; };
        LightPatch sum{};
        for (int y = firstTexel(output.y); y < firstTexel(output.y + 1); ++y) {
            for (int x = firstTexel(column); x < firstTexel(column + 1); ++x) {
                const float solidAngle = solidAngleOfTexel(x, y, side);
                const Float4 flux =
                    light.fromCodes(source.template codes<float>(x / cuts, y / cuts, output.z)) * solidAngle;
                const float magnitude = fabsf(flux[0]) + (colorChannels > 1 ? fabsf(flux[1]) + fabsf(flux[2]) : 0);
                sum.add({{centerDirection({x, y, output.z}, side), solidAngle}, {{}, magnitude}, flux});
            }
        }
        return sum.element(output.x % LightPatch::kElements);
    }
};

/// Makes a level of a light tree from the next finer one.
struct MergeLight {
    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& /*clamped*/) const
    {
        LightPatch sum{};
        for (int child = 0; child < 4; ++child) {
            const int x = (output.x / LightPatch::kElements * 2 + (child & 1)) * LightPatch::kElements;
            const auto element = [&](int index) {
                return source.storage.load(0, x + index, 2 * output.y + (child >> 1), output.z);
            };
            sum.add({bitCast<LightPatch::Place>(element(0)), bitCast<LightPatch::Glow>(element(1)),
                     bitCast<Float4>(element(2))});
        }
        return sum.element(output.x % LightPatch::kElements);
    }
};

} // namespace tb::texel
