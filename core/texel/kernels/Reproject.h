#pragma once

#include "texel/Conversion.h"
#include "texel/Light.h"
#include "texel/Sphere.h"
#include "texel/Storage.h"

namespace tb::texel {

/// A turn or mirroring of directions, as the rows of its matrix.
struct Rotation {
    Float3 rows[3]{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

    TB_HD Float3 operator()(Float3 a) const { return {dot(rows[0], a), dot(rows[1], a), dot(rows[2], a)}; }
};

/// Between the six faces of a cube and an octahedral map, which is one image, or from one cube to another. A target
/// texel is the mean over its solid angle.
struct Reproject {
    Conversion conversion;
    Light light;
    Rotation toSource;
    /// The samples along each axis of a target texel. With 0, it takes the one source texel under its center.
    int cuts;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& clamped) const
    {
        if (cuts == 0) {
            const Point point = pointOf(toSource(directionIn(output, 0.5F, 0.5F)), source.size);
            return conversion(source.template codes<double>(clampTo(floorToInt(point.x), 0, source.size.x - 1),
                                                            clampTo(floorToInt(point.y), 0, source.size.y - 1),
                                                            point.image),
                              clamped);
        }
        const auto share = [&](int cut) { return (static_cast<float>(cut) + 0.5F) / static_cast<float>(cuts); };
        Float4 sum{};
        float area = 0;
        for (int down = 0; down < cuts; ++down) {
            Float4 row{};
            float rowArea = 0;
            for (int right = 0; right < cuts; ++right) {
                const Float3 direction = directionIn(output, share(right), share(down));
                // On the faces of a cube and of an octahedron alike, solid angle falls with the distance cubed.
                const float weight = 1 / (dot(direction, direction) * sqrtf(dot(direction, direction)));
                row = row + blendAt(source, pointOf(toSource(direction), source.size)) * weight;
                rowArea += weight;
            }
            sum = sum + row;
            area += rowArea;
        }
        return conversion(light.toCodes({{sum[0] / area, sum[1] / area, sum[2] / area, sum[3] / area}}), clamped);
    }

private:
    /// In texels.
    struct Point {
        float x, y;
        int image;
    };

    /// `right` and `down` run from 0 to 1 within the texel.
    TB_HD static Float3 directionIn(OutputElement output, float right, float down)
    {
        const float s = (static_cast<float>(output.x) + right) * (2 / static_cast<float>(output.size.x)) - 1;
        const float t = (static_cast<float>(output.y) + down) * (2 / static_cast<float>(output.size.y)) - 1;
        return output.size.z == kCubeFaces ? faceToDirection(output.z, s, t) : octahedralToDirection(s, t);
    }

    TB_HD static Point pointOf(Float3 direction, Int3 size)
    {
        const FacePoint at = size.z == kCubeFaces ? directionToFace(direction) : directionToOctahedral(direction);
        return {(at.s + 1) * 0.5F * static_cast<float>(size.x), (at.t + 1) * 0.5F * static_cast<float>(size.y),
                at.face};
    }

    template <class Storage>
    TB_HD Float4 blendAt(const Source<Storage>& source, Point point) const
    {
        const auto read = [&](Int3 at) { return lightOf(source, at); };
        if (source.size.z == kCubeFaces)
            return blendSeamlessly(point.image, point.x, point.y, source.size.x, read);
        return blendFour(point.x, point.y, [&](int x, int y) { return read(acrossOctahedralEdge(x, y, source.size)); });
    }

    template <class Storage>
    TB_HD_OUTLINE Float4 lightOf(const Source<Storage>& source, Int3 at) const
    {
        return light.fromCodes(source.template codes<float>(at.x, at.y, at.z));
    }
};

} // namespace tb::texel
