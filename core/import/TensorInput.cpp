#include "import/TensorInput.h"

#include "import/ImportMeaning.h"
#include "io/TensorDecoder.h"
#include "model/Geometry.h"

namespace tb {
namespace {

/// Crops and thins the axes that have the roles of x, y, and z or the layers.
Result<TaggedSlice> selected(TaggedSlice whole, const Selection& selection)
{
    TensorSlice& slice = whole.slice;
    const Extent size = slice.info().descriptor().size();
    const std::optional<size_t> deep = slice.slicing.axisOf(slice.slicing.depthRole());
    const size_t depth = deep ? slice.slicing.count[*deep] : 1;
    const std::array<size_t, 3> step = TB_TRY(stepsOf(selection, depth));
    const Selection::Crop crop = selection.crop.value_or(Selection::Crop{0, 0, size.width, size.height});
    const Selection::Range range = selection.slices.value_or(Selection::Range{});
    TB_TRY(checkCrop(crop, size, "the slice"));
    TB_TRY(checkSliceRange(range, depth));

    TensorInfo info = slice.tensor.info();
    Index strides = info.strides();
    size_t offset = 0;
    const std::array axes{slice.slicing.axisOf(role::kX), slice.slicing.axisOf(role::kY), deep};
    const std::array firsts{crop.x, crop.y, range.first};
    const std::array lengths{crop.width, crop.height, std::min(range.end, depth) - range.first};
    for (size_t along = 0; along < axes.size(); ++along) {
        if (!axes[along])
            continue;
        const size_t axis = *axes[along];
        offset += firsts[along] * strides[axis];
        strides[axis] *= std::min(step[along], lengths[along]);
        info.shape[axis] = slice.slicing.count[axis] = divideRoundingUp(lengths[along], step[along]);
    }
    info.steps.clear();
    slice.tensor = stridedTensor(info, slice.tensor, offset, strides);
    whole.tags =
        coarsenedTags(croppedTags(whole.tags, crop.x, crop.y),
                      {static_cast<double>(step[0]), static_cast<double>(step[1]), static_cast<double>(step[2])});
    whole.tags.source.omitted.push_back({Omission::Kind::Unchosen, "the values that were not loaded"});
    return whole;
}

} // namespace

Result<std::optional<TensorInput>> listInputTensors(const ImportRequest& request)
{
    if (request.inputs.size() != 1 || asksForArray(request))
        return std::nullopt;
    const Path& path = request.inputs.front();
    std::optional<TensorFile> file = TB_TRY(listTensors(path, request.reading));
    if (!file)
        return std::nullopt;
    TensorInput input{path, std::move(*file)};
    const ReadOptions& reading = request.reading;
    std::vector<const TensorEntry*> entries = input.file.tensors();
    if (entries.size() < 2 || !reading.entry.empty() || !reading.slice.axes.empty() || reading.slice.picksPart() ||
        !request.selection.isAll())
        entries.assign(1, TB_TRY(attempting(fmt::format("read {}", path.string()), input.file.find(reading.entry))));
    input.chosen.reserve(entries.size());
    for (const TensorEntry* entry : entries)
        input.chosen.push_back(static_cast<size_t>(entry - input.file.entries.data()));
    return input;
}

Result<ChosenSlice> describeEntry(const TensorInput& input, size_t entry, const ImportRequest& request, Notes& notes)
{
    notes.insert(notes.end(), input.file.notes.begin(), input.file.notes.end());
    ChosenSlice chosen = TB_TRY(attempting(fmt::format("read {}", input.path.string()),
                                           chooseSlice(input.file, input.file.entries[entry], request.reading, notes)));
    std::error_code ignored;
    chosen.tags.source.path = absolute(input.path, ignored);
    chosen.tags = TB_TRY(requestedTags(chosen.tags, chosen.slice.descriptor().format, request));
    return chosen;
}

Result<TaggedSlice> openEntry(const TensorInput& input, size_t entry, const ImportRequest& request, Notes& notes,
                              Progress& progress)
{
    const ChosenSlice chosen = TB_TRY(describeEntry(input, entry, request, notes));
    const Tensor tensor =
        TB_TRY(attempting(fmt::format("read {}", input.path.string()), input.file.entries[entry].open(progress)));
    const TaggedSlice whole{{tensor.describedAs(chosen.slice.tensor), chosen.slice.slicing, chosen.slice.entry},
                            chosen.tags};
    return request.selection.isAll() ? whole : selected(whole, request.selection);
}

Result<TaggedSlice> pickedPart(TaggedSlice whole, const SliceChoice& choice)
{
    if (!choice.picksPart())
        return whole;
    Slicing& slicing = whole.slice.slicing;
    const std::optional<size_t> axis = slicing.axisOf(role::kChannel);
    const size_t shown = std::min<size_t>(slicing.channels.size(), 4);
    if (axis && choice.channels.empty())
        slicing.takeFirstChannels(whole.slice.tensor.info().shape[*axis]);
    whole.slice = TB_TRY(takeOut(whole.slice, choice.index.empty()));
    slicing.channels.resize(shown);
    whole.tags.source.gridChanged = true;
    whole.tags.source.omitted.push_back(restOfTensor());
    return whole;
}

} // namespace tb
