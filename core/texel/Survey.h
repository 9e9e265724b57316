#pragma once

#include "texel/Storage.h"

namespace tb::texel {

constexpr int kHistogramBins = 256;

/// Running totals of one channel. All but the two counts are over finite values.
struct ChannelSums {
    double lowest = INFINITY;
    double highest = -INFINITY;
    double sum = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;

    /// Returns whether the value is finite.
    TB_HD bool add(double value)
    {
        if (!(fabs(value) < INFINITY)) {
            nans += value != value ? 1 : 0;
            infinities += value == value ? 1 : 0;
            return false;
        }
        lowest = lesser(lowest, value);
        highest = greater(highest, value);
        sum += value;
        return true;
    }

    TB_HD void merge(const ChannelSums& other)
    {
        lowest = lesser(lowest, other.lowest);
        highest = greater(highest, other.highest);
        sum += other.sum;
        nans += other.nans;
        infinities += other.infinities;
    }
};

/// Equal bins from `low` on. Values outside go to the first or the last.
struct Binning {
    double low = 0;
    double binsPerUnit = 0; ///< 0 for no histogram.

    TB_HD int operator()(double value) const
    {
        return static_cast<int>(clampTo((value - low) * binsPerUnit, 0.0, kHistogramBins - 1.0));
    }
};

/// Adds the values of one plain texel to `sums`, and calls count(channel, bin) for the finite ones.
template <class Storage, class Count>
TB_HD void surveyTexel(const Source<Storage>& source, Int3 at, Binning binning, ChannelSums* sums, const Count& count)
{
    const Double4 values = codesToValues(source.format.encoding, source.template codes<double>(at.x, at.y, at.z));
    TB_UNROLL
    for (int c = 0; c < 4; ++c) {
        if (c < source.format.channels && sums[c].add(values[c]) && binning.binsPerUnit > 0)
            count(c, binning(values[c]));
    }
}

/// What a device finds in a region.
struct Survey {
    ChannelSums sums[4];
    unsigned long long counts[4][kHistogramBins] = {};

    void merge(const Survey& other)
    {
        for (int c = 0; c < 4; ++c) {
            sums[c].merge(other.sums[c]);
            for (int bin = 0; bin < kHistogramBins; ++bin)
                counts[c][bin] += other.counts[c][bin];
        }
    }
};

} // namespace tb::texel
