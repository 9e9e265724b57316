#pragma once

// Every BC format stores texels as steps along a line between two endpoints. This is the geometry that the encoders
// share, for N channels. Sums have a fixed order, so the CPU and the GPU agree to the bit, and loops run over all 16
// texels with a mask, so they vectorize on the one and do not diverge on the other.

#include "texel/Portable.h"

namespace tb::texel::fit {

constexpr std::uint32_t kAllTexels = 0xffff;
/// The error of an encoding that does not exist: above any real one, and still finite in a sum.
constexpr float kNoFit = 1e30F;

/// The nearest whole number, with ties to even, for magnitudes below 2^22. Two additions vectorize, and cost a GPU
/// much less than a conversion to int and back.
TB_HD float nearestWhole(float value)
{
    constexpr float kNoFraction = 0x1.8p23F;
    return value + kNoFraction - kNoFraction;
}

/// Added before nearestWhole(), this rounds ties up as the decoders do. Their fractions are never finer than 64ths.
constexpr float kTiesUp = 1.F / 128;

/// A number for each texel of a block.
struct PerTexel {
    float v[16];

    TB_HD float& operator[](int texel) { return v[texel]; }
    TB_HD const float& operator[](int texel) const { return v[texel]; }
};

TB_HD float sumOfProducts(const PerTexel& a, const PerTexel& b)
{
    float columns[4];
    for (int x = 0; x < 4; ++x)
        columns[x] = (a[x] * b[x] + a[x + 4] * b[x + 4]) + (a[x + 8] * b[x + 8] + a[x + 12] * b[x + 12]);
    return (columns[0] + columns[2]) + (columns[1] + columns[3]);
}

/// The texels that share a line.
template <int N>
struct Subset {
    PerTexel channel[N]; ///< Whole numbers from 0 to 65535.
    PerTexel member;     ///< 1 or 0.
    float count;
    Float4 mean;
};

/// From N consecutive channels, the texels whose bits are set in `mask`.
template <int N>
TB_HD_OUTLINE Subset<N> makeSubset(const PerTexel* channels, std::uint32_t mask)
{
    Subset<N> subset;
    for (int i = 0; i < 16; ++i)
        subset.member[i] = static_cast<float>(mask >> i & 1U);
    subset.count = sumOfProducts(subset.member, subset.member);
    subset.mean = {};
    for (int c = 0; c < N; ++c) {
        subset.channel[c] = channels[c];
        subset.mean[c] = sumOfProducts(channels[c], subset.member) / greater(subset.count, 1.F);
    }
    return subset;
}

template <int N>
TB_HD bool isSolid(const Subset<N>& subset)
{
    for (int c = 0; c < N; ++c)
        for (int i = 0; i < 16; ++i)
            if (subset.member[i] != 0 && subset.channel[c][i] != subset.mean[c])
                return false;
    return true;
}

struct Line {
    Float4 end[2];
};

/// The steps of a line: index i, from 0 to `last`, gives the second endpoint a weight of i / last, rounded to a
/// multiple of 1 / denominator.
struct Steps {
    int last;
    int denominator;
};

/// The direction in which the texels spread most, as a unit vector, or zero if they are all alike.
template <int N>
TB_HD Float4 principalAxis(const PerTexel (&centered)[N])
{
    Float4 covariance[N] = {};
    int widest = 0;
    for (int c = 0; c < N; ++c) {
        for (int other = 0; other <= c; ++other)
            covariance[c][other] = covariance[other][c] = sumOfProducts(centered[c], centered[other]);
        widest = covariance[c][c] > covariance[widest][widest] ? c : widest;
    }
    if (covariance[widest][widest] == 0)
        return {};

    // Power iteration, from the row of the widest channel. Its variance keeps the vector's length between 1 and N^5.
    const float scale = 1 / covariance[widest][widest];
    Float4 axis = covariance[widest] * scale;
    for (int round = 0; round < 4; ++round) {
        Float4 next{};
        TB_UNROLL
        for (int c = 0; c < N; ++c)
            next = next + covariance[c] * axis[c];
        axis = next * scale;
    }
    return axis * (1 / sqrtf(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2] + axis[3] * axis[3]));
}

/// The stretch of the principal axis that the texels cover.
template <int N>
TB_HD_OUTLINE Line principalLine(const Subset<N>& subset)
{
    PerTexel centered[N];
    for (int c = 0; c < N; ++c)
        for (int i = 0; i < 16; ++i)
            centered[c][i] = (subset.channel[c][i] - subset.mean[c]) * subset.member[i];
    const Float4 axis = principalAxis(centered);
    float lowest = 0;
    float highest = 0;
    for (int i = 0; i < 16; ++i) {
        float along = 0;
        TB_UNROLL
        for (int c = 0; c < N; ++c)
            along += centered[c][i] * axis[c];
        lowest = lesser(lowest, along);
        highest = greater(highest, along);
    }
    return {{subset.mean + axis * lowest, subset.mean + axis * highest}};
}

/// Where on a line each texel is put.
struct Placement {
    PerTexel weight; ///< Of the second endpoint, from 0 to 1. It means nothing for texels outside the subset.
    float error;     ///< The sum of squared differences from what a decoder gives.

    TB_HD int index(int texel, Steps steps) const
    {
        return static_cast<int>(nearestWhole(weight[texel] * static_cast<float>(steps.last)));
    }
};

/// Puts each texel on the step nearest to its projection.
template <int N>
TB_HD Placement placeTexels(const Subset<N>& subset, const Line& line, Steps steps)
{
    const Float4 origin = line.end[0];
    const Float4 direction = line.end[1] + origin * -1.F;
    float squaredLength = 0;
    TB_UNROLL
    for (int c = 0; c < N; ++c)
        squaredLength += direction[c] * direction[c];
    const auto last = static_cast<float>(steps.last);
    const Float4 toIndex = direction * (last / greater(squaredLength, 1.F));
    const float toNumerator = static_cast<float>(steps.denominator) / last;
    const float toWeight = 1 / static_cast<float>(steps.denominator);

    PerTexel positions;
    for (int i = 0; i < 16; ++i) {
        float position = (subset.channel[0][i] - origin[0]) * toIndex[0];
        TB_UNROLL
        for (int c = 1; c < N; ++c)
            position += (subset.channel[c][i] - origin[c]) * toIndex[c];
        positions[i] = clampTo(position, 0.F, last);
    }
    PerTexel weights;
    PerTexel errors;
    for (int i = 0; i < 16; ++i) {
        weights[i] = nearestWhole(nearestWhole(positions[i]) * toNumerator) * toWeight;
        float error = 0;
        TB_UNROLL
        for (int c = 0; c < N; ++c) {
            const float miss = nearestWhole(origin[c] + kTiesUp + direction[c] * weights[i]) - subset.channel[c][i];
            error += miss * miss;
        }
        errors[i] = error;
    }
    return {weights, sumOfProducts(errors, subset.member)};
}

/// With the weights held fixed, the error of a channel is a quadratic in its endpoints a and b:
/// aa a^2 + 2 ab a b + bb b^2 - 2 (ax a + bx b), plus a constant, where a, b and the texels count from their mean.
struct EndpointCost {
    float aa, ab, bb;
    Float4 bx; ///< ax is its negative, because the texels sum to zero.
    Line best; ///< Its minimum, which may lie outside the range of the format.
};

template <int N>
TB_HD EndpointCost endpointCost(const Subset<N>& subset, const PerTexel& weights)
{
    PerTexel masked;
    for (int i = 0; i < 16; ++i)
        masked[i] = weights[i] * subset.member[i];
    const float sum = sumOfProducts(masked, subset.member);
    const float squares = sumOfProducts(masked, masked);
    EndpointCost cost{subset.count - 2 * sum + squares, sum - squares, squares, {}, {}};
    TB_UNROLL
    for (int c = 0; c < N; ++c)
        cost.bx[c] = sumOfProducts(masked, subset.channel[c]) - sum * subset.mean[c];

    // A regression of the texels on their weights. If those are all the same, the line shrinks to the mean.
    const float meanWeight = sum / greater(subset.count, 1.F);
    const float spread = squares - sum * meanWeight;
    const Float4 slope = cost.bx * (spread > 1e-3F ? 1 / spread : 0.F);
    cost.best = {{subset.mean + slope * -meanWeight, subset.mean + slope * (1 - meanWeight)}};
    return cost;
}

/// A line as a block stores it.
struct CodedLine {
    Vec4<int> code[2];
    Placement placement;

    /// Swaps the endpoints, which leaves every decoded texel as it was.
    TB_HD void reverse()
    {
        const Vec4<int> first = code[0];
        code[0] = code[1];
        code[1] = first;
        for (float& weight : placement.weight.v)
            weight = 1 - weight;
    }
};

} // namespace tb::texel::fit
