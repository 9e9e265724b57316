#include "tensor/Slice.h"

#include "base/Parallel.h"
#include "model/ValueRules.h"
#include "tensor/TensorViews.h"

#include <algorithm>

namespace tb {
namespace {

constexpr size_t kTexelsPerTask = 1 << 16;

size_t elementsPerTexel(const SliceInfo& slice)
{
    return std::max<size_t>(slice.slicing.channels.size(), 1);
}

/// One for all channels where they follow each other in the tensor, and one for each face of a cubemap.
std::vector<Box> boxesOf(const SliceInfo& slice, const Region& region)
{
    const texel::Gather gather = gatherOf(slice);
    const Index& picks = slice.slicing.channels;
    const size_t size = elementBytes(slice.tensor.type);
    const size_t channels = elementsPerTexel(slice);
    const auto isApart = [](size_t a, size_t b) { return b != a + 1; };
    const size_t together = std::ranges::adjacent_find(picks, isApart) == picks.end() ? channels : 1;
    const size_t imagesAtOnce = gather.faces == 1 ? region.size.depth : 1;
    const size_t rowBytes = region.size.width * channels * size;
    const auto faces = static_cast<size_t>(gather.faces);

    std::vector<Box> boxes;
    for (size_t image = 0; image < region.size.depth; image += imagesAtOnce) {
        const size_t z = region.z + image;
        const size_t corner = region.x * gather.strides[0] + region.y * gather.strides[1] +
                              z / faces * gather.strides[2] + z % faces * gather.faceStride;
        for (size_t c = 0; c < channels; c += together) {
            boxes.push_back({corner + gather.starts[c],
                             image * region.size.height * rowBytes + c * size,
                             size,
                             {{imagesAtOnce, gather.strides[2], region.size.height * rowBytes},
                              {region.size.height, gather.strides[1], rowBytes},
                              {region.size.width, gather.strides[0], channels * size},
                              {together, together > 1 ? gather.starts[1] - gather.starts[0] : size, size}}});
        }
    }
    return boxes;
}

Result<void> readElementsInto(const TensorSlice& slice, const Region& region, std::byte* elements)
{
    for (const Box& box : boxesOf(slice.info(), region))
        TB_TRY(readBox(slice.tensor, box, elements));
    return {};
}

/// True where the elements under a texel are its bytes.
bool areTexels(const SliceInfo& slice)
{
    return isNative(slice.tensor.type) && slice.channels() != 3;
}

/// A gather over the elements that readElements() gives, as one row.
texel::Gather gatherOfPacked(const SliceInfo& slice)
{
    texel::Gather gather = gatherOf(slice);
    const size_t size = elementBytes(slice.tensor.type);
    for (size_t c = 0; c < slice.channels(); ++c)
        gather.starts[c] = std::min(c, elementsPerTexel(slice) - 1) * size;
    gather.strides[0] = elementsPerTexel(slice) * size;
    return gather;
}

} // namespace

texel::Gather gatherOf(const SliceInfo& slice)
{
    const Index strides = slice.tensor.strides();
    const Slicing& slicing = slice.slicing;
    const auto strideOf = [&](char role) { return slicing.axisOf(role) ? strides[*slicing.axisOf(role)] : 0; };
    const Format format = slice.descriptor().format;
    texel::Gather gather{.view = slice.view(),
                         .strides = {strideOf(role::kX), strideOf(role::kY), strideOf(slicing.depthRole())},
                         .faceStride = strideOf(role::kFace),
                         .faces = slicing.axisOf(role::kFace) ? static_cast<int>(kFaces) : 1,
                         .channels = static_cast<int>(slice.channels()),
                         .channelBytes = static_cast<int>(format.plane(0).bytes) / format.channels()};
    for (size_t c = 0; c < slice.channels(); ++c) {
        const Index index = slice.indexOf(0, 0, 0, c);
        for (size_t axis = 0; axis < index.size(); ++axis)
            gather.starts[c] += index[axis] * strides[axis];
    }
    std::uint32_t ignored = 0;
    const double one = texel::isInteger(format.encoding()) ? texel::fullScaleCode(format.encoding(), 0) : 1;
    gather.opaque = packValues({format.encoding(), 1}, {{one}}, ignored)[0];
    return gather;
}

Result<HostBuffer> readElements(const TensorSlice& slice, const Region& region)
{
    const auto [width, height, depth] = region.size;
    HostBuffer elements = TB_TRY(HostBuffer::allocate(
        checkedProduct(width, height, depth, elementsPerTexel(slice.info()), elementBytes(slice.tensor.info().type))));
    TB_TRY(readElementsInto(slice, region, elements.data()));
    return elements;
}

Result<void> writeElements(const SliceInfo& slice, const Region& region, Bytes before, Bytes elements,
                           TensorWriter& writer)
{
    const auto writeRun = [&](size_t offset, size_t start, size_t bytes) -> Result<void> {
        for (size_t done = 0, length = 0; done < bytes; done += length) {
            length = std::min(bytes - done, kTensorPageBytes - (offset + done) % kTensorPageBytes);
            if (std::memcmp(&before[start + done], &elements[start + done], length) != 0)
                TB_TRY(writer.write(offset + done, elements.subspan(start + done, length)));
        }
        return {};
    };
    for (const Box& box : boxesOf(slice, region))
        TB_TRY(box.forEachRun(writeRun));
    return {};
}

Result<void> scatterElements(const SliceInfo& slice, Bytes elements, MutableBytes tensor)
{
    for (const Box& box : boxesOf(slice, wholeLevel(slice.descriptor()))) {
        TB_TRY(box.forEachRun([&](size_t offset, size_t start, size_t bytes) -> Result<void> {
            std::memcpy(&tensor[offset], &elements[start], bytes);
            return {};
        }));
    }
    return {};
}

void showElements(const SliceInfo& slice, Bytes elements, MutableBytes texels)
{
    const texel::Gather gather = gatherOfPacked(slice);
    const int channels = slice.descriptor().format.channels();
    const size_t texelBytes = static_cast<size_t>(channels) * gather.channelBytes;
    parallelFor(texels.size() / texelBytes, kTexelsPerTask, [&](size_t begin, size_t end) {
        const texel::Gather own = gather;
        std::byte* to = &texels[begin * texelBytes];
        for (size_t index = begin; index < end; ++index) {
            for (int c = 0; c < channels; ++c, to += own.channelBytes) {
                const std::uint32_t bits = own.channel(&elements[index * own.strides[0]], {}, c);
                storeLowBytes(to, bits, own.channelBytes);
            }
        }
    });
}

Result<void> readTexels(const TensorSlice& slice, const Region& region, MutableBytes texels)
{
    if (areTexels(slice.info()))
        return readElementsInto(slice, region, texels.data());
    const HostBuffer elements = TB_TRY(readElements(slice, region));
    showElements(slice.info(), elements.bytes(), texels);
    return {};
}

Result<size_t> takeChangedTexels(const SliceInfo& slice, Bytes texels, MutableBytes elements)
{
    if (areTexels(slice)) {
        std::ranges::copy(texels, elements.begin());
        return 0;
    }
    const texel::Gather gather = gatherOfPacked(slice);
    const Format format = slice.descriptor().format;
    const size_t texelBytes = format.plane(0).bytes;
    const ElementType scalar = scalarOf(slice.tensor.type);
    const ComplexPart part = slice.slicing.part;
    const ElementType shownType = elementTypeOf(format);
    std::atomic<size_t> clamped = 0;
    const auto take = [&](const std::byte* channel, std::byte* element) -> Result<void> {
        if (part >= ComplexPart::Magnitude)
            return fail(ErrorKind::BadArgument,
                        "A magnitude or phase cannot be edited. Edit the real or the imaginary part.");
        if (slice.slicing.asFloats && std::abs(texel::loadElement<float>(channel)) > 0x1p24F)
            return fail(ErrorKind::BadArgument, "It computes in 32 bits, which would round these 64-bit integers. "
                                                "Setting, filling, scaling and clamping are exact.");
        if (isNative(scalar))
            std::memcpy(element, channel, gather.channelBytes);
        else if (!storeNumber(scalar, loadNumber(shownType, channel), element))
            ++clamped;
        return {};
    };
    const auto takeRun = [&](size_t begin, size_t end) -> Result<void> {
        for (size_t index = begin; index < end; ++index) {
            std::byte* first = &elements[index * gather.strides[0]];
            for (int c = 0; c < gather.channels; ++c) {
                const std::byte* channel = &texels[index * texelBytes + static_cast<size_t>(c) * gather.channelBytes];
                const bool isImaginary = isComplex(slice.tensor.type) &&
                                         (part == ComplexPart::Both ? c == 1 : part == ComplexPart::Imaginary);
                if (const std::uint32_t shown = gather.channel(first, {}, c);
                    std::memcmp(&shown, channel, gather.channelBytes) != 0)
                    TB_TRY(take(channel, first + gather.starts[c] + (isImaginary ? elementBytes(scalar) : 0)));
            }
        }
        return {};
    };
    TB_TRY(tryInParallel(texels.size() / texelBytes, kTexelsPerTask, takeRun));
    return clamped.load();
}

std::optional<size_t> packedOffsetOf(const SliceInfo& slice)
{
    const Region whole = wholeLevel(slice.descriptor());
    const std::vector<Box> boxes = boxesOf(slice, whole);
    const auto followsOn = [&](const Box& box) {
        return box.offset == boxes.front().offset + box.bufferOffset &&
               std::ranges::all_of(
                   box.axes, [](const Box::Axis& axis) { return axis.count == 1 || axis.stride == axis.bufferStride; });
    };
    return areTexels(slice) && std::ranges::all_of(boxes, followsOn) ? std::optional(boxes.front().offset)
                                                                     : std::nullopt;
}

Result<TensorSlice> takeOut(const TensorSlice& slice, bool keepsSliders)
{
    SliceInfo taken = slice.info();
    const std::string axes = taken.slicing.axes;
    for (size_t axis = 0; keepsSliders && axis < axes.size(); ++axis) {
        // Any role that standingAlone() keeps will do.
        if (axes[axis] == role::kSlider) {
            taken.slicing.axes[axis] = role::kLayer;
            taken.slicing.first[axis] = 0;
            taken.slicing.count[axis] = taken.tensor.shape[axis];
        }
    }
    if (taken.isWhole() && !taken.slicing.axisOf(role::kSlider))
        return slice;
    SliceInfo alone = standingAlone(taken);
    const ComplexPart part = taken.slicing.part;
    const Tensor source = part == ComplexPart::Both ? slice.tensor : converted(slice.tensor, alone.tensor.type, part);
    const Index strides = source.info().strides();
    const std::optional<size_t> channelAxis = taken.slicing.axisOf(role::kChannel);
    Index counts = taken.slicing.count;
    size_t offset = 0;
    for (size_t axis = 0; axis < counts.size(); ++axis)
        offset += axis == channelAxis ? 0 : taken.slicing.first[axis] * strides[axis];
    if (channelAxis)
        counts[*channelAxis] = taken.slicing.channels.size();

    HostBuffer elements = TB_TRY(HostBuffer::allocate(alone.tensor.bytes()));
    const Box whole = packedBox(offset, elementBytes(alone.tensor.type), counts, strides);
    for (size_t c = 0; c < elementsPerTexel(taken); ++c) {
        Box box = whole;
        if (channelAxis) {
            box.offset += taken.slicing.channels[c] * strides[*channelAxis];
            box.bufferOffset = c * box.axes[*channelAxis].bufferStride;
            box.axes[*channelAxis].count = 1;
        }
        TB_TRY(readBox(source, box, elements.data()));
    }
    for (size_t axis = 0; keepsSliders && axis < axes.size(); ++axis) {
        alone.slicing.axes[axis] = axes[axis];
        alone.slicing.count[axis] = axes[axis] == role::kSlider ? 1 : alone.slicing.count[axis];
    }
    return TensorSlice{{alone.tensor, std::move(elements)}, alone.slicing, slice.entry};
}

Result<TensorSlice> takeOut(TensorSlice slice, const Region& region, bool keepsSliders)
{
    const SliceInfo info = slice.info();
    const auto [width, height, depth] = region.size;
    const Index first = info.indexOf(region.x, region.y, region.z);
    const Index last = info.indexOf(region.x + width - 1, region.y + height - 1, region.z + depth - 1);
    for (size_t axis = 0; axis < first.size(); ++axis) {
        if (slice.slicing.axes[axis] != role::kChannel) {
            slice.slicing.first[axis] = first[axis];
            slice.slicing.count[axis] = last[axis] - first[axis] + 1;
        }
    }
    return takeOut(slice, keepsSliders);
}

Number channelOfElements(ElementType type, ComplexPart part, const std::byte* elements, size_t channel)
{
    const ElementType scalar = scalarOf(type);
    return part == ComplexPart::Both ? loadNumber(scalar, elements + channel * elementBytes(scalar))
                                     : loadPart(scalar, elements + channel * elementBytes(type), part);
}

} // namespace tb
