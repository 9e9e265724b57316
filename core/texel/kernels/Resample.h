#pragma once

#include "texel/Cube.h"
#include "texel/kernels/Resize.h"
#include "texel/kernels/Retouch.h"

namespace tb::texel {

/// The source texel under the center of a target texel.
TB_HD int nearestTexel(int position, int targetSize, int sourceSize)
{
    return static_cast<int>((2 * std::int64_t{position} + 1) * sourceSize / (2 * std::int64_t{targetSize}));
}

/// The box filter for what Resize cannot do: labels, which must not be blended, 32-bit integers, which a float would
/// round, and a part of the result alone, as when a mip level follows an edit.
struct Resample {
    enum class Mode : std::uint8_t { Blend, BlendIntegers, Nearest };

    /// The sweep of a brush over the finest mip level, in its texels.
    struct Stroke {
        Float3 from, to;
        float radius = 0; ///< 0 for no stroke.
        Float3 scale;     ///< The texels of the finest level to one of the target, along each axis.
    };

    Conversion conversion;
    Light light;
    Mode mode;
    /// The two regions are parts of wholes of these sizes, which the scaling is between.
    Int3 sourceWhole, targetWhole;
    Int3 sourceCorner{}, targetCorner{};
    /// Where there is one, the second source is the target, and texels that the stroke does not reach stay.
    Stroke stroke{};

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, const Source<Storage>& before, OutputElement output,
                          std::uint32_t& clamped) const
    {
        const Int3 at{output.x + targetCorner.x, output.y + targetCorner.y, output.z + targetCorner.z};
        const Float3 center{(static_cast<float>(at.x) + 0.5F) * stroke.scale.x,
                            (static_cast<float>(at.y) + 0.5F) * stroke.scale.y,
                            (static_cast<float>(at.z) + 0.5F) * stroke.scale.z};
        if (stroke.radius > 0 && !isNearSegment(center, stroke.from, stroke.to, stroke.radius))
            return before.storage.load(0, output.x, output.y, output.z);

        const auto codesAt = [&](int x, int y, int z) {
            return source.template codes<double>(x - sourceCorner.x, y - sourceCorner.y, z - sourceCorner.z);
        };
        Double4 result =
            codesAt(nearestTexel(at.x, targetWhole.x, sourceWhole.x), nearestTexel(at.y, targetWhole.y, sourceWhole.y),
                    nearestTexel(at.z, targetWhole.z, sourceWhole.z));
        if (mode == Mode::Nearest)
            return conversion(result, clamped);

        // Integers are averaged as their distances from the nearest one, which floats hold well.
        const auto valueAt = [&](int x, int y, int z) {
            const Double4 c = codesAt(x, y, z);
            const Double4 distance{{c[0] - result[0], c[1] - result[1], c[2] - result[2], c[3] - result[3]}};
            return mode == Mode::Blend ? light.fromCodes(vectorCast<float>(c)) : vectorCast<float>(distance);
        };
        const Float4 mean = boxMean(at, targetWhole, sourceWhole, valueAt);
        if (mode == Mode::Blend)
            return conversion(light.toCodes(mean), clamped);
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            result[c] += mean[c];
        return conversion(result, clamped);
    }
};

/// Between a panorama and the six faces of a cube, for labels: each texel is the one under its center.
struct ProjectNearest {
    Conversion conversion;
    Equirect equirect;
    bool toCube;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& clamped) const
    {
        const float x = static_cast<float>(output.x) + 0.5F;
        const float y = static_cast<float>(output.y) + 0.5F;
        Int3 at{};
        if (toCube) {
            const Float3 direction = texelToDirection(output.z, x, y, output.size.x);
            const auto texelOf = [](float share, int size) {
                return clampTo(floorToInt(share * static_cast<float>(size)), 0, size - 1);
            };
            at = {texelOf(equirect.u(direction), source.size.x), texelOf(Equirect::v(direction), source.size.y), 0};
        } else {
            at = directionToTexel(
                equirect.toDirection(x / static_cast<float>(output.size.x), y / static_cast<float>(output.size.y)),
                source.size.x);
        }
        return conversion(source.template codes<double>(at.x, at.y, at.z), clamped);
    }
};

} // namespace tb::texel
