#include "export/TensorExport.h"

#include "export/ExportDestinations.h"
#include "io/TensorDecoder.h"
#include "model/Profile.h"
#include "model/Validation.h"
#include "tensor/TensorViews.h"

#include <algorithm>
#include <set>

namespace tb {
namespace {

bool isCopied(const ExportPlan& plan, const EntryInfo& entry)
{
    return !entry.member.empty() && plan.tags.source.kind == plan.encoder->name;
}

/// Empty where nothing is left out.
std::string skippedText(const ExportPlan& plan, std::vector<EntryInfo> entries)
{
    std::erase_if(entries, std::bind_front(isCopied, std::cref(plan)));
    const std::string names = skippedNames(entries);
    return names.empty() ? "" : fmt::format("The source also has {}, which the saved file would lack.", names);
}

/// The source's entries as they are now, with the saved one in its own place.
Result<TensorFile> withOtherEntries(const ExportPlan& plan, const TensorEntry& saved, Notes& notes)
{
    std::optional<TensorFile> source = TB_TRY(listTensors(plan.tags.source.path));
    if (!source)
        return fail(ErrorKind::UnreadableFile, "{} no longer has the other entries.", plan.tags.source.path);
    const auto own =
        std::ranges::find(source->entries, saved.info.name, [](const TensorEntry& entry) { return entry.info.name; });
    if (own != source->entries.end())
        *own = saved;
    else
        source->entries.push_back(saved);
    if (const std::optional<Loss> loss = TB_TRY(lossOfSkipped(plan, source->list())))
        notes.emplace_back(loss->text);
    return std::move(*source);
}

Result<void> suitEncoder(const ExportPlan& plan, TensorFile& tensors)
{
    std::erase_if(tensors.entries,
                  [&](const TensorEntry& entry) { return !entry.info.skipped.empty() && !isCopied(plan, entry.info); });
    for (TensorEntry& entry : tensors.entries) {
        const ElementType type = TB_TRY(plan.encoder->tensors.storedType(entry.info.tensor.type));
        entry.info.tensor.type = type;
        entry.tags = plan.tags;
        entry.open = [type, open = entry.open](Progress& progress) {
            return open(progress).map([&](const Tensor& tensor) { return converted(tensor, type); });
        };
    }
    if (tensors.kind != plan.encoder->name)
        tensors.metadata = plan.tags.source.metadata ? *plan.tags.source.metadata : std::vector<MetadataEntry>();
    return {};
}

} // namespace

Result<std::optional<Loss>> lossOfSkipped(const ExportPlan& plan, const std::vector<EntryInfo>& entries)
{
    const std::string skipped = skippedText(plan, entries);
    if (skipped.empty() || !plan.tensor || !plan.tensor->carriesEntries)
        return std::nullopt;
    if (plan.replacesSource)
        return fail(ErrorKind::UnsupportedFile, Remedy{Setting::OutputPath}, "{} So it is not replaced.", skipped);
    return Loss{Loss::Kind::Metadata, skipped};
}

bool savesAsTensor(const SliceInfo& slice, const Tags& tags, const ExportRequest& request)
{
    const Result<const Encoder*> encoder = encoderFor(request.path);
    const ArrayPart& part = request.part;
    if (!encoder || (*encoder)->tensors.encode == nullptr || part.level > 0U || part.layer || part.face ||
        request.layout || request.grid || request.series || request.normalize)
        return false;
    // As an array, a picture keeps what its values mean.
    const SliceInfo saved = request.takesSlice ? standingAlone(slice) : slice;
    return (*encoder)->keeps.rowsAsStored || tags.source.kind == (*encoder)->name || !saved.isSameAsArray() ||
           !checkCreatable(saved.descriptor(), h100Profile()) || isComplex(saved.tensor.type);
}

Result<bool> savesTensors(const TensorInput& input, const ImportRequest& request, const ExportRequest& output)
{
    if (input.hasSeveral()) {
        const Result<const Encoder*> encoder = encoderFor(output.path);
        // As an array, the input is then refused with the names of its entries.
        return encoder && (*encoder)->tensors.holdsEntries && savesAsTensor({}, {}, output);
    }
    if (const Result<const Encoder*> encoder = encoderFor(output.path);
        encoder && (*encoder)->keeps.rowsAsStored && input.file.entries[input.chosen.front()].info.tensor.count() == 0)
        return savesAsTensor({}, {}, output);
    Notes ignored;
    const ChosenSlice chosen = TB_TRY(describeEntry(input, input.chosen.front(), request, ignored));
    return savesAsTensor(chosen.slice, chosen.tags, output);
}

Result<ExportPlan> planSave(const Descriptor& descriptor, const Tags& tags, const std::optional<SliceInfo>& slice,
                            const ExportRequest& request, const std::optional<ValueSpan>& span)
{
    if (!slice)
        return planExport(descriptor, tags, request, span);
    const bool asTensor = savesAsTensor(*slice, tags, request);
    const bool takesSlice = !slice->isWhole() && (request.takesSlice || !asTensor);
    Tags own = tags;
    if (takesSlice) {
        own.source.omitted.push_back(restOfTensor());
        own.source.gridChanged = true;
    }
    ExportRequest asked = request;
    asked.carriesEntries = request.carriesEntries && !takesSlice;
    ExportPlan plan = TB_TRY(
        asTensor ? planTensorExport({{slice->entry, (takesSlice ? standingAlone(*slice) : *slice).tensor}}, own, asked)
                 : planExport(descriptor, own, request, span));
    if (plan.tensor)
        plan.tensor->takesSlice = takesSlice;
    if (takesSlice)
        plan.losses.insert(plan.losses.begin(),
                           {Loss::Kind::Texels, fmt::format("Only the slice {} is written.", slice->text())});
    if (!asTensor && isWide(slice->tensor.type) && (isFloating(slice->tensor.type) || slice->slicing.asFloats))
        plan.losses.push_back({Loss::Kind::Texels, "The 64-bit values are rounded to 32-bit floats."});
    return plan;
}

Result<ExportPlan> planTensorExport(const std::vector<EntryInfo>& entries, const Tags& tags,
                                    const ExportRequest& request)
{
    const Descriptor standIn = imageDescriptor(1, 1, {Encoding::U8, tags.isColor() ? 4 : 1});
    const Encoder& encoder = *TB_TRY(encoderFor(request.path));
    ExportPlan plan{&encoder, {{request.path, standIn}}};
    std::error_code ignored;
    plan.replace = request.replace;
    plan.replacesSource = std::filesystem::equivalent(request.path, tags.source.path, ignored);
    plan.tags = tags;
    if (tags.source.kind != encoder.name)
        plan.tags.source.metadata = nullptr;
    const bool hasOthers = std::ranges::count(tags.source.omitted, Omission::Kind::Entries, &Omission::kind) > 0;
    plan.tensor = {.carriesEntries =
                       hasOthers && encoder.tensors.holdsEntries && (request.carriesEntries || plan.replacesSource)};

    std::set<ElementType> widened;
    for (const EntryInfo& entry : entries) {
        const ElementType type = entry.tensor.type;
        const ElementType stored =
            TB_TRY(attempting(fmt::format("write {}", request.path.string()), encoder.tensors.storedType(type)));
        if (stored != type && widened.insert(type).second)
            plan.notes.push_back(fmt::format("{} has no {}, so those values are widened to {}.", encoder.name,
                                             typeName(type), typeName(stored)));
    }
    plan.tensor->keepsType = widened.empty();
    plan.losses = findLosses(standIn, tags, plan);
    if (const std::string skipped = skippedText(plan, entries); !skipped.empty())
        plan.losses.push_back(
            {Loss::Kind::Metadata, skipped, plan.replacesSource ? Remedy{Setting::OutputPath} : Remedy()});
    return plan;
}

Result<Notes> runTensorExport(const ExportPlan& plan, TensorFile tensors, Progress& progress)
{
    progress.beginStage("Saving");
    Notes notes;
    if (plan.tensor->carriesEntries)
        tensors = TB_TRY(withOtherEntries(plan, tensors.entries.front(), notes));
    TB_TRY(suitEncoder(plan, tensors));
    OutputSet files = TB_TRY(beginSave(plan, notes));
    TB_TRY(files.add(plan.files.front().path,
                     [&](OutputFile& file) { return plan.encoder->tensors.encode(file, tensors, progress); }));
    TB_TRY(files.commit());
    return notes;
}

Result<ExportPlan> planEntriesExport(const TensorFile& entries, const Path& source, const ExportRequest& request)
{
    Tags tags;
    tags.source = {entries.kind, source};
    if (!entries.metadata.empty())
        tags.source.metadata = std::make_shared<const std::vector<MetadataEntry>>(entries.metadata);
    return planTensorExport(entries.list(), tags, request);
}

} // namespace tb
