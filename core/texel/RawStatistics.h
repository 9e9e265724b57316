#pragma once

#include "texel/Storage.h"

namespace tb::texel {

constexpr int kHistogramBins = 256;

/// Running totals of one channel. All but the two counts are over finite values.
struct ChannelSums {
    double lowest = INFINITY;
    double highest = -INFINITY;
    double sum = 0;
    double sumOfSquares = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;

    /// The squares are those of the distance to `center`.
    TB_HD void add(double value, double center = 0)
    {
        if (!(fabs(value) < INFINITY)) {
            nans += value != value ? 1 : 0;
            infinities += value == value ? 1 : 0;
            return;
        }
        lowest = lesser(lowest, value);
        highest = greater(highest, value);
        sum += value;
        sumOfSquares += (value - center) * (value - center);
    }

    TB_HD void merge(const ChannelSums& other)
    {
        lowest = lesser(lowest, other.lowest);
        highest = greater(highest, other.highest);
        sum += other.sum;
        sumOfSquares += other.sumOfSquares;
        nans += other.nans;
        infinities += other.infinities;
    }
};

/// Equal bins from `low` on. Values outside go to the first or the last.
struct Binning {
    double low = 0;
    double binsPerUnit = 0; ///< 0 for no histogram, but totals with the squares taken about `low`.

    TB_HD int operator()(double value) const
    {
        return static_cast<int>(clampTo((value - low) * binsPerUnit, 0.0, kHistogramBins - 1.0));
    }
};

/// One pass over plain texels: it totals their codes or, with a binning, only counts them.
struct StatisticsPass {
    Binning binning;
    double lowestCode = -INFINITY; ///< The lower of a signed normalized type's two codes for -1 counts as this one.

    bool isCounting() const { return binning.binsPerUnit > 0; }

    TB_HD void total(const TexelFormat& format, const Bits& bits, ChannelSums* sums) const
    {
        const Double4 codes = codesOf(format, bits);
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if (c < format.channels)
                sums[c].add(codes[c], binning.low);
        }
    }

    /// Calls add(channel, bin) for the finite codes.
    template <class Add>
    TB_HD void count(const TexelFormat& format, const Bits& bits, const Add& add) const
    {
        const Double4 codes = codesOf(format, bits);
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if (c < format.channels && fabs(codes[c]) < INFINITY)
                add(c, binning(codes[c]));
        }
    }

private:
    TB_HD Double4 codesOf(const TexelFormat& format, const Bits& bits) const
    {
        if (format.encoding == Encoding::F32)
            return unpack<double>(Encoding::F32, bits);
        Double4 codes = unpack<double>(format.encoding, bits);
        if (isNormalized(format.encoding)) {
            TB_UNROLL
            for (int c = 0; c < 4; ++c)
                codes[c] = greater(codes[c], lowestCode);
        }
        return codes;
    }
};

/// What a device finds in a region.
struct RawStatistics {
    ChannelSums sums[4];
    unsigned long long counts[4][kHistogramBins] = {};

    void merge(const RawStatistics& other)
    {
        for (int c = 0; c < 4; ++c) {
            sums[c].merge(other.sums[c]);
            for (int bin = 0; bin < kHistogramBins; ++bin)
                counts[c][bin] += other.counts[c][bin];
        }
    }
};

} // namespace tb::texel
