#include "edits/FileEdits.h"

#include "edits/Clipboard.h"
#include "edits/EditList.h"
#include "edits/IncomingLayers.h"
#include "edits/Layers.h"
#include "edits/Rebuilding.h"
#include "import/Import.h"
#include "import/InputSet.h"
#include "model/Validation.h"

namespace tb {
namespace {

struct PasteFileEdit {
    std::string path;
    TexelPlace at{};
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "paste", .title = "Paste", .help = "Pastes a file, converted to the array's format and tags."};

    EditParameters parameters()
    {
        return {textParameter("FILE", {}, path), parameter("at=X,Y", at, parseTexelPlace, texelPlaceText),
                partParameter(part)};
    }

    Result<void> apply(Change& change) const
    {
        const EditTarget corner = TB_TRY(findTexel(change.descriptor(), part, at));
        const ImportRequest request{.inputs = {path}, .keepValues = change.keepsValues()};
        const ImportPlan plan = TB_TRY(planImport(request, change.device().limits()));
        const LoadedArray loaded = TB_TRY(runImport(plan, change.device(), change.progress()));
        change.notes() = loaded.notes;
        return pasteInto(change, loaded.texture, corner);
    }
};

Result<void> insertIncoming(Change& change, const IncomingLayers& incoming, const InputSlot& slot, Insertion insertion)
{
    const size_t at = insertion.at.value_or(layerCount(slot.array));
    const size_t images = incoming.images.size.depth;
    return changeNewArray(change, [&](Change& rebuilt) -> Result<void> {
        TB_TRY(insertZeroLayers(rebuilt, at, images / slot.imagesPerLayer()));
        const Region added = wholeImages(rebuilt.descriptor(), 0, at * slot.imagesPerLayer(), images);
        return writeIncoming(rebuilt, incoming, {{added}});
    });
}

Result<void> loadLayers(Change& change, const LayerSource& source, const InputReading& reading, const LayerPlace& place)
{
    Device& device = change.device();
    const InputSlot slot = TB_TRY(slotOfPlace(change.descriptor(), place));
    const InputPlan plan = TB_TRY(planInput(source, slot, reading, device.limits()));
    TB_TRY(checkLoading(plan, slot, reading, place, device.limits()));
    const IncomingLayers incoming =
        TB_TRY(readIncoming(source, plan, slot, reading, change.keepsValues(), device, change.progress()));
    if (const auto* insertion = std::get_if<Insertion>(&place))
        return insertIncoming(change, incoming, slot, *insertion);
    return writeIncoming(change, incoming, TB_TRY(findTarget(slot.array, std::get<EditPart>(place))));
}

struct PasteLayersEdit {
    Snapshot clip;
    InputReading reading;
    LayerPlace place;

    std::string name() const { return std::holds_alternative<EditPart>(place) ? "Paste" : "Insert Copy"; }
    Result<void> apply(Change& change) const { return loadLayers(change, clip, reading, place); }
};

EditParameters parametersOfInput(EditInput& input)
{
    const auto parsePath = [](std::string_view text) { return Result<Path>(Path(text)); };
    InputReading& reading = input.reading;
    return {listParameter("INPUT ...", input.paths, parsePath, [](const Path& path) { return path.string(); }),
            optionalParameter("from=N", reading.from),
            switchParameter("scale=yes", {}, reading.scales),
            parameter("layout=LAYOUT", reading.layout, parseLayout, layoutName),
            parameter("grid=COLUMNSxROWS", reading.grid, parseSliceGrid, gridText),
            realParameter("yaw=DEGREES", {}, reading.yawDegrees),
            switchParameter("mirror=yes", {}, reading.mirror)};
}

const EditInput* inputOfEdit(const Edit& edit)
{
    if (const auto* load = edit.as<LoadEdit>())
        return &load->input;
    if (const auto* insert = edit.as<InsertEdit>())
        return &insert->input;
    const auto* append = edit.as<AppendEdit>();
    return append != nullptr ? &append->input : nullptr;
}

} // namespace

EditParameters LoadEdit::parameters()
{
    EditParameters all = parametersOfInput(input);
    all.push_back(partParameter(part));
    return all;
}

Result<void> LoadEdit::apply(Change& change) const
{
    return loadLayers(change, input.paths, input.reading, part);
}

EditParameters InsertEdit::parameters()
{
    EditParameters all = parametersOfInput(input);
    all.insert(all.begin(), countParameter("AT", "Position", at));
    return all;
}

Result<void> InsertEdit::apply(Change& change) const
{
    return loadLayers(change, input.paths, input.reading, Insertion{at});
}

EditParameters AppendEdit::parameters()
{
    return parametersOfInput(input);
}

Result<void> AppendEdit::apply(Change& change) const
{
    return loadLayers(change, input.paths, input.reading, Insertion{});
}

Edit loadingEdit(const LayerSource& source, const InputReading& reading, const LayerPlace& place,
                 std::optional<std::uint64_t> fingerprint)
{
    if (const auto* clip = std::get_if<Snapshot>(&source))
        return PasteLayersEdit{*clip, reading, place};
    const EditInput input{std::get<std::vector<Path>>(source), reading, fingerprint};
    if (const auto* part = std::get_if<EditPart>(&place))
        return LoadEdit{input, *part};
    const std::optional<size_t> at = std::get<Insertion>(place).at;
    return at ? Edit(InsertEdit{input, *at}) : Edit(AppendEdit{input});
}

Result<InputSlot> slotOfPlace(const Descriptor& array, const LayerPlace& place)
{
    const auto* part = std::get_if<EditPart>(&place);
    return part != nullptr ? slotOfPart(array, *part) : slotOfNewLayers(array);
}

Result<Descriptor> checkLoading(const InputPlan& plan, const InputSlot& slot, const InputReading& reading,
                                const LayerPlace& place, const Limits& limits)
{
    const size_t count = TB_TRY(checkInputFits(plan, slot, reading));
    const auto* insertion = std::get_if<Insertion>(&place);
    if (insertion == nullptr && count > 1)
        return fail(ErrorKind::BadArgument, "The input has {}, and one is replaced. Pick one with from=N.",
                    counted(count, slot.takesCubes ? "cube" : "image"));
    if (insertion == nullptr)
        return slot.array;
    const Descriptor grown =
        TB_TRY(withInsertedLayers(slot.array, insertion->at.value_or(layerCount(slot.array)), count));
    TB_TRY(checkCreatable(grown, limits));
    return grown;
}

Result<void> checkInputsUnchanged(const Edit& edit)
{
    const EditInput* input = inputOfEdit(edit);
    if (input == nullptr || !input->fingerprint || input->fingerprint == fingerprintOf(ImportRequest{input->paths}))
        return {};
    return fail(ErrorKind::BadArgument, "{} has changed since the step {} read it.",
                input->paths.size() == 1 ? input->paths.front().string() : "One of " + fileNames(input->paths),
                edit.name());
}

std::vector<EditKind> fileEdits()
{
    return {kindOf<PasteFileEdit>(), kindOf<LoadEdit>(), kindOf<InsertEdit>(), kindOf<AppendEdit>()};
}

} // namespace tb
