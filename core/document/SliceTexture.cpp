#include "document/SliceTexture.h"

#include "model/Validation.h"
#include "tensor/TensorStatistics.h"

namespace tb {
namespace {

/// The copy is pitched memory without padding, since an array outlives a reset of its device.
constexpr size_t kPagesPerRow = 16;
constexpr size_t kPageTexels = kTensorPageBytes / 16;

Descriptor residentDescriptor(const TensorInfo& info)
{
    Descriptor descriptor =
        Descriptor::of(Shape::Pitch2D,
                       {kPagesPerRow * kPageTexels, divideRoundingUp(info.bytes(), kPagesPerRow * kTensorPageBytes), 1},
                       1, {Encoding::U32, 4});
    descriptor.pitch = kPagesPerRow * kTensorPageBytes;
    return descriptor;
}

/// The spacing of the tags, which the user may have changed, belongs to the axes that the slice has.
TensorInfo withStepsOf(const SliceInfo& slice, const Tags& tags)
{
    TensorInfo info = slice.tensor;
    info.steps.resize(tags.spacing ? info.shape.size() : 0, 1);
    for (size_t axis = 0; axis < info.steps.size(); ++axis) {
        const size_t along = std::string_view("whdn").find(slice.slicing.axes[axis]);
        if (along < 3 || (along == 3 && !slice.slicing.axisOf(role::kZ)))
            info.steps[axis] = tags.spacing->step[std::min<size_t>(along, 2)];
    }
    return info;
}

} // namespace

Result<void> ResidentTensor::upload(const Tensor& tensor, size_t firstPage, size_t pages, Device& device)
{
    const size_t start = firstPage * kTensorPageBytes;
    const size_t total = tensor.info().bytes();
    const Extent size = pages < kPagesPerRow ? Extent{pages * kPageTexels, 1, 1}
                                             : Extent{kPagesPerRow * kPageTexels, pages / kPagesPerRow, 1};
    const Region region{0, firstPage % kPagesPerRow * kPageTexels, firstPage / kPagesPerRow, 0, size};
    TB_TRY(device.uploadFrom({m_bytes.get(), region}, [&](size_t offset, MutableBytes bytes) {
        const size_t first = std::min(start + offset, total);
        return tensor.read(first, bytes.first(std::min(bytes.size(), total - first)));
    }));
    return {};
}

Result<bool> ResidentTensor::gather(const TensorSlice& slice, Array& target, Device& device, Progress& progress)
{
    const std::optional<std::vector<size_t>> changed = m_held ? slice.tensor.pagesChangedSince(*m_held) : std::nullopt;
    const Descriptor descriptor = residentDescriptor(slice.tensor.info());
    // Many scattered pages take longer than all of them in a row.
    const bool isKept = changed && changed->size() <= std::max<size_t>(descriptor.height / 2, 16);
    m_held.reset();
    if (!changed) {
        m_bytes = nullptr;
        if (device.info().computesOnHost() || arrayBytes(descriptor) > TB_TRY(device.memory()).free / 2 ||
            !checkCreatable(descriptor, device.limits()))
            return false;
        m_bytes = TB_TRY(device.create(descriptor));
    }
    constexpr size_t kRowsAtOnce = 256;
    for (size_t row = 0; !isKept && row < descriptor.height; row += kRowsAtOnce) {
        TB_TRY(progress.advance(static_cast<double>(row), static_cast<double>(descriptor.height)));
        TB_TRY(upload(slice.tensor, row * kPagesPerRow, std::min(kRowsAtOnce, descriptor.height - row) * kPagesPerRow,
                      device));
    }
    for (size_t index = 0; isKept && index < changed->size(); ++index)
        TB_TRY(upload(slice.tensor, (*changed)[index], 1, device));
    m_held = slice.tensor;
    TB_TRY(device.gather(gatherOf(slice.info()), *m_bytes, target));
    return true;
}

void ResidentTensor::keepOnlyFor(const TensorSlicePtr& slice)
{
    if (!slice || !m_held || !slice->tensor.isEditOf(*m_held))
        *this = {};
}

Result<void> uploadSlice(const TensorSlice& slice, const ArrayRegion& target, Device& device, Progress& progress,
                         CopyOptions options)
{
    const std::vector<Slab> slabs = splitIntoSlabs(target.array->format(), target.region, 64 * kMiB);
    const HostBuffer texels = TB_TRY(HostBuffer::allocate(slabs.front().bytes));
    for (size_t index = 0; index < slabs.size(); ++index) {
        if (index > 0)
            TB_TRY(progress.advance(static_cast<double>(index), static_cast<double>(slabs.size())));
        const MutableBytes bytes = texels.bytes().first(slabs[index].bytes);
        TB_TRY(readTexels(slice, slabs[index].region, bytes));
        TB_TRY(device.upload({target.array, slabs[index].region}, bytes, options));
    }
    return {};
}

bool liesOn(const Device& device, const Tensor& tensor)
{
    return tensor.onGpu() != nullptr && tensor.onGpu()->device() == device.info().id;
}

Result<Texture> showSlice(const TensorSlice& slice, const Tags& tags, Device& device, Progress& progress,
                          const ArrayPtr& reusable, ResidentTensor* resident)
{
    const Descriptor descriptor = withSurfaceWhereLegal(slice.info().descriptor(), device.limits());
    const bool isInPlace = reusable && reusable->descriptor() == descriptor && slice.tensor.isHeld();
    const ArrayPtr array = isInPlace ? reusable : TB_TRY(device.create(descriptor));
    if (liesOn(device, slice.tensor)) {
        TB_TRY(device.gather(gatherOf(slice.info()), *slice.tensor.onGpu(), packedOffsetOf(slice.info()).has_value(),
                             *array));
        return Texture{array, tags, std::make_shared<const TensorSlice>(slice)};
    }
    // An array of the whole tensor leaves nothing to step through.
    if (resident == nullptr || slice.info().isWhole() || !TB_TRY(resident->gather(slice, *array, device, progress))) {
        Progress unseen;
        TB_TRY(uploadSlice(slice, wholeLevel(*array), device, isInPlace ? unseen : progress, {.logged = !isInPlace}));
    }
    return Texture{array, tags, std::make_shared<const TensorSlice>(slice)};
}

Result<bool> needsFloats(const Tensor& tensor, Progress& progress)
{
    const ElementType type = tensor.info().type;
    if (!isWide(type) || isFloating(type))
        return false;
    const Moments all = TB_TRY(measureMoments({tensor}, progress)).front();
    return !fitsTexel(type, all.lowest) || !fitsTexel(type, all.highest);
}

Result<Slicing> slicingWithRoom(SliceInfo slice, Device& device)
{
    const size_t free = TB_TRY(device.memory()).free;
    slice.slicing = fittedSlicing(slice, device.limits(), kOverflowedSize);
    return arrayBytes(slice.descriptor()) <= free / 10 * 9 ? slice.slicing
                                                           : fittedSlicing(slice, device.limits(), free / 4);
}

Result<TensorSlice> fittedToDevice(TensorSlice slice, Device& device, Progress& progress)
{
    slice.slicing.asFloats = TB_TRY(needsFloats(slice.tensor, progress));
    slice.slicing = TB_TRY(slicingWithRoom(slice.info(), device));
    return slice;
}

Result<Texture> resliced(const Texture& texture, const Slicing& slicing, Device& device, Progress& progress,
                         ResidentTensor* resident)
{
    const SliceInfo before = texture.tensor->info();
    TB_TRY(checkSlicing(before.tensor, slicing));
    TensorSlice slice = *texture.tensor;
    if (!liesOn(device, slice.tensor))
        slice.tensor = TB_TRY(slice.tensor.inMemory(progress));
    slice.tensor = slice.tensor.describedAs(withStepsOf(before, texture.tags));
    slice.slicing = slicing;
    slice.slicing.asFloats = before.slicing.asFloats;
    if (slice.info().descriptor() != before.descriptor())
        slice.slicing = TB_TRY(slicingWithRoom(slice.info(), device));

    Tags tags = texture.tags;
    const bool hasOtherChannels = slice.info().channels() != before.channels() ||
                                  slice.slicing.axisOf(role::kChannel) != before.slicing.axisOf(role::kChannel);
    if (hasOtherChannels && tags.content != Content::Labels)
        tags = withMeaningOf(guessedTags(slice.info()), tags);
    tags.source.channels = slice.info().sourceChannels();
    return showSlice(slice, withSpacingOf(slice.info(), tags), device, progress, texture.array, resident);
}

Result<Texture> slicedLike(const Texture& texture, const Texture& other, Device& device, Progress& progress)
{
    if (!texture.tensor || !other.tensor)
        return texture;
    const TensorInfo& info = texture.tensor->tensor.info();
    const Slicing& wanted = other.tensor->slicing;
    Result<Slicing> slicing = info.shape == other.tensor->tensor.info().shape && checkSlicing(info, wanted)
                                  ? wanted
                                  : carriedOver(info, wanted);
    if (!slicing)
        return texture;
    slicing->asFloats = texture.tensor->slicing.asFloats;
    return *slicing == texture.tensor->slicing ? texture : resliced(texture, *slicing, device, progress);
}

} // namespace tb
