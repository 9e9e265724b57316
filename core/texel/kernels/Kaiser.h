#pragma once

// A Kaiser mip is the box filter's mean plus flows of light between neighbouring target texels. Unlimited, the flows
// make it a sinc under a Kaiser window. Both texels of a pair compute the same flow and limit it alike, so whatever
// the limits take away, the level keeps its mean.

#include "texel/Conversion.h"
#include "texel/Cube.h"
#include "texel/Light.h"
#include "texel/Storage.h"

namespace tb::texel {

/// A target texel depends only on the source texels whose centers lie within this many target texels of its own.
constexpr int kKaiserReach = 2;

/// What one source texel counts for along one axis. Index 0 is the border before the target texel, and 1 the one after.
struct KaiserTap {
    float box;
    float across; ///< In the flows along the other axes: halfway between the box and Kaiser.
    bool isNear[2];
    float inflow[2];
    float neighbour[2]; ///< In the box of the target texel beyond the border.
};

/// The source texels around one target texel along one axis. The source is one to three times as long as the target.
struct KaiserTaps {
    static constexpr int kMost = 3 * 2 * kKaiserReach + 1;
    int first;
    int count = 1;
    KaiserTap taps[kMost];

    TB_HD KaiserTaps(int position, int targetSize, int sourceSize) : first(position)
    {
        taps[0] = {1, 1};
        if (targetSize == sourceSize)
            return;
        const double scale = static_cast<double>(sourceSize) / targetSize;
        // The offset makes the conversion round down for the negative positions before the first texel too.
        const auto texelAt = [&](double target) { return static_cast<int>(target * scale + (0.5 + kMost)) - kMost; };
        first = texelAt(position + 0.5 - kKaiserReach);
        count = lesser(texelAt(position + 0.5 + kKaiserReach) - first, static_cast<int>(kMost));
        for (int i = 0; i < count; ++i)
            taps[i] = {};
        float beyond[2][kMost];
        for (int end = 0; end < 2; ++end) {
            const double border = position + end;
            addBorder(end, texelAt(border + 0.5 - kKaiserReach) - first, texelAt(border - 0.5 + kKaiserReach) - first,
                      static_cast<float>(border * scale - first), static_cast<float>(scale), beyond[end]);
        }
        for (int i = 0; i < count; ++i) {
            taps[i].box = greater(1 - beyond[0][i] - beyond[1][i], 0.F) / static_cast<float>(scale);
            taps[i].across = taps[i].box + 0.5F * (taps[i].inflow[0] + taps[i].inflow[1]);
        }
    }

private:
    /// `border` is in source texels from the first. Gives the share of each texel that lies beyond it.
    TB_HD void addBorder(int end, int from, int to, float border, float scale, float* beyond)
    {
        const float perTexel = 1 / scale;
        float sum = 0;
        for (int i = 0; i < count; ++i) {
            const float outward = (static_cast<float>(i) + 0.5F - border) * (end == 0 ? -1.F : 1.F);
            beyond[i] = clampTo(outward + 0.5F, 0.F, 1.F);
            KaiserTap& tap = taps[i];
            tap.isNear[end] = i >= from && i < to;
            if (!tap.isNear[end])
                continue;
            const float crossing = shareAcross(fabsf(outward) * perTexel);
            tap.inflow[end] = (beyond[i] - (outward > 0 ? 1 - crossing : crossing)) * perTexel;
            tap.neighbour[end] = (beyond[i] - clampTo(outward + 0.5F - scale, 0.F, 1.F)) * perTexel;
            sum += tap.inflow[end];
        }
        // Nothing flows within a constant.
        for (int i = from; i < lesser(to, count); ++i)
            taps[i].inflow[end] -= sum / static_cast<float>(to - from);
    }

    /// The share of a source texel that Kaiser gives to the far side of a border, `distance` target texels away.
    TB_HD static float shareAcross(float distance)
    {
        const float whole = 2 * (shape(0.5F) + shape(1.5F));
        return (shape(distance + 0.5F) + (distance < 0.5F ? shape(distance + 1.5F) : 0)) * (1 / whole);
    }

    /// A sinc under a Kaiser window of shape 4, not normalized. The distance is positive.
    TB_HD static float shape(float distance)
    {
        // The series of the Bessel function I0(4 sqrt(1 - (distance / 2)^2)), in the square of half its argument.
        const float q = greater(4 - distance * distance, 0.F);
        const float window =
            1 + q * (1 + q * (1.F / 4 + q * (1.F / 36 + q * (1.F / 576 + q * (1.F / 14400 + q * (1.F / 518400))))));
        return window * exactSinTurns(distance / 2) / (kPi * distance);
    }
};

/// What the source texels near one border of a target texel say.
struct KaiserBorder {
    Float4 inflow{};
    Float4 neighbour{};
    Float4 lowest{{INFINITY, INFINITY, INFINITY, INFINITY}};
    Float4 highest{{-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

    TB_HD void add(const KaiserBorder& part, float flowWeight, float boxWeight)
    {
        inflow = inflow + part.inflow * flowWeight;
        if (boxWeight > 0)
            neighbour = neighbour + part.neighbour * boxWeight;
        for (int c = 0; c < 4; ++c) {
            lowest[c] = lesser(lowest[c], part.lowest[c]);
            highest[c] = greater(highest[c], part.highest[c]);
        }
    }

    /// No border takes more than its `share` of the way to the lowest or highest texel near it, so the result stays
    /// within their range. A texel far darker than the highest gives still less, so a sun digs no dark ring.
    TB_HD float limitedInflow(int c, float own, float share) const
    {
        // Near a NaN or infinity the box stands alone.
        if (!(fabsf(inflow[c]) < INFINITY))
            return 0;
        const float giver = inflow[c] > 0 ? neighbour[c] : own;
        const float taker = inflow[c] > 0 ? own : neighbour[c];
        const float black = lesser(lowest[c], 0.F);
        const float brightness = (giver - black) / greater(highest[c] - black, 1e-37F);
        const float room = lesser(lesser(giver - lowest[c], highest[c] - taker), (giver - black) * brightness * 2);
        return copysignf(clampTo(room * share, 0.F, fabsf(inflow[c])), inflow[c]);
    }
};

/// The source texels around a target texel, summed along the first `Axes` axes.
template <int Axes>
struct KaiserSums {
    KaiserBorder whole; ///< The inflow is weighted for the flows along later axes, and the neighbour is the own box.
    KaiserBorder borders[2 * Axes];

    /// `inner` are the 2 * (Axes - 1) borders of the line or plane that the tap stands for.
    TB_HD void add(const KaiserTap& tap, const KaiserBorder& part, const KaiserBorder* inner)
    {
        whole.add(part, tap.across, tap.box);
        TB_UNROLL
        for (int i = 0; i < 2 * Axes - 2; ++i)
            borders[i].add(inner[i], tap.across, tap.box);
        TB_UNROLL
        for (int end = 0; end < 2; ++end) {
            if (tap.isNear[end])
                borders[2 * Axes - 2 + end].add(part, tap.inflow[end], tap.neighbour[end]);
        }
    }
};

/// Makes a mip level from the one before, with the same mean and within the range of the texels around.
struct KaiserMip {
    Conversion conversion;
    Light light;
    bool isCube;        ///< The source is whole cubes, and the filter reads across their edges. Other edges repeat.
    bool wraps = false; ///< Unless they go on at the opposite edge.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& clamped) const
    {
        const KaiserTaps columns(output.x, output.size.x, source.size.x);
        const KaiserTaps rows(output.y, output.size.y, source.size.y);
        const KaiserTaps slices(output.z, output.size.z, source.size.z);
        KaiserSums<3> sums;
        for (int k = 0; k < slices.count; ++k) {
            KaiserSums<2> plane;
            for (int j = 0; j < rows.count; ++j) {
                KaiserSums<1> row;
                for (int i = 0; i < columns.count; ++i) {
                    const Int3 at = within({columns.first + i, rows.first + j, slices.first + k}, source.size);
                    const Float4 value = light.fromCodes(source.template codes<float>(at.x, at.y, at.z));
                    row.add(columns.taps[i], {value, value, value, value}, nullptr);
                }
                plane.add(rows.taps[j], row.whole, row.borders);
            }
            sums.add(slices.taps[k], plane.whole, plane.borders);
        }

        const Float4 box = sums.whole.neighbour;
        const float share = slices.count > 1 ? 1.F / 6 : 1.F / 4;
        Float4 result = box;
        for (int border = 0; border < (slices.count > 1 ? 6 : 4); ++border) {
            for (int c = 0; c < 4 && isOpen(border, output); ++c)
                result[c] += sums.borders[border].limitedInflow(c, box[c], share);
        }
        // Only rounding gets beyond the range. A NaN passes.
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            result[c] = lesser(greater(result[c], sums.whole.lowest[c]), sums.whole.highest[c]);
        return conversion(light.toCodes(result), clamped);
    }

private:
    /// Whether there is a texel beyond the border that sees the same source texels. At a cube's corners there is not.
    TB_HD bool isOpen(int border, OutputElement output) const
    {
        const Vec4<int> at{{output.x, output.y, output.z}};
        const Vec4<int> size{{output.size.x, output.size.y, output.size.z}};
        const int axis = border / 2;
        if (at.pick(axis) != (border % 2 == 0 ? 0 : size.pick(axis) - 1))
            return true;
        if (wraps)
            return size.pick(axis) > 1;
        return isCube && at.pick(1 - axis) >= kKaiserReach && at.pick(1 - axis) < size[0] - kKaiserReach;
    }

    TB_HD Int3 within(Int3 at, Int3 size) const
    {
        if (wraps) {
            const auto wrapped = [](int index, int length) { return (index % length + length) % length; };
            return {wrapped(at.x, size.x), wrapped(at.y, size.y), wrapped(at.z, size.z)};
        }
        const Int3 nearest{clampTo(at.x, 0, size.x - 1), clampTo(at.y, 0, size.y - 1), clampTo(at.z, 0, size.z - 1)};
        if (!isCube || (nearest.x == at.x) == (nearest.y == at.y))
            return nearest;
        const int face = at.z % kCubeFaces;
        const Int3 hit = foldedOverCubeEdge(face, at.x, at.y, size.x);
        return {hit.x, hit.y, at.z - face + hit.z};
    }
};

} // namespace tb::texel
