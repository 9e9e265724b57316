#pragma once

// The views that show what a texture does to a lit surface. They read through fetch(level, Int3 texel).

#include "texel/Orientation.h"
#include "texel/SplitSum.h"
#include "texel/view/Panel.h"

namespace tb::texel {

/// Two rows of spheres before a LookAround panel: a white metal above, and a gray dielectric below. They are shaded by
/// the split sum, as a renderer would, and take their diffuse light from the roughest level.
struct LitSpheres {
    static constexpr int kColumns = 6; ///< From mirror to rough.
    static constexpr int kViewAngles = 16;
    static constexpr float kDielectricReflectance = 0.04F;
    static constexpr float kDielectricAlbedo = 0.18F;

    float left, top; ///< Of the grid of square cells, in pixels.
    float cell;
    float radius;
    Float3 right, down, forward; ///< The camera's unit vectors.
    int side;                    ///< Of the finest level.
    int lastLevel;
    /// For cosines that rise evenly from 0 to 1.
    SplitSum reflectance[kColumns][kViewAngles];

    struct Hit {
        int column, row;
        float x, y;     ///< From the sphere's center, in radii.
        float coverage; ///< Of the pixel; 0 where it shows no sphere.
    };

    TB_HD static float roughnessOf(int column) { return static_cast<float>(column) / (kColumns - 1); }

    TB_HD Hit hitAt(int pixelX, int pixelY) const
    {
        const float across = (static_cast<float>(pixelX) + 0.5F - left) / cell;
        const float below = (static_cast<float>(pixelY) + 0.5F - top) / cell;
        const int column = clampTo(floorToInt(across), 0, kColumns - 1);
        const int row = clampTo(floorToInt(below), 0, 1);
        const float x = (across - static_cast<float>(column) - 0.5F) * cell / radius;
        const float y = (below - static_cast<float>(row) - 0.5F) * cell / radius;
        return {column, row, x, y, clampTo((1 - sqrtf(x * x + y * y)) * radius + 0.5F, 0.F, 1.F)};
    }

    /// `toSrgb` is linearToSrgb(), or a table of it.
    template <class Fetch, class Curve>
    TB_HD Pixel shade(const Panel& panel, const Tone& tone, const Fetch& fetch, const Curve& toSrgb, int x, int y,
                      Pixel sky) const
    {
        const Hit hit = hitAt(x, y);
        if (hit.coverage == 0)
            return sky;
        Tap taps[3];
        findTaps(hit, taps);
        // Values without a curve may be blended first, which saves most of the work.
        const bool hasCurve = tone.stored.space != ColorSpace::Linear;
        Float4 sum{};
        for (const Tap& tap : taps) {
            if (tap.weight <= 0)
                continue;
            const FacePoint point = directionToFace(tap.direction);
            const int across = greater(side >> tap.level, 1);
            const float half = 0.5F * static_cast<float>(across);
            const Float4 blend =
                blendSeamlessly(point.face, (point.s + 1) * half, (point.t + 1) * half, across, [&](Int3 at) {
                    const Float4 value = fetch(tap.level, {at.x, at.y, panel.image + at.z});
                    return hasCurve ? lightOf(tone, value) : value;
                });
            sum = sum + (hasCurve ? blend : lightOf(tone, blend)) * tap.weight;
        }
        const auto level = [&](int c) {
            const float clipped = clampTo(sum[c], 0.F, 1.F);
            return tone.encodeSrgb ? toSrgb(clipped) : clipped;
        };
        const auto light = [&](int c) { return clampTo(sum[c], 0.F, kBrightestLight); };
        const Float3 color = tone.toneMap == ToneMap::Clip ? Float3{level(0), level(1), level(2)}
                                                           : tone.colorOfLight({light(0), light(1), light(2)});
        return toPixel(color * hit.coverage + fromPixel(sky) * (1 - hit.coverage));
    }

private:
    struct Tap {
        Float3 direction;
        int level;
        float weight;
    };

    /// The two levels around the sphere's roughness, and the diffuse light.
    TB_HD void findTaps(const Hit& hit, Tap* taps) const
    {
        const float cosView = sqrtf(greater(1 - hit.x * hit.x - hit.y * hit.y, 0.F));
        const Float3 normal = right * hit.x + down * hit.y - forward * cosView;
        const Float3 mirrored = forward + normal * (2 * cosView);

        const float angle = cosView * (kViewAngles - 1);
        const int lower = lesser(static_cast<int>(angle), kViewAngles - 2);
        const bool isMetal = hit.row == 0;
        const auto reflected = [&](int index) {
            return reflectance[hit.column][index].scale * (isMetal ? 1 : kDielectricReflectance) +
                   reflectance[hit.column][index].bias;
        };
        const float specular =
            reflected(lower) + (reflected(lower + 1) - reflected(lower)) * (angle - static_cast<float>(lower));

        const float lod = roughnessOf(hit.column) * static_cast<float>(lastLevel);
        const int finer = static_cast<int>(lod);
        const float share = lod - static_cast<float>(finer);
        taps[0] = {mirrored, finer, specular * (1 - share)};
        taps[1] = {mirrored, lesser(finer + 1, lastLevel), specular * share};
        taps[2] = {normal, lastLevel, isMetal ? 0 : (1 - specular) * kDielectricAlbedo};
    }

    /// Linear light in which the tone's white is 1, and which is not clipped.
    TB_HD_OUTLINE static Float4 lightOf(const Tone& tone, Float4 value)
    {
        Float4 light{};
        for (int c = 0; c < 3; ++c) {
            if (tone.isGray() ? tone.colorChannels == 0 : (tone.colorChannels >> c & 1U) == 0)
                continue;
            const float at =
                ((tone.isGray() ? tone.meanOfColors(value) : value[c]) - tone.origin - tone.black) * tone.scale;
            light[c] = tone.stored.space == ColorSpace::Linear ? at : tone.stored.toLight(greater(at, 0.F)) * tone.gain;
        }
        return light;
    }
};

/// A flat panel's normals, with Y up, as a gray surface under a lamp.
struct LitNormals {
    Float3 lamp;       ///< In pixels of the frame, with z towards the viewer.
    float scale, bias; ///< From a fetched value to a component.
    bool isDecodedSrgb;
    bool rebuildsZ;
    Orientation upright{}; ///< The frame shows the rows as they are stored.

    /// The linear light, from 0 to 1, of the pixel whose fetch gave `value`.
    TB_HD float lightAt(Float4 value, int x, int y) const
    {
        const auto component = [&](int c) {
            return (isDecodedSrgb ? linearToSrgb(value[c]) : value[c]) * scale + bias;
        };
        Float3 normal{component(0), component(1), component(2)};
        if (rebuildsZ)
            normal.z = sqrtf(greater(1 - normal.x * normal.x - normal.y * normal.y, 0.F));
        normal = unitVector({upright.flipX ? -normal.x : normal.x, upright.flipY ? -normal.y : normal.y, normal.z});
        const Float3 toLamp =
            unitVector({lamp.x - static_cast<float>(x) - 0.5F, static_cast<float>(y) + 0.5F - lamp.y, lamp.z});
        const float diffuse = clampTo(dot(normal, toLamp), 0.F, 1.F);
        // The 48th power. The lower bound keeps it from the denormals, which are slow on a CPU.
        const float facing = clampTo(dot(normal, unitVector(toLamp + Float3{0, 0, 1})), 0.25F, 1.F);
        float gloss = facing * facing * facing;
        for (int squarings = 0; squarings < 4; ++squarings)
            gloss *= gloss;
        return 0.01F + diffuse * (0.5F + 0.25F * gloss);
    }
};

/// The panel's projection says which of the two is drawn.
struct Lighting {
    LitSpheres spheres;
    LitNormals normals;

    /// True where the panel is to be drawn as usual first.
    TB_HD static bool liesOver(const Panel& panel) { return panel.projection != Projection::Flat; }

    template <class Fetch>
    TB_HD Pixel shade(const Panel& panel, const Tone& tone, const Fetch& fetch, int x, int y, Pixel below) const
    {
        if (liesOver(panel))
            return spheres.shade(panel, tone, fetch, [](float light) { return linearToSrgb(light); }, x, y, below);
        const Float4 value = panel.valueAt([&](Int3 at) { return fetch(panel.level, at); }, x, y);
        const float level = linearToSrgb(normals.lightAt(value, x, y));
        return toPixel({level, level, level});
    }
};

} // namespace tb::texel
