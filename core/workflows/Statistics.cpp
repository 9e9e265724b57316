#include "workflows/Statistics.h"

#include "base/Checked.h"
#include "workflows/PixelWork.h"

namespace tb {
namespace {

Result<texel::Survey> surveyInSlabs(const Texture& texture, const Region& region, texel::Binning binning,
                                    PixelWork& work)
{
    Device& device = work.device();
    const Format plain = texture.array->format().decoded();
    // Small on the CPU device, so that frames get their turn between slabs.
    const std::vector<Slab> slabs = splitIntoSlabs(plain, region, device.info().emulated ? 8 * kMiB : kGiB);
    texel::Survey total;
    for (size_t index = 0; index < slabs.size(); ++index) {
        TB_TRY(work.progress().advance(static_cast<double>(index), static_cast<double>(slabs.size())));
        ArrayRegion part{texture.array.get(), slabs[index].region};
        ArrayPtr decoded;
        if (!part.array->format().isPlain()) {
            decoded = TB_TRY(work.temporary(plain, part.region.size));
            TB_TRY(work.transform(part, wholeLevel(*decoded), {texture.tags}));
            part = wholeLevel(*decoded);
        }
        total.merge(TB_TRY(device.survey(part, binning)));
    }
    return total;
}

} // namespace

Result<Statistics> computeStatistics(const Texture& texture, const Region& region, bool withHistogram, Device& device,
                                     Progress& progress)
{
    progress.beginStage("Measuring");
    PixelWork work(device, progress);
    const Format plain = texture.array->format().decoded();
    texel::Survey survey = TB_TRY(surveyInSlabs(texture, region, {}, work));

    Statistics statistics;
    texel::ChannelSums colors;
    for (int c = 0; c < texture.tags.colorChannels(plain); ++c)
        colors.merge(survey.sums[c]);
    if (colors.lowest <= colors.highest)
        statistics.range = {colors.lowest, colors.highest};
    if (withHistogram && statistics.range) {
        const double span = colors.highest > colors.lowest ? colors.highest - colors.lowest : 1;
        survey = TB_TRY(surveyInSlabs(texture, region, {colors.lowest, texel::kHistogramBins / span}, work));
    }
    for (int c = 0; c < plain.channels(); ++c) {
        const texel::ChannelSums& sums = survey.sums[c];
        const size_t finite = region.size.width * region.size.height * region.size.depth - sums.nans - sums.infinities;
        const auto ifAny = [finite](double value) {
            return finite > 0 ? value : std::numeric_limits<double>::quiet_NaN();
        };
        statistics.channels.push_back({ifAny(sums.lowest),
                                       ifAny(sums.highest),
                                       ifAny(sums.sum / static_cast<double>(std::max<size_t>(finite, 1))),
                                       sums.nans,
                                       sums.infinities,
                                       {}});
        if (withHistogram && c < texture.tags.colorChannels(plain))
            statistics.channels.back().histogram.assign(std::begin(survey.counts[c]), std::end(survey.counts[c]));
    }
    return statistics;
}

Result<std::optional<ValueRange>> findAutoRange(const Texture& texture, Device& device, Progress& progress)
{
    const std::optional<ValueRange> range =
        TB_TRY(computeStatistics(texture, wholeLevel(texture.descriptor()), false, device, progress)).range;
    if (!range || range->black < range->white)
        return range;
    // One value throughout is shown as middle gray, unless it is a new array's zero.
    const double value = range->black;
    return value == 0 ? std::nullopt : std::optional(ValueRange{value - std::abs(value), value + std::abs(value)});
}

} // namespace tb
