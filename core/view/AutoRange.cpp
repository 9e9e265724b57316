#include "view/AutoRange.h"

#include "document/Texture.h"
#include "measure/ArrayPair.h"
#include "measure/Compare.h"
#include "measure/Percentiles.h"
#include "measure/TensorMeasures.h"
#include "view/Pairing.h"
#include "view/Tones.h"

#include <cfloat>
#include <numeric>

namespace tb {
namespace {

std::optional<ValueRange> spreadOut(std::optional<ValueRange> range, Format format)
{
    // Drawing is in floats, which tell no closer values apart.
    const double origin = range ? toneOrigin(format, *range) : 0;
    if (!range || static_cast<float>(range->black - origin) < static_cast<float>(range->white - origin))
        return range;
    // One value throughout is shown as middle gray, unless it is a new array's zero or has a brightness of its own.
    const double value = range->black;
    const bool isBrightness = value > 0 && value <= 1 && !texel::isInteger(format.decoded().encoding());
    return value == 0 || isBrightness ? std::nullopt
                                      : std::optional(ValueRange{value - std::abs(value), value + std::abs(value)});
}

/// Four channels of light: not negative beyond a filter's ringing, and neither black nor white at an exposure of 0.
bool looksLikeColor(const Statistics& statistics)
{
    const double mean = (statistics.channels[0].mean + statistics.channels[1].mean + statistics.channels[2].mean) / 3;
    const ValueRange range = statistics.range.value_or(ValueRange{});
    return range.black > -0.1 * range.white && range.black < 0.9 && range.white > 0.05 &&
           (mean < 2 || range.white > 8 * mean);
}

/// Flow files mark what is not known with values beyond 1e9. The range reaches as far as the longest vector may.
Result<ValueRange> rangeOfFlow(const Statistics& statistics, const CountBins& countBins)
{
    constexpr double kUnknown = 1e9;
    const auto reach = [](double low, double high) { return std::max(std::abs(low), std::abs(high)); };
    const ChannelStatistics& u = statistics.channels[0];
    const ChannelStatistics& v = statistics.channels[1];
    double longest = std::hypot(reach(u.lowest, u.highest), reach(v.lowest, v.highest));
    if (longest > kUnknown) {
        constexpr double kPerBin = 2 * kUnknown / (texel::kHistogramBins - 2);
        const Bins bins = TB_TRY(countBins({-kUnknown - kPerBin, 1 / kPerBin}));
        const double last = std::max(std::accumulate(bins.begin(), bins.end(), 0.0) - 1, 1.0);
        const ValueRange known{100 * static_cast<double>(bins.front()) / last,
                               100 - 100 * static_cast<double>(bins.back()) / last};
        const ValueRange range = TB_TRY(findPercentiles(*statistics.range, known, countBins));
        longest = std::min(M_SQRT2 * reach(range.black, range.white), kUnknown);
    }
    return longest > 0 ? ValueRange{-longest, longest} : ValueRange{-1, 1};
}

Result<std::optional<ValueRange>> rangeOf(const Statistics& statistics, const CountBins& countBins,
                                          const Texture& texture, const ViewSettings& view)
{
    const Format format = texture.array->format();
    if (statistics.range && view.percentiles) {
        // Where nearly all values are equal, the others are what there is to see.
        const ValueRange range = TB_TRY(findPercentiles(*statistics.range, *view.percentiles, countBins));
        if (static_cast<float>(range.black) < static_cast<float>(range.white))
            return range;
    }
    if (statistics.range && texture.tags.content == Content::Flow && statistics.channels.size() > 1)
        return rangeOfFlow(statistics, countBins);
    return spreadOut(statistics.range, format);
}

Result<std::optional<ValueRange>> rangeOfRegion(const Texture& texture, const Region& region, const ViewSettings& view,
                                                Device& device, Progress& progress)
{
    const Statistics statistics = TB_TRY(computeStatistics(texture, region, false, device, progress));
    return rangeOf(statistics, binsOf(texture, region, device, progress), texture, view);
}

/// The errors of the finest level are computed anew for each pass, so that no array has to hold them all.
CountBins binsOfErrors(const ArrayPair& pair, const texel::Difference& kernel)
{
    return [&pair, kernel](texel::Binning binning) -> Result<Bins> {
        Bins bins{};
        const std::array finest{wholeLevel(pair.texture(0).descriptor())};
        const auto countSlab = [&](const Region& slab) -> Result<void> {
            const ArrayPtr errors = TB_TRY(pair.work().temporary(differenceFormat(), slab.size));
            TB_TRY(pair.subtract(kernel, slab, wholeLevel(*errors)));
            const texel::RawStatistics counted =
                TB_TRY(pair.work().device().gatherStatistics(wholeLevel(*errors), binning));
            std::ranges::transform(bins, counted.counts[0], bins.begin(), std::plus());
            return {};
        };
        TB_TRY(pair.forEachSlab(finest, countSlab));
        return bins;
    };
}

} // namespace

Result<std::optional<ValueRange>> findAutoRange(const Texture& texture, const ViewSettings& view, Device& device,
                                                Progress& progress)
{
    if (!view.rangeHolds || !texture.tensor || texture.tensor->info().isWhole())
        return rangeOfRegion(texture, wholeLevel(texture.descriptor()), view, device, progress);
    const MeasuredValues values = valuesOf(*texture.tensor);
    const Statistics statistics = TB_TRY(computeStatistics(values, false, progress));
    return rangeOf(statistics, binsOf(values, progress), texture, view);
}

Result<std::shared_ptr<const std::vector<ValueRange>>> findImageRanges(const Texture& texture, const ViewSettings& view,
                                                                       Device& device, Progress& progress)
{
    auto ranges = std::make_shared<std::vector<ValueRange>>(texture.descriptor().levelExtent(0).depth);
    for (size_t image = 0; image < ranges->size(); ++image) {
        const Region region = wholeImages(texture.descriptor(), 0, image);
        (*ranges)[image] =
            TB_TRY(rangeOfRegion(texture, region, view, device, progress)).value_or(typeRange(texture.array->format()));
    }
    return ranges;
}

Result<std::optional<ValueRange>> findErrorRange(const Texture& first, const Texture& second, const Errors& errors,
                                                 const ViewSettings& view, Device& device, Progress& progress)
{
    using enum texel::ErrorMeasure;
    TB_TRY(checkComparable(first.descriptor(), second.descriptor()));
    if (hidesErrors(first, second)) {
        // The exact errors differ from zeros by themselves.
        const Texture exact = TB_TRY(
            differenceArray(first, second, device, progress, ComparisonBasis::Stored, errors.measure, view.channels));
        const Texture zeros{TB_TRY(device.create(exact.descriptor())), exact.tags};
        ViewSettings ofMap = view;
        ofMap.channels = ViewSettings().channels;
        return findErrorRange(exact, zeros, {errors.measure == Signed ? Signed : Absolute, ComparisonBasis::Stored},
                              ofMap, device, progress);
    }
    PixelWork work(device, progress);
    const ArrayPair pair(first, second, work, errors.basis);
    texel::ChannelErrors found;
    const auto addSlab = [&](const Region& slab) -> Result<void> {
        found.merge(TB_TRY(pair.errors(slab, 1, errors.measure == Relative)).over(view.channels));
        return {};
    };
    TB_TRY(pair.forEachSlab(pair.parts(), addSlab));
    const auto measured = [&](double error) {
        return std::clamp<double>(errors.measure == Squared ? error * error : error, FLT_MIN, FLT_MAX);
    };
    const double largest = found.largestFinite() > 0 ? measured(found.largestFinite()) : 1;
    ValueRange range{errors.measure == Signed ? -largest : 0, largest};
    if (view.percentiles && found.largestFinite() > 0) {
        const texel::Difference kernel{.givesError = true, .measure = errors.measure, .channels = view.channels};
        const ValueRange ranked = TB_TRY(findPercentiles(range, *view.percentiles, binsOfErrors(pair, kernel)));
        const double reach = std::max(std::abs(ranked.black), std::abs(ranked.white));
        // Where nearly all errors are equal, the others are what there is to see.
        if (ranked.white - ranked.black > 1e-4 * reach && reach >= FLT_MIN)
            range = errors.measure == Signed ? ValueRange{-reach, reach} : ranked;
    }
    // From one to six decades.
    if (view.scale == Scale::Log && errors.measure != Signed && range.black <= 0)
        range.black = std::clamp(measured(found.least()), range.white * 1e-6, range.white / 10);
    return range;
}

Result<ViewSettings> openingView(const Texture& texture, Device& device, Progress& progress)
{
    return openingView(texture, wholeLevel(texture.descriptor()), device, progress);
}

Result<ViewSettings> openingView(const Texture& texture, const Region& measured, Device& device, Progress& progress)
{
    ViewSettings view = withSpacing(texture.descriptor(), texture.tags, defaultView(texture.descriptor()));
    const Format plain = texture.array->format().decoded();
    const bool isPicture = hasCurve(texture.array->format(), texture.tags);
    // A fourth channel that is no coverage would hide the other three.
    if (plain.channels() == 4 && texture.tags.alpha == Alpha::None && !viewModeRow(view.mode).isPlot)
        view.channels = 7;
    if (isPicture && texel::isNormalized(plain.encoding()))
        return view;
    const Statistics statistics = TB_TRY(computeStatistics(texture, measured, false, device, progress));
    const bool isBlank = !spreadOut(statistics.range, plain);
    const bool isColor =
        plain.channels() == 4 && !texel::isInteger(plain.encoding()) && (isBlank || looksLikeColor(statistics));
    view.autoRange =
        !isColor && !(isPicture && statistics.range.value_or(ValueRange{}).white > typeRange(plain).white / 4);
    if (view.autoRange)
        view.range = TB_TRY(rangeOf(statistics, binsOf(texture, measured, device, progress), texture, view));
    // So would one whose values do not look like coverage.
    if (plain.channels() == 4 && !isBlank && !viewModeRow(view.mode).isPlot) {
        const ChannelStatistics& alpha = statistics.channels[3];
        if (!(alpha.lowest >= 0 && alpha.highest >= typeRange(plain).white / 4 &&
              alpha.highest <= typeRange(plain).white * 1.01))
            view.channels = 7;
    }
    return view;
}

} // namespace tb
