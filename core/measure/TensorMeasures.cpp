#include "measure/TensorMeasures.h"

#include "document/Texture.h"
#include "pixels/PixelWork.h"

namespace tb {
namespace {

using LabelCounts = std::vector<std::pair<std::string, size_t>>;

LabelCounts labelsAsText(const std::map<Number, size_t>& counts, ElementType type)
{
    LabelCounts labels;
    labels.reserve(counts.size());
    for (const auto& [label, count] : counts)
        labels.emplace_back(numberText(type, label), count);
    return labels;
}

} // namespace

ChannelStatistics statisticsOf(const Moments& moments, ElementType type)
{
    if (moments.finite == 0)
        return {NAN, NAN, NAN, NAN, moments.nans, moments.infinities};
    return {static_cast<double>(moments.lowest),
            static_cast<double>(moments.highest),
            static_cast<double>(moments.mean),
            moments.deviation(),
            moments.nans,
            moments.infinities,
            {},
            {numberText(type, moments.lowest), numberText(type, moments.highest)}};
}

Result<Statistics> computeStatistics(const MeasuredValues& values, bool withHistogram, Progress& progress)
{
    progress.beginStage("Measuring");
    Statistics statistics;
    Moments all;
    const std::vector<Moments> channels = TB_TRY(measureMoments(values, progress));
    for (const Moments& moments : channels) {
        all.merge(moments);
        statistics.channels.push_back(statisticsOf(moments, values.tensor.info().type));
    }
    if (all.finite == 0)
        return statistics;
    statistics.range = {static_cast<double>(all.lowest), static_cast<double>(all.highest)};
    if (!withHistogram)
        return statistics;
    const Number span = all.highest > all.lowest ? all.highest - all.lowest : 1;
    auto counts = TB_TRY(
        countInBins(values, {statistics.range->black, static_cast<double>(texel::kHistogramBins / span)}, progress));
    for (size_t c = 0; c < counts.size(); ++c)
        statistics.channels[c].histogram = std::move(counts[c]);
    return statistics;
}

Result<LabelCounts> countLabels(const MeasuredValues& values, Progress& progress)
{
    return labelsAsText(TB_TRY(countLabels(values.tensor, progress)), values.tensor.info().type);
}

Result<LabelCounts> countLabels(const Texture& texture, const Region& region, Device& device, Progress& progress)
{
    const Format plain = texture.array->format().decoded();
    if (plain.encoding() == Encoding::Unorm1010102)
        return LabelCounts();
    const ElementType type = elementTypeOf(plain);
    const size_t texelBytes = plain.plane(0).bytes;
    PixelWork work(device, progress);
    std::map<Number, size_t> counts;
    for (const Slab& slab : splitIntoSlabs(plain, region, 64 * kMiB)) {
        const PixelWork::OwnedRegion texels = TB_TRY(work.plain({texture.array.get(), slab.region}, texture.tags));
        HostBuffer bytes = TB_TRY(HostBuffer::allocate(slab.bytes));
        TB_TRY(device.readBack(texels.part, bytes.bytes(), {.logged = false}));
        const Tensor firsts = stridedTensor({type, {slab.bytes / texelBytes}},
                                            {{ElementType::U8, {slab.bytes}}, std::move(bytes)}, 0, {texelBytes});
        counts = TB_TRY(countLabels(firsts, progress, std::move(counts)));
    }
    return labelsAsText(counts, type);
}

Result<Statistics> measureExactly(const Texture& texture, const std::optional<Region>& region, Device& device,
                                  Progress& progress)
{
    std::optional<MeasuredValues> values;
    if (texture.tensor && !region)
        values = valuesOf(*texture.tensor);
    else if (texture.tensor && isWide(texture.tensor->tensor.info().type))
        values = valuesOf(TB_TRY(takeOut(*texture.tensor, *region)));
    const Region texels = region.value_or(wholeLevel(texture.descriptor()));
    Statistics statistics = TB_TRY(values ? computeStatistics(*values, true, progress)
                                          : computeStatistics(texture, texels, true, device, progress));
    if (texture.tags.content != Content::Labels)
        return statistics;
    Result<LabelCounts> labels =
        values ? countLabels(*values, progress) : countLabels(texture, texels, device, progress);
    // Too many to count are no reason to withhold the rest.
    if (labels || labels.error().kind != ErrorKind::BadArgument)
        statistics.labels = TB_TRY(std::move(labels));
    return statistics;
}

} // namespace tb
