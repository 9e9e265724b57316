#pragma once

// Which partitions are worth a full fit, judged without fitting: by how far each subset's texels stray from a line.

#include "texel/bc/LineFit.h"
#include "texel/bc/Partitions.h"

namespace tb::texel::fit {

TB_HD std::uint32_t subsetMask(int subsets, int partition, int subset)
{
    std::uint32_t mask = 0;
    for (int i = 0; i < 16; ++i)
        mask |= (subsetOf(subsets, partition, i) == subset ? 1U : 0U) << i;
    return mask;
}

/// The texel of a subset whose index must lie in the lower half.
TB_HD int anchorOf(int subsets, int partition, int subset)
{
    const std::uint32_t anchor = anchorMask(subsets, partition) & subsetMask(subsets, partition, subset);
    return countOnes(anchor - 1);
}

/// Sums over texels: of 1, of each channel, then of the products of channels (0 0, 1 0, 1 1, 2 0 and so on).
template <int N>
struct Moments {
    static constexpr int kVectors = (1 + N + N * (N + 1) / 2 + 3) / 4;
    Float4 sums[kVectors];

    TB_HD float& operator[](int i) { return sums[i / 4][i % 4]; }
    TB_HD float operator[](int i) const { return sums[i / 4][i % 4]; }
    TB_HD void add(const Moments& other, float factor)
    {
        TB_UNROLL
        for (int i = 0; i < kVectors; ++i)
            sums[i] = sums[i] + other.sums[i] * factor;
    }
};

/// The squared distances of texels from their mean, split into the parts along and across their principal axis.
struct Scatter {
    float along, across;
};

template <int N>
TB_HD Scatter scatterOf(const Moments<N>& moments)
{
    const float perTexel = 1 / moments[0];
    float trace = 0;
    float squares = 0;
    TB_UNROLL
    for (int c = 0; c < N; ++c) {
        TB_UNROLL
        for (int other = 0; other <= c; ++other) {
            const float covariance =
                moments[1 + N + c * (c + 1) / 2 + other] - moments[1 + c] * perTexel * moments[1 + other];
            squares += covariance * covariance * (other == c ? 1.F : 2.F);
            if (other == c)
                trace += covariance;
        }
    }
    // The covariance's Frobenius norm is near its largest eigenvalue if the others are small, as in a good partition.
    const float along = sqrtf(squares);
    return {along, trace - along};
}

struct PartitionRanking {
    Scatter scatter[64];

    /// A guess at the error with unlimited endpoint precision.
    TB_HD float estimate(int partition, Steps steps) const
    {
        return scatter[partition].across +
               scatter[partition].along * (0.2F / static_cast<float>(steps.last * steps.last));
    }

    /// The most promising of the first `count` partitions that has no bit in `taken`, where it then gets one.
    TB_HD int takeBest(int count, Steps steps, std::uint64_t& taken) const
    {
        int best = 0;
        float least = kNoFit;
        for (int partition = 0; partition < count; ++partition) {
            const float error = estimate(partition, steps);
            if (error < least && (taken >> partition & 1U) == 0) {
                least = error;
                best = partition;
            }
        }
        taken |= std::uint64_t{1} << best;
        return best;
    }
};

/// Judges the first `count` partitions of a whole block into 2 or 3 subsets.
template <int N>
TB_HD_OUTLINE PartitionRanking rankPartitions(const Subset<N>& block, int subsets, int count)
{
    Moments<N> ofTexel[16] = {};
    Moments<N> ofBlock{};
    for (int i = 0; i < 16; ++i) {
        ofTexel[i][0] = 1;
        for (int c = 0, product = 1 + N; c < N; ++c) {
            ofTexel[i][1 + c] = block.channel[c][i] - block.mean[c];
            for (int other = 0; other <= c; ++other)
                ofTexel[i][product++] = ofTexel[i][1 + c] * ofTexel[i][1 + other];
        }
        ofBlock.add(ofTexel[i], 1);
    }

    PartitionRanking ranking{};
    for (int partition = 0; partition < count; ++partition) {
        // Subset 0 is what the others leave.
        Moments<N> rest = ofBlock;
        for (int subset = subsets - 1; subset >= 0; --subset) {
            Moments<N> moments = rest;
            if (subset > 0) {
                moments = {};
                for (int i = 0; i < 16; ++i)
                    if (subsetOf(subsets, partition, i) == subset)
                        moments.add(ofTexel[i], 1);
                rest.add(moments, -1);
            }
            const Scatter scatter = scatterOf(moments);
            ranking.scatter[partition].along += scatter.along;
            ranking.scatter[partition].across += scatter.across;
        }
    }
    return ranking;
}

} // namespace tb::texel::fit
