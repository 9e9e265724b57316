#include "live/Slot.h"

#include "base/Parallel.h"
#include "tensor/TensorStatistics.h"
#include "tensor/TensorViews.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace tb::live {
namespace {

/// Smaller tensors go to the host. That takes no kernel, which would interrupt the program's.
constexpr size_t kStaysOnGpuFrom = kMiB;

/// Calls copy(slotOffset, packedOffset, bytes) for runs that cover all elements, on several threads.
template <class Copy>
void forEachRun(const texel::Strided& layout, const Copy& copy)
{
    const size_t size = layout.elementBytes;
    const bool hasRows = layout.strides[layout.rank - 1] == layout.elementBytes;
    if (layout.isPacked())
        return parallelFor(layout.count * size, 4 * kMiB,
                           [&](size_t begin, size_t end) { copy(layout.offset + begin, begin, end - begin); });
    const size_t perRun = hasRows ? layout.counts[layout.rank - 1] : 1;
    const int axis = layout.rank - (hasRows ? 2 : 1);
    const size_t along = layout.counts[axis];
    parallelFor(layout.count / perRun, divideRoundingUp(64 * kKiB, perRun), [&](size_t begin, size_t end) {
        for (size_t run = begin; run < end;) {
            size_t at = layout.offsetOf(run * perRun);
            for (const size_t stop = std::min(end, (run / along + 1) * along); run < stop; ++run) {
                copy(at, run * perRun * size, perRun * size);
                at += layout.strides[axis];
            }
        }
    });
}

bool isAligned(const texel::Strided& layout)
{
    return layout.offset % layout.elementBytes == 0 && std::ranges::all_of(layout.strides, [&](std::ptrdiff_t stride) {
               return stride % layout.elementBytes == 0;
           });
}

Result<void> finishOnGpu(const FrameDescription& frame, const SharedGpu::Packed& begun, Shown& shown)
{
    const texel::ChannelSums sums = TB_TRY(begun.finish());
    shown.elements.emplace(frame.info, begun.elements);
    // Doubles near their limit overflow the plain sum.
    if (!std::isfinite(sums.sum))
        return measure(shown);
    shown.figures.nans = sums.nans;
    shown.figures.infinities = sums.infinities;
    if (const size_t finite = frame.layout.count - sums.nans - sums.infinities; finite > 0) {
        shown.figures.lowest = sums.lowest;
        shown.figures.highest = sums.highest;
        shown.figures.mean = sums.sum / static_cast<double>(finite);
    }
    return {};
}

} // namespace

Result<HostBuffer> mapSealed(int descriptor, size_t bytes)
{
    struct stat status{};
    const int seals = fcntl(descriptor, F_GET_SEALS);
    if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(descriptor, &status) != 0 ||
        static_cast<size_t>(status.st_size) < bytes)
        return fail(ErrorKind::BadArgument, "Its shared memory is shorter than it says, or could become so.");
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED)
        return fail(ErrorKind::OutOfMemory, "Its shared memory cannot be mapped: {}.",
                    std::generic_category().message(errno));
    return HostBuffer(static_cast<std::byte*>(memory), bytes, [bytes](std::byte* mapped) { munmap(mapped, bytes); });
}

Result<void> measure(Shown& shown)
{
    Tensor values = isComplex(shown.elements->info().type) ? asPairs(*shown.elements) : *shown.elements;
    double unit = 1;
    if (shown.array) {
        const Format format = shown.array->format;
        if (!hasElements(format))
            return {};
        const ElementType type = elementTypeOf(format);
        const size_t count = packedBytes(format, shown.array->levelExtent(0)) / elementBytes(type);
        values = stridedTensor({type, {count}}, values, 0, {elementBytes(type)});
        unit = typeRange(format).white / typeRange(format.asIntegers()).white;
    }
    Progress unseen;
    const Moments all = TB_TRY(measureMoments({values}, unseen)).front();
    const auto shownAs = [&](Number value) { return all.finite > 0 ? static_cast<double>(value) * unit : NAN; };
    shown.figures = {shown.figures.step, shownAs(all.lowest), shownAs(all.highest), shownAs(all.mean),
                     all.nans,           all.infinities};
    return {};
}

bool takesKernel(const FrameDescription& frame, const Slot& slot)
{
    const size_t bytes = frame.info.bytes();
    return slot.onGpu && bytes >= kStaysOnGpuFrom && bytes < kOverflowedSize / 2 && !frame.shown.array &&
           !frame.isSwapped && isAligned(frame.layout);
}

Result<void> copyFrame(const FrameDescription& frame, const Slot& slot, const std::optional<SharedGpu::Packed>& begun,
                       Shown& shown)
{
    if (begun)
        return finishOnGpu(frame, *begun, shown);
    if (slot.onHost.size() == 0 && !slot.onGpu)
        return fail(ErrorKind::DeviceError, "The GPU's memory could not be shared.");
    const texel::Strided& layout = frame.layout;
    const size_t bytes = frame.info.bytes();
    HostBuffer packed = TB_TRY(HostBuffer::allocate(bytes));
    if (bytes > 0 && slot.onGpu && layout.isPacked()) {
        TB_TRY(slot.onGpu->read(layout.offset, packed.bytes()));
    } else if (bytes > 0) {
        const HostBuffer staged = TB_TRY(HostBuffer::allocate(slot.onGpu ? frame.endOffset : 0));
        if (slot.onGpu)
            TB_TRY(slot.onGpu->read(0, staged.bytes()));
        const std::byte* source = slot.onGpu ? staged.data() : slot.onHost.data();
        forEachRun(layout, [&](size_t from, size_t to, size_t length) {
            std::memcpy(packed.data() + to, source + from, length);
        });
    }
    for (size_t at = 0; frame.isSwapped && at < bytes; at += layout.elementBytes)
        std::ranges::reverse(packed.bytes().subspan(at, layout.elementBytes));
    shown.elements.emplace(frame.info, std::move(packed));
    return measure(shown);
}

Result<void> writeBack(const FrameDescription& frame, const Tensor& elements, const Slot& slot)
{
    const HostBuffer packed = TB_TRY(HostBuffer::allocate(frame.info.bytes()));
    TB_TRY((frame.isSwapped ? byteSwapped(elements) : elements).read(0, packed.bytes()));
    forEachRun(frame.layout, [&](size_t to, size_t from, size_t length) {
        std::memcpy(slot.onHost.data() + to, packed.data() + from, length);
    });
    return {};
}

} // namespace tb::live
