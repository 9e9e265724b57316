#include "app/cli/TensorOptions.h"

#include "app/cli/ArrayOptions.h"
#include "base/NumberText.h"

#include "export/TensorExport.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"

namespace tb::cli {
namespace {

Result<Index> parseIndex(std::string_view text)
{
    Index index;
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, kMostAxes));
    index.reserve(words.size());
    for (const std::string& word : words)
        index.push_back(TB_TRY(parseCount(word)));
    return index;
}

Result<ComplexPart> parseComplexPart(std::string_view text)
{
    return parseChoice(text, std::span(kComplexPartNames).subspan(1)).map([](size_t index) {
        return static_cast<ComplexPart>(index + 1);
    });
}

} // namespace

Options tensorOptions()
{
    return {
        {"--entry", "NAME", "One tensor of a file that holds several, or one layer of an EXR file"},
        {"--exr-layer", "NAME", "The same as --entry; main is the layer without a name"},
        {"--axes", "AXES", "The role of each axis of a tensor: hwc, chw, dhw, nchw, inhw, ...; i is stepped through"},
        {"--index", "I[,I...]", "One slice of a tensor: a place along each axis i"},
        {"--pick-channels", "LIST", "These channels of a tensor or an EXR file, by name or number"},
        {"--part", "PART", "Of complex values: real, imag, abs or phase"}};
}

Result<void> readTensorOptions(const Arguments& arguments, ReadOptions& reading)
{
    reading.entry = arguments.text("--entry", arguments.text("--exr-layer"));
    reading.slice.axes = arguments.text("--axes");
    if (arguments.has("--pick-channels"))
        reading.slice.channels = split(arguments.text("--pick-channels"), ",;");
    TB_TRY(arguments.read("--index", reading.slice.index, parseIndex));
    return arguments.read("--part", reading.slice.part, parseComplexPart);
}

ImportRequest withOneSlice(ImportRequest request)
{
    request.keepsTensor = true;
    request.reading.takesFirstSlice = true;
    return request;
}

Result<void> checkSliceIsUncut(const ImportPlan& plan)
{
    for (size_t axis = 0; plan.tensor && axis < plan.tensor->tensor.shape.size(); ++axis) {
        const Slicing& slicing = plan.tensor->slicing;
        const size_t length = plan.tensor->tensor.shape[axis];
        if (slicing.axes[axis] != role::kSlider && slicing.axes[axis] != role::kChannel && slicing.count[axis] < length)
            return fail(ErrorKind::IllegalDescriptor,
                        "Axis {} has {} elements, and an array may have {} there. Take a part with --crop or --slices.",
                        axis, length, slicing.count[axis]);
    }
    return {};
}

Json jsonExact(Number value)
{
    if (value != std::floor(value) || std::abs(value) <= 0x1p53 || value < -0x1p63 || value >= 0x1p64)
        return jsonNumber(static_cast<double>(value));
    return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
}

Json entryJson(const EntryInfo& entry)
{
    Json json{{"name", entry.name}, {"type", typeName(entry.tensor.type)}};
    json["shape"] = entry.tensor.shape;
    if (!entry.tensor.channelNames.empty())
        json["channel_names"] = entry.tensor.channelNames;
    return json;
}

void reportTensor(Report& report, const SliceInfo& slice)
{
    const TensorInfo& info = slice.tensor;
    Json& json = report.json()["tensor"] = entryJson({slice.entry, info});
    json.erase("name");
    json["axes"] = slice.slicing.axes;
    if (!info.axisNames.empty())
        json["axis_names"] = info.axisNames;
    if (!slice.entry.empty())
        report.line("{:<12} {}", "entry", printable(slice.entry));
    report.line("{:<12} {}{}{}{}", "tensor", summary(info), info.shape.empty() ? "" : " as ", slice.slicing.axes,
                info.axisNames.empty() ? "" : ", named " + printable(join(info.axisNames, ", ")));
}

void reportEntries(Report& report, const std::vector<EntryInfo>& entries, bool withTable)
{
    constexpr size_t kWidest = 60;
    size_t width = 0;
    for (const EntryInfo& entry : entries)
        width = std::max(width, std::min(entry.name.size(), kWidest));
    report.json()["entries"] = Json::array();
    for (const EntryInfo& entry : entries) {
        if (entry.skipped.empty())
            report.json()["entries"].push_back(entryJson(entry));
        else
            report.json()["skipped"].push_back({{"name", entry.name}, {"what", entry.skipped}});
        if (withTable && entries.size() > 1)
            report.line("{:<{}}  {}", printable(entry.name), width,
                        entry.skipped.empty() ? summary(entry.tensor) : "skipped: " + printable(entry.skipped));
    }
}

void noteSkipped(Report& report, const TensorInput& input, std::string_view whose)
{
    if (const std::string names = skippedNames(input.file.list()); !names.empty())
        report.notes({fmt::format("{} also has {}, which {} left out.", whose, names,
                                  input.file.entries.size() - input.file.tensors().size() == 1 ? "is" : "are")});
}

Result<TaggedSlice> openChosen(Invocation& invocation, const TensorInput& input, const ImportRequest& request)
{
    Notes notes;
    TaggedSlice opened = TB_TRY(openEntry(input, input.chosen.front(), request, notes, invocation.progress()));
    invocation.report().notes(notes);
    return opened;
}

Result<void> saveTensor(Invocation& invocation, const ExportRequest& output, const TaggedSlice& tensor)
{
    Report& report = invocation.report();
    const SliceInfo slice = tensor.slice.info();
    const Limits& limits = TB_TRY(invocation.hostDevice())->limits();
    const ExportPlan plan = TB_TRY(planTensorExport({{slice.entry, slice.tensor}}, tensor.tags, output));
    TB_TRY(settleSave(invocation, plan));
    report.notes(TB_TRY(runTensorExport(plan, fileOfSlice(tensor.slice), invocation.progress())));
    reportTensor(report, slice);
    const SliceInfo shown{slice.tensor, fittedSlicing(slice, limits, kOverflowedSize)};
    reportArray(report, withSurfaceWhereLegal(shown.descriptor(), limits), tensor.tags);
    reportWritten(invocation, plan);
    return {};
}

Result<void> saveEntries(Invocation& invocation, const ExportRequest& output, const TensorInput& input,
                         const TensorFile& entries)
{
    Report& report = invocation.report();
    TB_TRY(invocation.hostDevice());
    Tags tags;
    tags.source = {entries.kind, input.path};
    if (!entries.metadata.empty())
        tags.source.metadata = std::make_shared<const std::vector<MetadataEntry>>(entries.metadata);
    const ExportPlan plan = TB_TRY(planTensorExport(entries.list(), tags, output));
    TB_TRY(settleSave(invocation, plan));
    report.notes(TB_TRY(runTensorExport(plan, entries, invocation.progress())));
    for (const TensorEntry* entry : entries.tensors())
        report.json()["entries"].push_back(entryJson(entry->info));
    report.line("{:<12} {}", "entries", entries.tensors().size());
    reportWritten(invocation, plan);
    return {};
}

} // namespace tb::cli
