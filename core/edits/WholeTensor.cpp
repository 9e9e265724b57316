#include "edits/WholeTensor.h"

#include "base/SystemMemory.h"
#include "cpu/CpuBackend.h"
#include "edits/EverySlice.h"
#include "model/Profile.h"
#include "model/Validation.h"

namespace tb {
namespace {

std::unique_ptr<Device> makeUnlimitedDevice()
{
    Limits limits = h100Profile();
    for (auto& [name, value] : limits.attributes)
        value = name.starts_with("MAXIMUM_") ? 1 << 30 : value;
    return makeCpuDevice(limits, availableHostMemory());
}

Result<std::optional<TaggedSlice>> editOneSlice(const TaggedSlice& before, const EditSlice& edit, Device& device,
                                                Progress& progress)
{
    const TensorSlice fitted = TB_TRY(fittedToDevice(before.slice, device, progress));
    if (fitted.slicing.count != before.slice.slicing.count)
        return fail(ErrorKind::OutOfMemory, Remedy{Setting::Axes},
                    "A slice of {} is too large to be edited at once. Step through one more of its axes.",
                    summary(standingAlone(before.slice.info()).tensor));
    Document document(TB_TRY(showSlice(fitted, before.tags, device, progress)), nullptr);
    TB_TRY(edit(document, device));
    const Texture& after = document.texture();
    return after.tensor ? std::optional(TaggedSlice{*after.tensor, after.tags}) : std::nullopt;
}

/// The slicing of `whole` over a tensor whose slices have the size of `slice`.
SliceInfo withSlicesLike(SliceInfo whole, const SliceInfo& slice)
{
    for (size_t axis = 0; axis < whole.slicing.axes.size(); ++axis) {
        const char own = whole.slicing.axes[axis];
        if (own != role::kSlider && own != role::kChannel)
            whole.tensor.shape[axis] = whole.slicing.count[axis] = slice.tensor.shape[*slice.slicing.axisOf(own)];
    }
    return whole;
}

/// Each slice is edited as a small tensor of its own, so that the work for one does not grow with their number.
Result<std::optional<TaggedSlice>> editEachSlice(const TaggedSlice& whole, const EditSlice& edit, Device& device,
                                                 Progress& progress)
{
    TensorSlice each = whole.slice;
    each.tensor = TB_TRY(each.tensor.inMemory(progress));
    const ComplexPart part = std::exchange(each.slicing.part, ComplexPart::Both);
    SliceInfo target = each.info();
    HostBuffer elements;
    Tags tags;
    do {
        TaggedSlice alone{TB_TRY(takeOut(each)), whole.tags};
        alone.slice.slicing.part = part;
        const std::optional<TaggedSlice> edited = TB_TRY(editOneSlice(alone, edit, device, progress));
        if (!edited || edited->slice.tensor.info().type != target.tensor.type)
            return std::nullopt;
        if (elements.data() == nullptr) {
            target = withSlicesLike(target, edited->slice.info());
            tags = edited->tags;
            elements = TB_TRY(HostBuffer::allocate(target.tensor.bytes()));
            // Channels that were not picked stay as they are, which they can only at the same size.
            const std::optional<size_t> channels = each.slicing.axisOf(role::kChannel);
            if (target.tensor == each.tensor.info())
                TB_TRY(each.tensor.read(0, elements.bytes()));
            else if (channels && each.slicing.channels.size() < target.tensor.shape[*channels])
                return std::nullopt;
        }
        target.slicing.first = each.slicing.first;
        const HostBuffer own = TB_TRY(readElements(edited->slice, wholeLevel(target.descriptor())));
        TB_TRY(scatterElements(target, own.bytes(), elements.bytes()));
    } while (stepSliders(target.tensor, each.slicing));
    target.slicing.first = each.slicing.first;
    target.slicing.part = part;
    return TaggedSlice{{{target.tensor, std::move(elements)}, target.slicing, target.entry}, tags};
}

} // namespace

Result<std::optional<TaggedSlice>> editTensor(const TaggedSlice& whole, const SliceChoice& choice,
                                              const EditSlice& edit, Device& device, Progress& progress)
{
    TaggedSlice sliced = whole;
    Slicing& slicing = sliced.slice.slicing;
    if (choice.channels.empty())
        slicing = withoutManyChannels(sliced.slice.tensor.info(), slicing);
    TB_TRY(checkSlicing(sliced.slice.tensor.info(), slicing));
    sliced.tags.source.channels = sliced.slice.info().sourceChannels();
    const Descriptor descriptor = sliced.slice.info().descriptor();
    const bool fits =
        checkCreatable(descriptor, device.limits()) && arrayBytes(descriptor) <= TB_TRY(device.memory()).free / 3;
    const std::unique_ptr<Device> host = fits ? nullptr : makeUnlimitedDevice();
    if (!choice.index.empty() && slicing.axes != whole.slice.slicing.axes &&
        std::ranges::count(slicing.axes, role::kSlider) > std::ssize(choice.index))
        return fail(ErrorKind::BadArgument, Remedy{Setting::Axes},
                    "The slice has more than 4 channels. Pick some, or step through them.");
    const bool isOne = !choice.index.empty() || sliceCount(sliced.slice.tensor.info(), slicing) == 1;
    std::optional<TaggedSlice> edited =
        TB_TRY((isOne ? editOneSlice : editEachSlice)(sliced, edit, fits ? device : *host, progress));
    if (edited && edited->slice.slicing.axes == slicing.axes && slicing.axes != whole.slice.slicing.axes) {
        const Result<Slicing> asBefore = carriedOver(edited->slice.tensor.info(), whole.slice.slicing);
        edited->slice.slicing = asBefore.value_or(edited->slice.slicing);
    }
    return edited;
}

Result<void> EverySliceEdit::apply(Change& change) const
{
    const Texture before = change.texture();
    if (!before.tensor)
        return edit.apply(change);
    TensorSlice whole = *before.tensor;
    whole.slicing = TB_TRY(carriedOver(whole.tensor.info(), whole.slicing));
    if (const std::optional<size_t> channels = whole.slicing.axisOf(role::kChannel))
        whole.slicing.takeFirstChannels(std::min<size_t>(whole.tensor.info().shape[*channels], 4));
    const auto editSlice = [&](Document& document, Device& device) -> Result<void> {
        addUp(change.notes(), TB_TRY(document.apply(edit, device, change.progress())));
        return {};
    };
    const std::optional<TaggedSlice> edited =
        TB_TRY(editTensor({whole, before.tags}, {}, editSlice, change.device(), change.progress()));
    if (!edited || edited->slice.tensor.info().shape != whole.tensor.info().shape)
        return fail(ErrorKind::BadArgument, "This edit changes the tensor's shape or type. Apply it to one slice.");
    TensorSlice shown{edited->slice.tensor, before.tensor->slicing, before.tensor->entry};
    shown.slicing.asFloats = TB_TRY(needsFloats(shown.tensor, change.progress()));
    change.replace(TB_TRY(showSlice(shown, before.tags, change.device(), change.progress())));
    return {};
}

TensorFile withEntriesEdited(const TensorInput& tensors, const ImportRequest& input, const EditSlice& edit,
                             Device& device)
{
    TensorFile edited = tensors.file;
    for (const size_t index : tensors.chosen) {
        const EntryInfo& info = tensors.file.entries[index].info;
        const auto open = [&, index](Progress& progress) -> Result<Tensor> {
            Notes guesses;
            const TaggedSlice whole = TB_TRY(openEntry(tensors, index, input, guesses, progress));
            Result<std::optional<TaggedSlice>> after = editTensor(whole, {}, edit, device, progress);
            if (!after)
                after.error().attempt += fmt::format(" in \"{}\"", printable(info.name));
            else if (!*after || (*after)->slice.tensor.info().shape != info.tensor.shape)
                return fail(ErrorKind::BadArgument, Remedy{Setting::Entry},
                            "The steps change the shape or type of \"{}\", and so take one entry at a time.",
                            printable(info.name));
            return TB_TRY(std::move(after))->slice.tensor;
        };
        if (info.tensor.count() > 0)
            edited.entries[index].open = open;
    }
    return edited;
}

} // namespace tb
