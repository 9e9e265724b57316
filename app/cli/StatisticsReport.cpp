#include "app/cli/StatisticsReport.h"

#include "app/cli/ArrayOptions.h"
#include "app/cli/TensorOptions.h"
#include "measure/TensorMeasures.h"

namespace tb::cli {
namespace {

Json channelsJson(const Statistics& statistics)
{
    Json channels = Json::array();
    for (const ChannelStatistics& s : statistics.channels) {
        const auto end = [&](size_t index, double rounded) {
            return std::abs(rounded) < 0x1p53 || s.exactEnds[index].find_first_of(".e") != std::string::npos
                       ? jsonNumber(rounded)
                       : jsonExact(parseNumber(s.exactEnds[index]).value_or(rounded));
        };
        channels.push_back({{"min", end(0, s.lowest)},
                            {"max", end(1, s.highest)},
                            {"mean", jsonNumber(s.mean)},
                            {"stddev", jsonNumber(s.deviation)},
                            {"nan", s.nans},
                            {"inf", s.infinities}});
    }
    return channels;
}

/// The minimum for `which` 0, and the maximum for 1. A whole number keeps all its digits.
std::string endText(const ChannelStatistics& s, size_t which)
{
    const double value = which == 0 ? s.lowest : s.highest;
    const bool isWhole = value == std::round(value);
    if (isWhole && std::abs(value) >= 1e10 && !s.exactEnds[which].empty())
        return s.exactEnds[which];
    return fmt::format("{:.{}g}", value, isWhole && std::abs(value) < 1e10 ? 10 : 8);
}

void reportHistogram(Report& report, const Statistics& statistics)
{
    const double low = statistics.range->black;
    const double high = statistics.range->white > low ? statistics.range->white : low + 1;
    Json& histogram = report.json()["histogram"] = {{"low", low}, {"high", high}, {"counts", Json::array()}};
    for (const ChannelStatistics& channel : statistics.channels) {
        if (!channel.histogram.empty())
            histogram["counts"].push_back(channel.histogram);
    }
    for (size_t bin = 0; bin < texel::kHistogramBins; ++bin) {
        std::string counts;
        for (const ChannelStatistics& channel : statistics.channels)
            counts += channel.histogram.empty() ? "" : fmt::format(" {:>12}", channel.histogram[bin]);
        report.line("from {:<14.8g}{}", std::lerp(low, high, static_cast<double>(bin) / texel::kHistogramBins), counts);
    }
}

Result<std::optional<Index>> findFirstNan(const Tensor& tensor, size_t nans, Progress& progress)
{
    if (nans == 0)
        return std::nullopt;
    const std::optional<size_t> position = TB_TRY(
        findElement(tensor, 0, tensor.info().count(), false, [](double value) { return std::isnan(value); }, progress));
    return position ? std::optional(tensor.info().indexOf(*position)) : std::nullopt;
}

Result<void> measureEntries(Invocation& invocation, const TensorInput& input)
{
    Report& report = invocation.report();
    Progress& progress = invocation.progress();
    noteSkipped(report, input);
    Statistics table;
    std::vector<std::string> names;
    names.reserve(input.chosen.size() + 1);
    Moments all;
    ElementType type = ElementType::I64;
    for (const size_t index : input.chosen) {
        const TensorEntry& entry = input.file.entries[index];
        const Tensor tensor = TB_TRY(attempting(fmt::format("read {}", input.path.string()), entry.open(progress)));
        const Tensor values = isComplex(tensor.info().type) ? asPairs(tensor) : tensor;
        const Moments moments = TB_TRY(measureMoments({values}, progress)).front();
        const Statistics statistics{{statisticsOf(moments, values.info().type)}};
        reportEntryStatistics(report, entry.info, statistics, TB_TRY(findFirstNan(tensor, moments.nans, progress)));
        names.push_back(entry.info.name);
        table.channels.push_back(statistics.channels.front());
        all.merge(moments);
        type = isFloating(tensor.info().type) ? ElementType::F64 : type;
    }
    const Statistics total{{statisticsOf(all, type)}};
    report.json()["channels"] = channelsJson(total);
    names.emplace_back("all");
    table.channels.push_back(total.channels.front());
    printStatistics(report, table, names);
    return {};
}

/// The part's layer and face, and --rect, within every slice.
Result<TensorSlice> withinPart(TensorSlice slice, const ArrayPart& part, const Arguments& arguments)
{
    const Descriptor descriptor = slice.info().descriptor();
    Region region = TB_TRY(pickImages(descriptor, part)).region;
    TB_TRY(arguments.read("--rect", region, std::bind_front(withRectangle, descriptor, region)));
    if (region == wholeLevel(descriptor))
        return slice;
    if (const std::optional<size_t> axis = slice.slicing.axisOf(role::kChannel))
        slice.slicing.takeFirstChannels(slice.tensor.info().shape[*axis]);
    return takeOut(slice, region, true);
}

} // namespace

void printStatistics(Report& report, const Statistics& statistics, const std::vector<std::string>& names)
{
    constexpr size_t kWidestName = 60;
    const size_t width = std::min(std::ranges::max(names, {}, &std::string::size).size(), kWidestName);
    size_t endWidth = 14;
    for (const ChannelStatistics& s : statistics.channels)
        endWidth = std::max({endWidth, endText(s, 0).size(), endText(s, 1).size()});
    report.line("{:<{}} {:>{}} {:>{}} {:>14} {:>14} {:>10} {:>10}", "", width, "min", endWidth, "max", endWidth, "mean",
                "deviation", "NaN", "infinite");
    for (size_t c = 0; c < statistics.channels.size(); ++c) {
        const ChannelStatistics& s = statistics.channels[c];
        report.line("{:<{}} {:>{}} {:>{}} {:>14.8g} {:>14.8g} {:>10} {:>10}", printable(names[c]), width, endText(s, 0),
                    endWidth, endText(s, 1), endWidth, s.mean, s.deviation, s.nans, s.infinities);
    }
}

void reportStatistics(Report& report, const Statistics& statistics, const std::vector<std::string>& names)
{
    report.json()["channels"] = channelsJson(statistics);
    printStatistics(report, statistics, names);
    if (statistics.range && !statistics.channels.front().histogram.empty())
        reportHistogram(report, statistics);
    for (const auto& [label, count] : statistics.labels) {
        report.json()["labels"].push_back({{"label", jsonExact(parseNumber(label).value_or(NAN))}, {"count", count}});
        report.line("label {:<12} {:>12}", label, count);
    }
}

void reportEntryStatistics(Report& report, const EntryInfo& entry, const Statistics& statistics,
                           const std::optional<Index>& firstNan)
{
    Json& json = report.json()["entries"].push_back(entryJson(entry));
    json["channels"] = channelsJson(statistics);
    if (firstNan)
        json["first_nan"] = *firstNan;
}

Result<void> measureTensors(Invocation& invocation, const TensorInput& input, const ImportRequest& request,
                            const ArrayPart& part)
{
    const Arguments& arguments = invocation.arguments();
    TB_TRY(invocation.hostDevice());
    if (input.hasSeveral() &&
        (part.level > 0U || part.layer || part.face || arguments.has("--rect") || arguments.has("--histogram")))
        return attempting(fmt::format("read {}", input.path.string()), input.file.find({})).map([](const TensorEntry*) {
        });
    if (input.hasSeveral())
        return measureEntries(invocation, input);

    Report& report = invocation.report();
    Progress& progress = invocation.progress();
    const TaggedSlice whole = TB_TRY(openChosen(invocation, input, request));
    const TaggedSlice picked = TB_TRY(pickedPart(whole, request.reading.slice));
    const TensorSlice slice = TB_TRY(withinPart(picked.slice, part, arguments));
    const MeasuredValues values = valuesOf(slice);
    Statistics statistics = TB_TRY(computeStatistics(values, arguments.has("--histogram"), progress));
    if (whole.tags.content == Content::Labels)
        statistics.labels = TB_TRY(countLabels(values, progress));
    reportTensor(report, whole.slice.info());
    std::vector<std::string> names = channelTitles(slice.info(), values.channels());
    if (!request.reading.slice.channels.empty())
        names = request.reading.slice.channels;
    reportStatistics(report, statistics, names);
    size_t nans = 0;
    for (const ChannelStatistics& channel : statistics.channels)
        nans += channel.nans;
    const bool isAll = slice.tensor.info().shape == input.file.entries[input.chosen.front()].info.tensor.shape &&
                       request.reading.slice.channels.empty();
    if (const std::optional<Index> first = TB_TRY(findFirstNan(slice.tensor, isAll ? nans : 0, progress))) {
        report.json()["first_nan"] = *first;
        report.line("The first NaN is at {}.", indexText(*first));
    }
    return {};
}

} // namespace tb::cli
