#pragma once

#include "texel/Conversion.h"
#include "texel/Cube.h"
#include "texel/Light.h"
#include "texel/Storage.h"

namespace tb::texel {

/// Averages sample(x, y) over a grid of `samples` x `samples` positions within one texel.
template <class Sample>
TB_HD Float4 averageOverTexel(int x, int y, int samples, const Sample& sample)
{
    const float step = 1.F / static_cast<float>(samples);
    Float4 sum{};
    for (int row = 0; row < samples; ++row) {
        for (int column = 0; column < samples; ++column) {
            sum = sum + sample(static_cast<float>(x) + (static_cast<float>(column) + 0.5F) * step,
                               static_cast<float>(y) + (static_cast<float>(row) + 0.5F) * step);
        }
    }
    return sum * (step * step);
}

/// From one equirectangular image to the six faces of a cube.
struct PanoramaToCube {
    Conversion conversion;
    Light light;
    Equirect equirect;
    int samples; ///< Per axis. More than 1 where the faces are coarser than the panorama, against aliasing.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, Site site, std::uint32_t& clamped) const
    {
        const Float4 mean = averageOverTexel(site.x, site.y, samples, [&](float x, float y) {
            return blendAt(positionOf(texelToDirection(site.z, x, y, site.size.x), source.size), source.size,
                           [&](int column, int row) { return source.template codes<float>(column, row, 0); });
        });
        return conversion(light.toCodes(mean), clamped);
    }

    /// In texels of a panorama of `size`.
    TB_HD Float3 positionOf(Float3 direction, Int3 size) const
    {
        return {equirect.u(direction) * static_cast<float>(size.x), Equirect::v(direction) * static_cast<float>(size.y),
                0};
    }

    /// The light at a position, from codesAt(column, row).
    template <class Codes>
    TB_HD Float4 blendAt(Float3 position, Int3 size, const Codes& codesAt) const
    {
        return blendFour(position.x, position.y, [&](int x, int y) {
            const int column = x + (x < 0 ? size.x : 0) - (x >= size.x ? size.x : 0);
            return light.fromCodes(codesAt(column, clampTo(y, 0, size.y - 1)));
        });
    }
};

/// From the six faces of a cube to one equirectangular image.
struct CubeToPanorama {
    Conversion conversion;
    Light light;
    Equirect equirect;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, Site site, std::uint32_t& clamped) const
    {
        const Float3 direction =
            equirect.toDirection((static_cast<float>(site.x) + 0.5F) / static_cast<float>(site.size.x),
                                 (static_cast<float>(site.y) + 0.5F) / static_cast<float>(site.size.y));
        const Float4 value = blendCube(direction, source.size.x, [&](Int3 at) {
            return light.fromCodes(source.template codes<float>(at.x, at.y, at.z));
        });
        return conversion(light.toCodes(value), clamped);
    }
};

} // namespace tb::texel
