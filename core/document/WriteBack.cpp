#include "document/WriteBack.h"

#include "base/Parallel.h"
#include "document/SliceTexture.h"
#include "model/Validation.h"
#include "model/ValueRules.h"
#include "tensor/TensorStatistics.h"

#include <atomic>

namespace tb {
namespace {

/// Changes the elements under a region, which readElements() has given. Returns how many it had to clamp.
using UpdateElements = std::function<Result<size_t>(const Region&, MutableBytes elements)>;

Result<TensorSlice> updatedSlice(TensorSlice slice, const Regions& regions, const UpdateElements& update,
                                 Change& change)
{
    const SliceInfo info = slice.info();
    size_t clamped = 0;
    for (const Region& region : regions) {
        TensorWriter writer(slice.tensor);
        for (const Slab& slab : splitIntoSlabs(info.descriptor().format, region, 16 * kMiB)) {
            TB_TRY(change.progress().check());
            const HostBuffer before = TB_TRY(readElements(slice, slab.region));
            const HostBuffer after = TB_TRY(HostBuffer::allocate(before.size()));
            std::ranges::copy(before.bytes(), after.data());
            clamped += TB_TRY(update(slab.region, after.bytes()));
            TB_TRY(writeElements(info, slab.region, before.bytes(), after.bytes(), writer));
        }
        slice.tensor = std::move(writer).finish();
    }
    if (clamped > 0)
        change.notes().push_back(clampingNote(clamped, typeName(info.tensor.type)));
    return slice;
}

Result<HostBuffer> readBackTexels(Array& array, const Region& region, Device& device)
{
    HostBuffer texels = TB_TRY(HostBuffer::allocate(packedBytes(array.format(), region.size)));
    TB_TRY(device.readBack({&array, region}, texels.bytes(), {.logged = false}));
    return texels;
}

Tags withoutTheRest(Tags tags, const SliceInfo& slice, Change& change)
{
    if (!slice.isWhole()) {
        tags.source.omitted.push_back(restOfTensor());
        change.notes().push_back(
            fmt::format("The slice {} now stands alone, without the rest of its tensor.", slice.text()));
    }
    return tags;
}

/// A tensor of zeros with the slice's axes and the size of `after`, if there is one whose array that is.
Result<std::optional<TensorSlice>> blankOfSize(const SliceInfo& slice, Descriptor after, const Limits& limits)
{
    SliceInfo sized = standingAlone(slice);
    const size_t layers = layerCount(after);
    const bool hasDepth = sized.slicing.axisOf(role::kZ).has_value();
    for (const auto& [role, length] : {std::pair(role::kX, after.width), std::pair(role::kY, after.size().height),
                                       std::pair(hasDepth ? role::kZ : role::kLayer, layers)}) {
        if (const std::optional<size_t> axis = sized.slicing.axisOf(role))
            sized.tensor.shape[*axis] = sized.slicing.count[*axis] = length;
    }
    if (withSurfaceWhereLegal(sized.descriptor(), limits) != after && sized.descriptor() != after)
        return std::nullopt;
    HostBuffer zeros = TB_TRY(HostBuffer::allocate(sized.tensor.bytes()));
    return TensorSlice{{sized.tensor, std::move(zeros)}, sized.slicing, sized.entry};
}

/// The place of a channel's value among the elements of a texel, and the step from one texel to the next.
struct ScalarPlaces {
    explicit ScalarPlaces(const SliceInfo& slice)
        : type(scalarOf(slice.tensor.type)), channels(slice.channels()), size(elementBytes(type)),
          stride(slice.slicing.part == ComplexPart::Both ? size : 2 * size),
          start(slice.slicing.part == ComplexPart::Imaginary ? size : 0)
    {
    }

    std::byte* at(MutableBytes elements, size_t value) const { return &elements[start + value * stride]; }

    ElementType type;
    size_t channels;
    size_t size;
    size_t stride;
    size_t start;
};

/// As a number in an array of numbers, it stands for full intensity. 0 stands for zero.
constexpr std::uint32_t kFullIntensity = 0xffffffff;

Result<ArrayPtr> arrayOfNumbers(Descriptor descriptor, size_t channels, Device& device)
{
    descriptor.format = {Encoding::U32, descriptor.format.channels()};
    const auto padded = static_cast<size_t>(descriptor.format.channels());
    if (arrayBytes(descriptor) / sizeof(std::uint32_t) >= kFullIntensity)
        return fail(ErrorKind::BadArgument, "The slice has too many values to be moved exactly. Choose a smaller one.");
    ArrayPtr array = TB_TRY(device.create(descriptor));
    std::uint32_t next = 0;
    for (const Slab& slab : splitIntoSlabs(descriptor.format, wholeLevel(descriptor), 16 * kMiB)) {
        std::vector<std::uint32_t> numbers(slab.bytes / sizeof next);
        for (size_t index = 0; index < numbers.size(); ++index)
            numbers[index] = index % padded < channels ? ++next : kFullIntensity;
        TB_TRY(device.upload({array.get(), slab.region}, std::as_bytes(std::span(numbers)), {.logged = false}));
    }
    return array;
}

} // namespace

Result<void> writeBack(const Texture& before, const Regions& written, Change& change)
{
    Texture after = change.texture();
    const SliceInfo info = before.tensor->info();
    const bool isSameSize = after.descriptor() == before.descriptor();
    std::optional<TensorSlice> target;
    if (!change.leavesTensor())
        target = isSameSize ? *before.tensor : TB_TRY(blankOfSize(info, after.descriptor(), change.device().limits()));
    if (!target || !isSameSize)
        after.tags = withoutTheRest(after.tags, info, change);
    if (!target) {
        if (hidesBits(before) && !change.leavesTensor() && (isFloating(info.tensor.type) || info.slicing.asFloats))
            after.tags.source.omitted.push_back({Omission::Kind::Precision,
                                                 "the low bits of its 64-bit values",
                                                 {Setting::Format, after.array->format().name()}});
        change.replace({after.array, after.tags});
        return {};
    }

    const Regions regions = after.array == before.array ? written : wholeArray(after.descriptor());
    const auto take = [&, own = target->info()](const Region& region, MutableBytes elements) -> Result<size_t> {
        const HostBuffer texels = TB_TRY(readBackTexels(*after.array, region, change.device()));
        return takeChangedTexels(own, texels.bytes(), elements);
    };
    const TensorSlice slice = TB_TRY(updatedSlice(*target, regions, take, change));
    // The tensor has rounded the values to its type, and has no fourth channel.
    for (size_t index = 0; index < regions.size() && (!isNative(info.tensor.type) || info.channels() == 3); ++index)
        TB_TRY(uploadSlice(slice, {after.array.get(), regions[index]}, change.device(), change.progress()));
    change.replace({after.array, after.tags, std::make_shared<const TensorSlice>(slice)});
    return {};
}

bool hidesBits(const Texture& texture)
{
    return texture.tensor && isWide(texture.tensor->tensor.info().type) &&
           texture.tensor->slicing.part < ComplexPart::Magnitude;
}

Result<void> checkFloatsSuffice(const TensorSlice& slice, Progress& progress)
{
    const MeasuredValues values = valuesOf(TB_TRY(takeOut(slice)));
    const std::vector<Moments> channels = TB_TRY(measureMoments(values, progress));
    for (const Moments& channel : channels) {
        const Number largest = channel.finite > 0 ? std::max(-channel.lowest, channel.highest) : 0;
        const Number rounding = std::max(largest * 0x1p-24L, 0x1p-150L);
        // Values that differ only by the rounding of doubles are one value.
        const Number span =
            channel.highest - channel.lowest > largest * 1e-12L ? channel.highest - channel.lowest : largest;
        if (largest > std::numeric_limits<float>::max() || (largest > 0 && rounding > span / 1000))
            return fail(ErrorKind::BadArgument, Remedy{Setting::Format, slice.info().descriptor().format.name()},
                        "It computes in 32 bits, which cannot tell values from {} to {} apart. Scale or shift them "
                        "first; that keeps 64 bits.",
                        numberText(ElementType::F64, channel.lowest), numberText(ElementType::F64, channel.highest));
    }
    return {};
}

Result<void> moveElements(Change& change, const std::function<Result<void>(Change&)>& move)
{
    const Texture before = change.texture();
    const SliceInfo info = before.tensor->info();
    Device& device = change.device();
    const ArrayPtr numbers = TB_TRY(arrayOfNumbers(before.descriptor(), info.channels(), device));
    Change moved({numbers, withMeaningOf({}, before.tags)}, nullptr, device, change.progress());
    TB_TRY(move(moved));
    Descriptor after = moved.descriptor();
    after.format = before.array->format();
    const bool isSameSize = after == before.descriptor();
    const std::optional<TensorSlice> target =
        isSameSize ? *before.tensor : TB_TRY(blankOfSize(info, after, device.limits()));
    if (!target)
        return move(change);

    const ScalarPlaces from(info);
    const ScalarPlaces to(target->info());
    const HostBuffer original = TB_TRY(readElements(*before.tensor, wholeLevel(before.descriptor())));
    const auto follow = [&](const Region& region, MutableBytes elements) -> Result<size_t> {
        const HostBuffer texels = TB_TRY(readBackTexels(moved.array(), region, device));
        const auto padded = static_cast<size_t>(after.format.channels());
        for (size_t value = 0; value < elements.size() / to.stride; ++value) {
            const auto number = texel::loadElement<std::uint32_t>(
                texels.data() + 4 * (value / to.channels * padded + value % to.channels));
            if (number == 0 || number == kFullIntensity)
                storeNumber(to.type, number == 0 ? 0 : isFloating(to.type) ? 1 : INFINITY, to.at(elements, value));
            else
                std::memcpy(to.at(elements, value), from.at(original.bytes(), number - 1), to.size);
        }
        return 0;
    };
    const TensorSlice slice = TB_TRY(updatedSlice(*target, wholeArray(after), follow, change));
    Tags tags = withMeaningOf(before.tags, moved.texture().tags);
    tags = isSameSize ? tags : withoutTheRest(tags, info, change);
    change.layerMoves() = moved.layerMoves();
    const TensorSlice fitted = TB_TRY(fittedToDevice(slice, device, change.progress()));
    change.replace(TB_TRY(showSlice(fitted, tags, device, change.progress())));
    return {};
}

Result<void> updateElements(Change& change, const Regions& regions, const std::function<Number(Number, int)>& update)
{
    const Texture before = change.texture();
    const ScalarPlaces places(before.tensor->info());
    std::atomic<bool> needsFloats = false;
    const auto updateAll = [&](const Region& /*region*/, MutableBytes elements) -> Result<size_t> {
        std::atomic<size_t> clamped = 0;
        parallelFor(elements.size() / places.stride, 1 << 14, [&](size_t begin, size_t end) {
            for (size_t value = begin; value < end; ++value) {
                const Number old = loadNumber(places.type, places.at(elements, value));
                const Number updated = update(old, static_cast<int>(value % places.channels));
                if ((updated == old && std::signbit(updated) == std::signbit(old)) ||
                    (std::isnan(updated) && std::isnan(old)))
                    continue;
                if (!storeNumber(places.type, updated, places.at(elements, value)))
                    ++clamped;
                if (!fitsTexel(places.type, loadNumber(places.type, places.at(elements, value))))
                    needsFloats = true;
            }
        });
        return clamped.load();
    };
    TensorSlice slice = TB_TRY(updatedSlice(*before.tensor, regions, updateAll, change));
    if (needsFloats && !std::exchange(slice.slicing.asFloats, true)) {
        change.replace(TB_TRY(showSlice(slice, before.tags, change.device(), change.progress())));
        return {};
    }
    TB_TRY(change.willWrite(regions));
    for (const Region& region : regions)
        TB_TRY(uploadSlice(slice, {before.array.get(), region}, change.device(), change.progress()));
    change.replace({before.array, before.tags, std::make_shared<const TensorSlice>(slice)});
    return {};
}

} // namespace tb
