#pragma once

#include "texel/kernels/Difference.h"

namespace tb::texel {

/// Running totals over the pairs of values of one channel. All are doubles that merge in one of two ways, which lets a
/// CPU keep them in vectors.
struct ChannelErrors {
    enum Greatest : std::uint8_t { Error, MinusError, Value, MinusValue, Reference, MinusReference, GreatestCount };
    enum Sum : std::uint8_t {
        Squares,         ///< Of the finite errors.
        RelativeSquares, ///< Of the finite pairs: the squared difference over the squared reference plus 0.01.
        Unbounded,       ///< The pairs whose error is infinite, or of which only one is NaN.
        NonFinite,       ///< The pairs with a NaN or an infinity.
        SumCount
    };

    /// Of what is finite. MinusError leaves out the errors of 0.
    double greatest[GreatestCount] = {0, -INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY};
    double sums[SumCount] = {};

    TB_HD void merge(const ChannelErrors& other)
    {
        for (int i = 0; i < GreatestCount; ++i)
            greatest[i] = greater(greatest[i], other.greatest[i]);
        for (int i = 0; i < SumCount; ++i)
            sums[i] += other.sums[i];
    }

    double largestFinite() const { return greatest[Error]; }
    double largest() const { return sums[Unbounded] > 0 ? INFINITY : largestFinite(); }
    /// The least error above 0. Infinite where there is none.
    double least() const { return -greatest[MinusError]; }
    double lowest(bool ofReference) const { return -greatest[ofReference ? MinusReference : MinusValue]; }
    double highest(bool ofReference) const { return greatest[ofReference ? Reference : Value]; }
};

/// What a device finds between two regions.
struct ErrorSums {
    ChannelErrors channels[4];

    void merge(const ErrorSums& other)
    {
        for (int c = 0; c < 4; ++c)
            channels[c].merge(other.channels[c]);
    }

    /// Of the channels whose bits are set.
    ChannelErrors over(unsigned mask = 15) const
    {
        ChannelErrors all;
        for (int c = 0; c < 4; ++c) {
            if ((mask >> c & 1U) != 0)
                all.merge(channels[c]);
        }
        return all;
    }
};

/// One pass over two plain regions. Errors are rounded to floats, as the Difference kernel's are.
struct ErrorPass {
    bool byCodes = false;
    bool isRelative = false; ///< The errors are relative rather than absolute.

    /// The totals of one pair. It chooses between values, and never between branches.
    TB_HD ChannelErrors operator()(double value, double reference) const
    {
        const double infinity = INFINITY;
        const ErrorMeasure measure = isRelative ? ErrorMeasure::Relative : ErrorMeasure::Absolute;
        const double rounded = static_cast<float>(errorOf(measure, value, reference));
        const double error = rounded < infinity ? rounded : 0;
        const double unbounded = rounded < infinity ? 0 : 1;
        const double bothNan = (value != value ? 1.0 : 0.0) * (reference != reference ? 1.0 : 0.0);
        const double apart = value - reference;
        const double relative = apart * apart / (reference * reference + 0.01);
        const auto ifFinite = [=](double each) { return fabs(each) < infinity ? each : -infinity; };
        return {{error, error > 0 ? -error : -infinity, ifFinite(value), ifFinite(-value), ifFinite(reference),
                 ifFinite(-reference)},
                {error * error, fabs(apart) < infinity ? relative : 0, value == reference ? 0 : unbounded - bothNan,
                 fabs(apart) < infinity ? 0.0 : 1.0}};
    }
};

} // namespace tb::texel
