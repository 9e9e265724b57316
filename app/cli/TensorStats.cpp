#include "app/cli/TensorStats.h"

#include "app/cli/ArrayOptions.h"
#include "app/cli/ArrayReport.h"
#include "app/cli/LoadAndSave.h"
#include "app/cli/StatisticsReport.h"
#include "measure/TensorMeasures.h"

namespace tb::cli {
namespace {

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
    std::string firstNan;
    ElementType type = ElementType::I64;
    for (const size_t index : input.chosen) {
        const TensorEntry& entry = input.file.entries[index];
        const Tensor tensor = TB_TRY(attempting(fmt::format("read {}", input.path.string()), entry.open(progress)));
        const Tensor values = isComplex(tensor.info().type) ? asPairs(tensor) : tensor;
        const Moments moments = TB_TRY(measureMoments({values}, progress)).front();
        const Statistics statistics{{statisticsOf(moments, values.info().type)}};
        const std::optional<Index> nan = TB_TRY(findFirstNan(tensor, moments.nans, progress));
        reportEntryStatistics(report, entry.info, statistics, nan);
        if (nan && firstNan.empty())
            firstNan = fmt::format("The first NaN is in {}, at {}.", printable(entry.info.name), indexText(*nan));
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
    if (!firstNan.empty())
        report.line("{}", firstNan);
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
    const bool isAll = slice.tensor.info().shape == input.file.entries[input.chosen.front()].info.tensor.shape &&
                       request.reading.slice.channels.empty();
    return isAll ? reportFirstNan(invocation, slice.tensor, statistics) : Result<void>();
}

Result<void> reportFirstNan(Invocation& invocation, const Tensor& tensor, const Statistics& statistics)
{
    size_t nans = 0;
    for (const ChannelStatistics& channel : statistics.channels)
        nans += channel.nans;
    Report& report = invocation.report();
    if (const std::optional<Index> first = TB_TRY(findFirstNan(tensor, nans, invocation.progress()))) {
        report.json()["first_nan"] = *first;
        report.line("The first NaN is at {}.", indexText(*first));
    }
    return {};
}

} // namespace tb::cli
