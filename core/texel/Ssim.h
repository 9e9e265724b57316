#pragma once

// The structural similarity of Wang, Bovik, Sheikh and Simoncelli (2004). It is computed from the sum and the
// difference of the two values, which needs four blurred planes instead of five, and gives exactly 1 for equal windows.
// A device blurs along the rows first, then down the columns.

#include "texel/Portable.h"

namespace tb::texel {

constexpr int kSsimReach = 5;
constexpr int kSsimSide = 2 * kSsimReach + 1;
/// The sum, the difference, and the square of each.
constexpr int kSsimMoments = 4;

/// A Gaussian of sigma 1.5 over at(0) to at(10).
template <class At>
TB_HD double ssimBlur(const At& at)
{
    return (0.00102838008447911 * (at(0) + at(10)) + 0.007598758135239185 * (at(1) + at(9))) +
           (0.03600077212843083 * (at(2) + at(8)) + 0.10936068950970002 * (at(3) + at(7))) +
           (0.2130055377112537 * (at(4) + at(6)) + 0.26601172486179436 * at(5));
}

/// Where a place lies in a row that is mirrored at both ends: -1 is 0.
TB_HD int mirroredInto(int place, int length)
{
    while (place < 0 || place >= length)
        place = place < 0 ? -1 - place : length - 1 - (place - length);
    return place;
}

/// Over the windows that hold only finite values, in all channels.
struct SsimSums {
    double sum = 0;
    double windows = 0;

    TB_HD void add(double ssim)
    {
        sum += ssim == ssim ? ssim : 0;
        windows += ssim == ssim ? 1 : 0;
    }

    TB_HD void merge(const SsimSums& other)
    {
        sum += other.sum;
        windows += other.windows;
    }
};

/// One pass over the windows of two plain regions, whose images are mirrored where a window reaches beyond them.
struct SsimPass {
    // The centers of the windows, in each image.
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;

    int channels = 1; ///< The leading ones that count.
    bool byCodes = false;
    double peak = 1;
    /// Taken from each channel's values before they are squared, so that an offset does not drown their variance.
    Double4 centers{};
    double offset = 0; ///< What has been taken from all values already.

    /// From the blurred moments of a channel's centered values. NaN where one of those is not finite.
    TB_HD double operator()(double center, double sum, double difference, double sumSquared,
                            double differenceSquared) const
    {
        const double peakSquared = greater(peak * peak, 1e-290);
        const double meanSum = sum + 2 * (center + offset);
        const double meansApart = difference * difference;
        // Rounding can leave a variance below 0. greater() keeps a NaN that comes first.
        const double ofSum = greater(sumSquared - sum * sum, 0.0);
        const double ofDifference = greater(differenceSquared - meansApart, 0.0);
        const double luminance = 1 - meansApart / (0.5 * (meanSum * meanSum + meansApart) + 0.0001 * peakSquared);
        return luminance * (1 - ofDifference / (0.5 * (ofSum + ofDifference) + 0.0009 * peakSquared));
    }

    /// A texel of the map, from the sum of its channels' figures. All devices give the same NaN.
    TB_HD float mapped(double total) const
    {
        return total == total ? static_cast<float>(total / channels) : bitCast<float>(0x7fc00000U);
    }
};

} // namespace tb::texel
