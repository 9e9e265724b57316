#include "tensor/Box.h"

#include "base/Parallel.h"

#include <algorithm>
#include <numeric>

namespace tb {
namespace {

/// Joins the axes that follow on from each other, and takes a contiguous last one into the element.
Box simplified(Box box)
{
    std::vector<Box::Axis> axes;
    for (const Box::Axis& axis : box.axes) {
        if (!axes.empty() && axes.back().stride == axis.count * axis.stride &&
            axes.back().bufferStride == axis.count * axis.bufferStride)
            axes.back() = {axes.back().count * axis.count, axis.stride, axis.bufferStride};
        else if (axis.count != 1)
            axes.push_back(axis);
    }
    if (!axes.empty() && axes.back().stride == box.elementBytes && axes.back().bufferStride == box.elementBytes) {
        box.elementBytes *= axes.back().count;
        axes.pop_back();
    }
    box.axes = std::move(axes);
    return box;
}

size_t boxBytes(const Box& box)
{
    size_t bytes = box.elementBytes;
    for (const Box::Axis& axis : box.axes)
        bytes *= axis.count;
    return bytes;
}

/// From its first byte in the tensor to its last.
size_t boxSpan(const Box& box)
{
    size_t span = box.elementBytes;
    for (const Box::Axis& axis : box.axes)
        span += (axis.count - 1) * axis.stride;
    return span;
}

size_t reachInTensor(const Box::Axis& axis)
{
    return (axis.count - 1) * std::max<size_t>(axis.stride, 1);
}

/// Cutting by this leaves runs on both sides: whole cache lines in the buffer, and pages in the tensor's file.
size_t reachInBoth(const Box::Axis& axis)
{
    constexpr size_t kRunRatio = 1024;
    return std::min(reachInTensor(axis), checkedProduct(axis.count - 1, axis.bufferStride, kRunRatio));
}

using Reach = size_t (*)(const Box::Axis&);

/// Cuts off the second half along the axis that reaches furthest. The box has several elements.
Box takeSecondHalf(Box& box, Reach reach)
{
    const auto cut = static_cast<size_t>(std::ranges::max_element(box.axes, {}, reach) - box.axes.begin());
    Box second = box;
    Box::Axis& axis = box.axes[cut];
    axis.count /= 2;
    second.axes[cut].count -= axis.count;
    second.offset += axis.count * axis.stride;
    second.bufferOffset += axis.count * axis.bufferStride;
    return second;
}

/// Calls visit(offset, bufferOffset) for each element.
template <class Visit>
void forEachElement(std::span<const Box::Axis> axes, size_t offset, size_t bufferOffset, const Visit& visit)
{
    if (axes.empty())
        return visit(offset, bufferOffset);
    const Box::Axis axis = axes.front();
    for (size_t index = 0; index < axis.count; ++index, offset += axis.stride, bufferOffset += axis.bufferStride) {
        if (axes.size() == 1)
            visit(offset, bufferOffset);
        else
            forEachElement(axes.subspan(1), offset, bufferOffset, visit);
    }
}

/// `source` holds the tensor's bytes from the box's offset on.
void copyFromMemory(const std::byte* source, const Box& box, std::byte* buffer)
{
    const auto copyAll = [&](auto bytes) {
        forEachElement(box.axes, 0, box.bufferOffset,
                       [=](size_t from, size_t to) { std::memcpy(buffer + to, source + from, bytes); });
    };
    switch (box.elementBytes) {
    case 1: return copyAll(std::integral_constant<size_t, 1>());
    case 2: return copyAll(std::integral_constant<size_t, 2>());
    case 4: return copyAll(std::integral_constant<size_t, 4>());
    default: return copyAll(box.elementBytes);
    }
}

/// Puts the edited pages' bytes over those that copyFromMemory() has given.
void overlayEdits(const Tensor& tensor, const Box& box, std::byte* buffer)
{
    const size_t first = box.offset / kTensorPageBytes;
    const size_t last = (box.offset + boxSpan(box) - 1) / kTensorPageBytes;
    std::vector<const std::byte*> pages;
    for (auto page = tensor.editedPages().lower_bound(first); page != tensor.editedPages().upper_bound(last); ++page) {
        pages.resize(last - first + 1);
        pages[page->first - first] = page->second->data();
    }
    if (pages.empty())
        return;
    forEachElement(box.axes, box.offset, box.bufferOffset, [&](size_t from, size_t to) {
        for (size_t done = 0, length = 0; done < box.elementBytes; done += length) {
            const size_t within = (from + done) % kTensorPageBytes;
            length = std::min(box.elementBytes - done, kTensorPageBytes - within);
            if (const std::byte* page = pages[(from + done) / kTensorPageBytes - first])
                std::memcpy(buffer + to + done, page + within, length);
        }
    });
}

Result<void> readPiece(const Tensor& tensor, Box box, std::byte* buffer, std::vector<std::byte>& scratch)
{
    const size_t span = boxSpan(box);
    if (boxBytes(box) == box.elementBytes)
        return tensor.read(box.offset, {buffer + box.bufferOffset, box.elementBytes});
    if (const std::byte* memory = tensor.unedited()) {
        copyFromMemory(memory + box.offset, box, buffer);
        overlayEdits(tensor, box, buffer);
        return {};
    }
    // A call costs as much as a few pages do, so gaps smaller than that are read too.
    if (span > kMiB || span > boxBytes(box) / box.elementBytes * (box.elementBytes + 8 * kKiB)) {
        const Box second = takeSecondHalf(box, reachInTensor);
        TB_TRY(readPiece(tensor, box, buffer, scratch));
        return readPiece(tensor, second, buffer, scratch);
    }
    scratch.resize(std::max(scratch.size(), span));
    TB_TRY(tensor.read(box.offset, std::span(scratch).first(span)));
    copyFromMemory(scratch.data(), box, buffer);
    return {};
}

void cutIntoTasks(Box box, size_t taskBytes, Reach reach, std::vector<Box>& tasks)
{
    while (boxBytes(box) > std::max(taskBytes, box.elementBytes))
        cutIntoTasks(takeSecondHalf(box, reach), taskBytes, reach, tasks);
    tasks.push_back(std::move(box));
}

/// Reads a box whose first axis is the tensor's fastest. It passes through `tile` in the tensor's order.
Result<void> readReversed(const Tensor& tensor, Box box, std::byte* buffer, std::vector<std::byte>& tile)
{
    Box stored{box.offset, 0, box.elementBytes, {}};
    size_t packed = box.elementBytes;
    for (Box::Axis& axis : box.axes) {
        stored.axes.insert(stored.axes.begin(), {axis.count, axis.stride, packed});
        axis.stride = std::exchange(packed, packed * axis.count);
    }
    tile.resize(packed);
    std::vector<std::byte> scratch;
    TB_TRY(readPiece(tensor, simplified(stored), tile.data(), scratch));
    copyFromMemory(tile.data(), simplified(box), buffer);
    return {};
}

} // namespace

Result<void> Box::forEachRun(const std::function<Result<void>(size_t, size_t, size_t)>& visit) const
{
    const Box runs = simplified(*this);
    Result<void> outcome;
    forEachElement(runs.axes, offset, bufferOffset, [&](size_t from, size_t to) {
        if (outcome)
            outcome = visit(from, to, runs.elementBytes);
    });
    return outcome;
}

Box packedBox(size_t offset, size_t elementBytes, const Index& counts, const Index& strides)
{
    Box box{offset, 0, elementBytes, std::vector<Box::Axis>(counts.size())};
    for (size_t axis = counts.size(), packed = elementBytes; axis-- > 0; packed *= counts[axis])
        box.axes[axis] = {counts[axis], strides[axis], packed};
    return box;
}

Result<void> readBox(const Tensor& tensor, const Box& box, std::byte* buffer)
{
    std::vector<Box> tasks;
    if (boxBytes(box) > 0)
        cutIntoTasks(box, 256 * kKiB, reachInTensor, tasks);
    return tryInParallel(tasks.size(), 1, [&](size_t begin, size_t end) -> Result<void> {
        std::vector<std::byte> scratch;
        for (size_t task = begin; task < end; ++task)
            TB_TRY(readPiece(tensor, simplified(tasks[task]), buffer, scratch));
        return {};
    });
}

Tensor stridedTensor(TensorInfo info, const Tensor& storage, size_t offset, const Index& strides)
{
    const Box whole = packedBox(offset, elementBytes(info.type), info.shape, strides);
    if (simplified(whole).axes.empty())
        return {std::move(info), [=](size_t start, MutableBytes bytes) { return storage.read(offset + start, bytes); }};
    return {info, [=, size = whole.elementBytes](size_t start, MutableBytes bytes) -> Result<void> {
                for (size_t done = 0; done < bytes.size();) {
                    const Block block = blockAt(info.shape, (start + done) / size, (bytes.size() - done) / size);
                    const size_t corner =
                        std::inner_product(strides.begin(), strides.end(), block.first.begin(), offset);
                    TB_TRY(readBox(storage, packedBox(corner, size, block.count, strides), &bytes[done]));
                    done += block.elements * size;
                }
                return {};
            }};
}

Result<Tensor> withReversedAxes(const Tensor& tensor, TensorInfo reversed, Progress& progress)
{
    Index strides = tensor.info().strides();
    std::ranges::reverse(strides);
    if (reversed.bytes() == 0 || !hasRoomToHold(reversed.bytes()))
        return stridedTensor(std::move(reversed), tensor, 0, strides);
    HostBuffer memory = TB_TRY(HostBuffer::allocate(reversed.bytes()));
    std::vector<Box> tiles;
    cutIntoTasks(packedBox(0, elementBytes(reversed.type), reversed.shape, strides), kMiB, reachInBoth, tiles);
    std::ranges::sort(tiles, {}, &Box::offset);
    constexpr size_t kBatch = 256;
    for (size_t first = 0; first < tiles.size(); first += kBatch) {
        TB_TRY(progress.advance(static_cast<double>(first), static_cast<double>(tiles.size())));
        TB_TRY(tryInParallel(std::min(kBatch, tiles.size() - first), 4, [&](size_t begin, size_t end) -> Result<void> {
            std::vector<std::byte> tile;
            for (size_t index = first + begin; index < first + end; ++index)
                TB_TRY(readReversed(tensor, tiles[index], memory.data(), tile));
            return {};
        }));
    }
    return Tensor(std::move(reversed), std::move(memory));
}

} // namespace tb
