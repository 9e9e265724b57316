#include "live/ShownTexture.h"

#include "document/SliceTexture.h"
#include "document/Snapshot.h"
#include "live/Slot.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"

namespace tb {
namespace {

/// The program's axes where they fit, and else a guess.
Result<Slicing> firstSlicing(const TensorInfo& info, const std::string& axes, Notes& notes)
{
    Notes guess;
    Result<Slicing> slicing = chooseSlicing(info, {.axes = axes}, {}, {}, guess);
    if (slicing || axes.empty() || info.count() == 0)
        return slicing;
    notes.emplace_back(slicing.error().cause);
    return chooseSlicing(info, {}, {}, {}, guess);
}

/// `fresh` is how the tensor would be shown without an earlier version.
Slicing keptSlicing(const TensorInfo& info, const Slicing& fresh, const SliceInfo& before, const std::string& axes)
{
    if (info.shape == before.tensor.shape && checkSlicing(info, before.slicing))
        return before.slicing;
    // Roles that the user has not chosen follow the shape.
    Notes ignored;
    const Result<Slicing> unchosen = firstSlicing(before.tensor, axes, ignored);
    if (unchosen && unchosen->axes == before.slicing.axes && fresh.axes != unchosen->axes)
        return fresh;
    return carriedOver(info, before.slicing).value_or(fresh);
}

Tags withContentOf(const Shown& shown, const Tags& tags, Format format)
{
    const Result<Content> content = parseContent(shown.settings.content);
    return content ? withContent(tags, *content, format) : tags;
}

Result<LoadedArray> loadShownArray(const Shown& shown, Device& device)
{
    const ArrayPtr array = TB_TRY(device.create(*shown.array));
    size_t start = 0;
    for (const Region& level : wholeArray(*shown.array)) {
        TB_TRY(device.uploadFrom({array.get(), level}, [&](size_t offset, MutableBytes bytes) {
            return shown.elements->read(start + offset, bytes);
        }));
        start += packedBytes(array->format(), level.size);
    }
    return LoadedArray{{array, withContentOf(shown, guessedTags(array->format()), array->format())}};
}

Result<Tensor> readShownArray(const Texture& texture, Device& device)
{
    HostBuffer levels = TB_TRY(HostBuffer::allocate(arrayBytes(texture.descriptor())));
    size_t start = 0;
    for (const Region& level : wholeArray(texture.descriptor())) {
        const size_t bytes = packedBytes(texture.array->format(), level.size);
        TB_TRY(device.readBack({texture.array.get(), level}, levels.bytes().subspan(start, bytes)));
        start += bytes;
    }
    return Tensor({ElementType::U8, {start}}, std::move(levels));
}

bool hasLayoutOf(const Descriptor& sent, Descriptor edited)
{
    edited.flags = (edited.flags & flag::kShape) | (sent.flags & ~flag::kShape);
    return edited == sent;
}

} // namespace

Result<LoadedArray> loadShown(const Shown& shown, const Texture* before, Device& device, Progress& progress)
{
    if (shown.array)
        return loadShownArray(shown, device);
    LoadedArray loaded;
    const TensorInfo& info = shown.elements->info();
    TensorSlice slice{*shown.elements};
    slice.slicing = TB_TRY(firstSlicing(info, shown.settings.axes, loaded.notes));
    if (before != nullptr && before->tensor)
        slice.slicing = keptSlicing(info, slice.slicing, before->tensor->info(), shown.settings.axes);
    slice.slicing.asFloats =
        isWide(info.type) && !isFloating(info.type) &&
        !(fitsTexel(info.type, shown.figures.lowest) && fitsTexel(info.type, shown.figures.highest));
    if (before == nullptr || withSurfaceWhereLegal(slice.info().descriptor(), device.limits()) != before->descriptor())
        slice.slicing = TB_TRY(slicingWithRoom(slice.info(), device));
    // A slice of bytes on another GPU would take a call of the driver for each of its runs.
    if (slice.tensor.onGpu() != nullptr && !liesOn(device, slice.tensor))
        slice.tensor = TB_TRY(slice.tensor.inMemory(progress));
    const Tags tags = withContentOf(shown, guessedTags(slice.info()), slice.info().descriptor().format);
    loaded.texture = TB_TRY(showSlice(slice, tags, device, progress, before != nullptr ? before->array : nullptr));
    return loaded;
}

Result<Shown> editedShown(Shown shown, const Texture& texture, Device& device, Progress& progress)
{
    const TensorInfo sent = shown.elements->info();
    const TensorInfo* own = texture.tensor ? &texture.tensor->tensor.info() : nullptr;
    if (shown.array ? !hasLayoutOf(*shown.array, texture.descriptor())
                    : own == nullptr || own->type != sent.type || own->shape != sent.shape)
        return fail(ErrorKind::BadArgument, "The program's {} is {}, and the edits have made it {}. Undo those first.",
                    shown.title, shown.summary, own != nullptr ? summary(*own) : summary(texture.descriptor()));
    shown.elements = TB_TRY(shown.array ? readShownArray(texture, device) : texture.tensor->tensor.inMemory(progress));
    shown.breakpoint = BreakpointId::None;
    shown.beginsRun = false;
    shown.summary.insert(0, "edited, ");
    TB_TRY(live::measure(shown));
    return shown;
}

} // namespace tb
