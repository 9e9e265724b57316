#include "measure/Percentiles.h"

#include "document/Texture.h"
#include "measure/Statistics.h"
#include "pixels/PixelWork.h"

#include <numeric>

namespace tb {

CountBins binsOf(const Texture& texture, const Region& region, Device& device, Progress& progress)
{
    return [&, region](texel::Binning binning) -> Result<Bins> {
        PixelWork work(device, progress);
        const texel::RawStatistics counted = TB_TRY(gatherStatistics(texture, region, binning, work));
        Bins bins{};
        for (int c = 0; c < texture.tags.colorChannels(texture.array->format().decoded()); ++c)
            std::ranges::transform(bins, counted.counts[c], bins.begin(), std::plus());
        return bins;
    };
}

CountBins binsOf(const MeasuredValues& values, Progress& progress)
{
    return [&](texel::Binning binning) -> Result<Bins> {
        Bins bins{};
        std::ranges::copy(TB_TRY(countInBins({values.tensor}, binning, progress)).front(), bins.begin());
        return bins;
    };
}

Result<ValueRange> findPercentiles(ValueRange all, ValueRange percentiles, const CountBins& countBins)
{
    // Enough to come down from the largest float to the finest.
    constexpr int kMostPasses = 40;
    std::array windows{all, all};
    const std::array shares{percentiles.black / 100, percentiles.white / 100};
    const auto widthOf = [](ValueRange window) { return window.white - window.black; };
    for (int pass = 0; pass < kMostPasses; ++pass) {
        const double fine = std::max(1e-5 * (windows[1].white - windows[0].black), 1e-13 * std::abs(windows[0].black));
        const ValueRange counted = std::ranges::max(windows, {}, widthOf);
        if (widthOf(counted) <= fine)
            break;
        const double binWidth = widthOf(counted) / texel::kHistogramBins;
        Bins upTo = TB_TRY(countBins({counted.black, 1 / binWidth}));
        std::partial_sum(upTo.begin(), upTo.end(), upTo.begin());
        for (size_t end = 0; end < windows.size(); ++end) {
            const auto rank = static_cast<size_t>(std::round(shares[end] * static_cast<double>(upTo.back() - 1)));
            const auto bin = static_cast<double>(std::ranges::upper_bound(upTo, rank) - upTo.begin());
            if (windows[end] == counted)
                windows[end] = {counted.black + bin * binWidth, counted.black + (bin + 1) * binWidth};
        }
    }
    const auto valueIn = [&](ValueRange window) {
        return window.black <= 0 && window.white >= 0 ? 0 : std::midpoint(window.black, window.white);
    };
    return ValueRange{valueIn(windows[0]), valueIn(windows[1])};
}

} // namespace tb
