#pragma once

#include "texel/ErrorMeasure.h"
#include "texel/view/Panel.h"
#include "texel/view/Tone.h"

namespace tb::texel {

/// Every texel on the way is met up to 1024 on a side; beyond that, a frame's cost stops growing.
TB_HD float longestStep(Int3 size)
{
    return greater(0.7F, static_cast<float>(greater(greater(size.x, size.y), size.z)) / 1024);
}

/// Only a step that absorbs this much is worth the six fetches of a gradient.
constexpr float kLeastLitShare = 0.004F;

TB_HD float mostFetchesOnRay(const Panel& panel)
{
    const Float3 size{static_cast<float>(panel.size.x), static_cast<float>(panel.size.y),
                      static_cast<float>(panel.size.z)};
    const float steps = sqrtf(dot(size, size)) / longestStep(panel.size) + 1;
    return panel.projection == Projection::Opacity ? steps + 6 * lesser(steps, 1 / kLeastLitShare) : steps;
}

/// The samples that one pixel's ray takes inside the volume, front to back.
struct VolumeRay {
    Float3 start{};
    Float3 step{};
    float stepLength;
    int steps = 0;
    Int3 size;

    TB_HD VolumeRay(const Panel& panel, int x, int y) : stepLength(longestStep(panel.size)), size(panel.size)
    {
        const Float3 origin = panel.rays.through(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
        float enter = -INFINITY;
        float leave = INFINITY;
        const auto clip = [&](float from, float along, int length) {
            const float inverse = 1 / (fabsf(along) < 1e-9F ? 1e-9F : along);
            const float low = -from * inverse;
            const float high = (static_cast<float>(length) - from) * inverse;
            enter = greater(enter, lesser(low, high));
            leave = lesser(leave, greater(low, high));
        };
        clip(origin.x, panel.forward.x, size.x);
        clip(origin.y, panel.forward.y, size.y);
        clip(origin.z, panel.forward.z, size.z);
        if (!(leave > enter))
            return;
        steps = static_cast<int>((leave - enter) / stepLength) + 1;
        stepLength = (leave - enter) / static_cast<float>(steps);
        step = panel.forward * stepLength;
        start = origin + panel.forward * enter + step * 0.5F;
    }

    TB_HD Int3 texelNear(Float3 p) const
    {
        return {clampTo(static_cast<int>(p.x), 0, size.x - 1), clampTo(static_cast<int>(p.y), 0, size.y - 1),
                clampTo(static_cast<int>(p.z), 0, size.z - 1)};
    }

    TB_HD Float3 positionAt(int index) const { return start + step * static_cast<float>(index); }
};

/// The largest value of each channel along the ray. Marked values show through everything.
template <class Fetcher, class Curve>
TB_HD Pixel traceBrightest(const VolumeRay& ray, const Panel& panel, const Tone& tone, const Fetcher& fetch,
                           const Curve& levelAt)
{
    Float4 brightest{{-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    float least = 0;
    unsigned marks = 0;
    for (int index = 0; index < ray.steps; ++index) {
        const Float4 value = fetch(ray.texelNear(ray.positionAt(index)));
        marks |= tone.marks != 0 ? tone.marksOf(value) : 0;
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            brightest[c] = greater(brightest[c], value[c]);
        least = lesser(least, value[0]);
    }
    if (panel.byMagnitude)
        brightest[0] = worseError(greater(0.F, brightest[0]), least);
    return marks != 0 ? mark::color(marks) : toPixel(tone.color(brightest, levelAt));
}

/// Texels absorb light by the square of their position between the black and white points, and are lit from the eye.
template <class Fetcher, class Curve>
TB_HD Pixel traceOpacity(const VolumeRay& ray, const Panel& panel, const Tone& tone, const Fetcher& fetch,
                         const Curve& levelAt)
{
    const auto thickness = [&](const Float4& value) {
        const float at = tone.position(tone.meanOfColors(value));
        return (panel.byMagnitude ? fabsf(2 * at - 1) : at) * tone.coverage(value);
    };
    Float3 light{};
    float clear = 1;
    for (int index = 0; index < ray.steps && clear > 0.01F; ++index) {
        const Float3 at = ray.positionAt(index);
        const Float4 value = fetch(ray.texelNear(at));
        if (const unsigned marks = tone.marks != 0 ? tone.marksOf(value) : 0)
            return toPixel(light + fromPixel(mark::color(marks)) * clear);
        const float own = thickness(value);
        const float depth = own * own * panel.density * ray.stepLength;
        const float absorbed = clear * depth / (1 + depth);

        float facing = 1;
        if (absorbed > kLeastLitShare) {
            const auto slope = [&](Float3 by) {
                return thickness(fetch(ray.texelNear(at + by))) - thickness(fetch(ray.texelNear(at - by)));
            };
            const Float3 gradient{slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})};
            constexpr float kFlat = 0.02F;
            facing = (fabsf(dot(gradient, panel.forward)) + kFlat) / (sqrtf(dot(gradient, gradient)) + kFlat);
        }
        if (absorbed > 0) {
            const Float3 color = tone.color(value, levelAt);
            // Gray would be dark where it is thin, and opacity already says that.
            const Float3 lit = tone.isGray() && !tone.hasRamp ? color * 0.5F + Float3{0.5F, 0.5F, 0.5F} : color;
            light = light + lit * (absorbed * (0.3F + 0.7F * facing));
            clear -= absorbed;
        }
    }
    return toPixel(light);
}

/// The color of a pixel that looks through a volume, or `background` where its ray misses.
template <class Fetcher, class Curve>
TB_HD Pixel traceVolume(const Panel& panel, const Tone& tone, const Fetcher& fetch, const Curve& levelAt, int x, int y,
                        Pixel background)
{
    const VolumeRay ray(panel, x, y);
    if (ray.steps == 0)
        return background;
    return panel.projection == Projection::Brightest ? traceBrightest(ray, panel, tone, fetch, levelAt)
                                                     : traceOpacity(ray, panel, tone, fetch, levelAt);
}

} // namespace tb::texel
