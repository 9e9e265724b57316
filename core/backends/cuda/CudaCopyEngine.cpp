#include "cuda/CudaCopyEngine.h"

#include "base/Stopwatch.h"
#include "base/SystemMemory.h"
#include "base/Text.h"
#include "cuda/CudaArray.h"

#include <algorithm>

namespace tb::cuda {
namespace {

/// In the order of Scheduling.
constexpr std::array<unsigned, 4> kSchedulingFlags{CU_CTX_SCHED_AUTO, CU_CTX_SCHED_SPIN, CU_CTX_SCHED_YIELD,
                                                   CU_CTX_SCHED_BLOCKING_SYNC};

/// A box for each plane or, where planes take turns in memory, for each image of each plane.
std::vector<PlaneBox> boxesOf(const AllocationRegion& part, bool infersDirection)
{
    const Allocation& memory = *part.allocation;
    const PackedLayout layout = packedLayout(memory.descriptor.format, part.region.size);
    const size_t images = layout.planeCount > 1 ? 1 : part.region.size.depth;
    std::vector<PlaneBox> boxes;
    for (AllocationRegion piece = part; piece.region.z < part.region.z + part.region.size.depth;
         piece.region.z += images) {
        piece.region.size.depth = images;
        if (memory.array) {
            std::ranges::copy(asCudaArray(*memory.array).boxes(piece.region), std::back_inserter(boxes));
            continue;
        }
        const CUmemorytype stated = isOnHost(memory.kind) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        for (size_t plane = 0; plane < layout.planeCount; ++plane) {
            const Window window = piece.window(plane);
            boxes.push_back({.address = reinterpret_cast<CUdeviceptr>(memory.address) + window.offset,
                             .pitch = window.rowPitch,
                             .imageRows = window.imagePitch / window.rowPitch,
                             .memoryType = infersDirection ? CU_MEMORYTYPE_UNIFIED : stated,
                             .rowBytes = layout.planes[plane].rowBytes,
                             .rows = layout.planes[plane].rows,
                             .images = images});
        }
    }
    return boxes;
}

bool isOneRun(const PlaneBox& box)
{
    return box.array == nullptr && box.pitch == box.rowBytes && (box.images == 1 || box.imageRows == box.rows);
}

/// With the calls that programs use for one run of bytes. Without a stream, the blocking ones.
Result<void> copyRun(const PlaneBox& source, const PlaneBox& target, CUstream stream)
{
    const size_t bytes = source.rowBytes * source.rows * source.images;
    const CUdeviceptr from = source.address;
    const CUdeviceptr to = target.address;
    const bool blocks = stream == nullptr;
    const std::pair types(source.memoryType, target.memoryType);
    if (types == std::pair(CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE))
        return blocks ? TB_CU(cuMemcpyHtoD, to, asPointer(from), bytes)
                      : TB_CU(cuMemcpyHtoDAsync, to, asPointer(from), bytes, stream);
    if (types == std::pair(CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST))
        return blocks ? TB_CU(cuMemcpyDtoH, asPointer(to), from, bytes)
                      : TB_CU(cuMemcpyDtoHAsync, asPointer(to), from, bytes, stream);
    if (types == std::pair(CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE))
        return blocks ? TB_CU(cuMemcpyDtoD, to, from, bytes) : TB_CU(cuMemcpyDtoDAsync, to, from, bytes, stream);
    return blocks ? TB_CU(cuMemcpy, to, from, bytes) : TB_CU(cuMemcpyAsync, to, from, bytes, stream);
}

Result<void> issueCopy(const Copy& copy, CUstream stream)
{
    if (const ArrayPtr& written = copy.target.allocation->array)
        asCudaArray(*written).noteWritten();
    const std::vector<PlaneBox> sources = boxesOf(copy.source, copy.infersDirection);
    const std::vector<PlaneBox> targets = boxesOf(copy.target, copy.infersDirection);
    for (size_t index = 0; index < sources.size(); ++index) {
        const CUDA_MEMCPY3D box = boxCopy(sources[index], targets[index]);
        if (isOneRun(sources[index]) && isOneRun(targets[index]))
            TB_TRY(copyRun(sources[index], targets[index], stream));
        else
            TB_TRY(stream == nullptr ? TB_CU(cuMemcpy3D, &box) : TB_CU(cuMemcpy3DAsync, &box, stream));
    }
    return {};
}

Result<bool> isReady(const char* function, CUresult result)
{
    if (result == CUDA_ERROR_NOT_READY)
        return false;
    return checkCall(function, result).map([] { return true; });
}

struct CudaEvent final : Event {
    using Event::Event;
    Result<bool> isReached() override { return isReady("cuEventQuery", driver().cuEventQuery(handle.get())); }
    Result<void> synchronize() override { return TB_CU(cuEventSynchronize, handle.get()); }

    Result<double> doSecondsSince(Event& start) override
    {
        float milliseconds = 0;
        TB_TRY(TB_CU(cuEventElapsedTime, &milliseconds, static_cast<CudaEvent&>(start).handle.get(), handle.get()));
        return milliseconds / 1e3;
    }

    OwnedEvent handle;
};

struct CudaStream final : Stream {
    ~CudaStream() override { driver().cuStreamSynchronize(handle.get()); }

    Result<void> copy(const Copy& copy) override { return issueCopy(copy, handle.get()); }
    Result<void> wait(Event& event) override
    {
        return TB_CU(cuStreamWaitEvent, handle.get(), static_cast<CudaEvent&>(event).handle.get(), 0);
    }

    Result<void> call(std::function<void()> function) override
    {
        using Function = std::function<void()>;
        auto owned = std::make_unique<Function>(std::move(function));
        const CUhostFn callAndFree = [](void* data) { (*std::unique_ptr<Function>(static_cast<Function*>(data)))(); };
        TB_TRY(TB_CU(cuLaunchHostFunc, handle.get(), callAndFree, owned.get()));
        std::ignore = owned.release();
        return {};
    }

    Result<bool> isIdle() override { return isReady("cuStreamQuery", driver().cuStreamQuery(handle.get())); }
    Result<void> synchronize() override { return TB_CU(cuStreamSynchronize, handle.get()); }

    Result<void> doSet(const AllocationRegion& target, std::byte value) override
    {
        const auto byte = static_cast<unsigned char>(value);
        for (const PlaneBox& box : boxesOf(target, false)) {
            const size_t imagesAtOnce = box.imageRows == box.rows ? box.images : 1;
            for (size_t z = 0; z < box.images; z += imagesAtOnce) {
                const CUdeviceptr start = box.address + z * box.imageRows * box.pitch;
                const size_t rows = box.rows * imagesAtOnce;
                TB_TRY(box.pitch == box.rowBytes
                           ? TB_CU(cuMemsetD8Async, start, byte, box.rowBytes * rows, handle.get())
                           : TB_CU(cuMemsetD2D8Async, start, box.pitch, byte, box.rowBytes, rows, handle.get()));
            }
        }
        return {};
    }

    Result<void> doRecord(Event& event) override
    {
        return TB_CU(cuEventRecord, static_cast<CudaEvent&>(event).handle.get(), handle.get());
    }

    OwnedStream handle;
};

class CudaCopyEngine final : public CopyEngine {
public:
    CudaCopyEngine(Device& device, ContextPtr context) : m_device(device), m_context(std::move(context))
    {
        // A driver may refuse either way of pinning altogether.
        using enum MemoryKind;
        m_context->enter();
        if (void* pinned = nullptr; TB_CU(cuMemHostAlloc, &pinned, 1, 0)) {
            driver().cuMemFreeHost(pinned);
            m_kinds.insert(m_kinds.end(), {Pinned, WriteCombined});
        }
        if (allocateRegistered(m_context, 1))
            m_kinds.push_back(Registered);
        m_kinds.insert(m_kinds.end(), {Linear, Pitched, Array});
    }

    std::vector<MemoryKind> kinds() const override { return m_kinds; }

    Result<void> copy(const Copy& copy) override { return copyAll({&copy, 1}); }

    Result<void> copyAll(std::span<const Copy> copies) override
    {
        m_context->enter();
        for (const Copy& each : copies)
            TB_TRY(issueCopy(each, nullptr));
        // The blocking calls return early for copies within the device, and once pageable data is staged.
        const bool hasArrived = copies.empty() || isOnHost(copies.back().target.allocation->kind);
        return hasArrived ? Result<void>() : TB_CU(cuStreamSynchronize, nullptr);
    }

    Result<std::unique_ptr<Stream>> createStream() override
    {
        m_context->enter();
        auto stream = std::make_unique<CudaStream>();
        TB_TRY(TB_CU(cuStreamCreate, stream->handle.out(), CU_STREAM_NON_BLOCKING));
        return stream;
    }

    Result<std::unique_ptr<Event>> createEvent(EventOptions options) override
    {
        m_context->enter();
        auto event = std::make_unique<CudaEvent>(options);
        const unsigned flags = (options.blocking ? CU_EVENT_BLOCKING_SYNC : CU_EVENT_DEFAULT) |
                               (options.timing ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING);
        TB_TRY(TB_CU(cuEventCreate, event->handle.out(), flags));
        return event;
    }

    Result<void> synchronize() override
    {
        m_context->enter();
        return TB_CU(cuCtxSynchronize);
    }

    Result<Scheduling> setScheduling(Scheduling scheduling) override
    {
        unsigned flags = 0;
        int active = 0;
        TB_TRY(TB_CU(cuDevicePrimaryCtxGetState, m_context->device(), &flags, &active));
        const auto before = std::ranges::find(kSchedulingFlags, flags & CU_CTX_SCHED_MASK) - kSchedulingFlags.begin();
        TB_TRY(TB_CU(cuDevicePrimaryCtxSetFlags, m_context->device(),
                     (flags & CU_CTX_LMEM_RESIZE_TO_MAX) | kSchedulingFlags[static_cast<size_t>(scheduling)]));
        return static_cast<Scheduling>(before);
    }

protected:
    Result<Allocation> doAllocate(MemoryKind kind, const Descriptor& descriptor) override
    {
        m_context->enter();
        Allocation made{.kind = kind, .descriptor = descriptor};
        if (kind == MemoryKind::Array) {
            made.array = TB_TRY(m_device.create(descriptor));
            return made;
        }
        if (isOnHost(kind))
            return allocateOnHost(kind, descriptor, made.bytes());
        CUdeviceptr address = 0;
        const PlaneLayout plane = packedLayout(descriptor.format, made.whole().size).planes[0];
        if (kind == MemoryKind::Pitched)
            TB_TRY(TB_CU(cuMemAllocPitch, &address, &made.pitch, plane.rowBytes, plane.rows * made.whole().size.depth,
                         16));
        else
            TB_TRY(TB_CU(cuMemAlloc, &address, made.bytes()));
        made.address = asPointer(address);
        made.owner = {made.address, [context = m_context, address](void*) {
                          context->enter();
                          driver().cuMemFree(address);
                      }};
        return made;
    }

    std::string_view whatIsLacking(MemoryKind source, MemoryKind target, Format format) const override
    {
        const bool staysOnGpu = !isOnHost(source) && !isOnHost(target);
        return format.isYuv() && staysOnGpu && std::max(source, target) == MemoryKind::Array
                   ? "The driver misplaces the bytes of YUV arrays in copies that stay on the GPU."
                   : "";
    }

private:
    Result<Allocation> allocateOnHost(MemoryKind kind, const Descriptor& descriptor, size_t bytes)
    {
        if (const size_t available = availableHostMemory(); bytes > available)
            return fail(ErrorKind::OutOfMemory, "The host has {} free.", formatBytes(available));
        HostBuffer memory;
        double seconds = 0;
        if (kind == MemoryKind::Registered) {
            memory = TB_TRY(allocateRegistered(m_context, bytes, &seconds));
        } else {
            void* pinned = nullptr;
            const Stopwatch stopwatch;
            TB_TRY(TB_CU(cuMemHostAlloc, &pinned, bytes,
                         kind == MemoryKind::WriteCombined ? CU_MEMHOSTALLOC_WRITECOMBINED : 0));
            seconds = stopwatch.seconds();
            memory = HostBuffer(static_cast<std::byte*>(pinned), bytes, [context = m_context](std::byte* owned) {
                context->enter();
                driver().cuMemFreeHost(owned);
            });
        }
        Allocation made = allocationOver(kind, descriptor, std::move(memory));
        made.pinningSeconds = seconds;
        return made;
    }

    Device& m_device;
    ContextPtr m_context;
    std::vector<MemoryKind> m_kinds{MemoryKind::Pageable};
};

} // namespace

std::unique_ptr<CopyEngine> makeCopyEngine(Device& device, ContextPtr context)
{
    return std::make_unique<CudaCopyEngine>(device, std::move(context));
}

} // namespace tb::cuda
