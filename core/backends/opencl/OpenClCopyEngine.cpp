#include "opencl/OpenClCopyEngine.h"

#include "base/Stopwatch.h"
#include "opencl/OpenClArray.h"

#include <set>
#include <thread>

namespace tb::opencl {
namespace {

Corner cornerOf(const AllocationRegion& part, size_t plane)
{
    const Allocation& memory = *part.allocation;
    if (memory.array)
        return asOpenClArray(*memory.array).corner(plane, part.region);
    if (isOnHost(memory.kind))
        return {.host = memory.address, .window = part.window(plane)};
    return {.buffer = static_cast<cl_mem>(memory.owner.get()), .window = part.window(plane)};
}

Result<void> enqueueCopy(cl_command_queue queue, const Copy& copy, bool blocks)
{
    if (const ArrayPtr& written = copy.target.allocation->array)
        asOpenClArray(*written).noteWritten(copy.target.region);
    const PackedLayout layout = packedLayout(copy.format(), copy.size());
    for (size_t plane = 0; plane < layout.planeCount; ++plane)
        TB_TRY(copyBox(queue, cornerOf(copy.source, plane), cornerOf(copy.target, plane), layout.planes[plane],
                       copy.size().depth, blocks));
    return {};
}

Result<Owned<cl_event>> enqueueMarker(cl_command_queue queue)
{
    cl_event marker = nullptr;
    TB_TRY(TB_CL(clEnqueueMarkerWithWaitList, queue, 0, nullptr, &marker));
    Owned<cl_event> owned(marker);
    TB_TRY(TB_CL(clFlush, queue));
    return owned;
}

Result<void> waitFor(cl_event event)
{
    return event != nullptr ? TB_CL(clWaitForEvents, 1, &event) : Result<void>();
}

Result<bool> isComplete(cl_event event)
{
    const cl_int status =
        event != nullptr ? infoOf<cl_int>(api().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) : CL_COMPLETE;
    return checkCall("An OpenCL command", std::min(status, CL_SUCCESS)).map([&] { return status == CL_COMPLETE; });
}

struct OpenClEvent final : Event {
    using Event::Event;
    Result<bool> isReached() override { return isComplete(marker.get()); }
    Result<void> synchronize() override { return waitFor(marker.get()); }
    Result<double> doSecondsSince(Event& start) override
    {
        return static_cast<double>(nanoseconds() - static_cast<OpenClEvent&>(start).nanoseconds()) / 1e9;
    }
    cl_long nanoseconds() const
    {
        return infoOf<cl_long>(api().clGetEventProfilingInfo, marker.get(), CL_PROFILING_COMMAND_END);
    }

    Owned<cl_event> marker;
};

class OpenClStream final : public Stream {
public:
    OpenClStream(cl_context context, Owned<cl_command_queue> queue, std::set<Stream*>& all)
        : m_context(context), m_queue(std::move(queue)), m_all(all)
    {
        m_all.insert(this);
    }

    ~OpenClStream() override
    {
        api().clFinish(m_queue.get());
        m_all.erase(this);
    }

    Result<void> copy(const Copy& copy) override
    {
        TB_TRY(enqueueCopy(m_queue.get(), copy, false));
        return TB_CL(clFlush, m_queue.get());
    }

    Result<void> wait(Event& event) override { return holdUntil(static_cast<OpenClEvent&>(event).marker.get()); }

    /// On a thread of its own, because drivers call their event callbacks on the threads that move the data.
    Result<void> call(std::function<void()> function) override
    {
        auto before = TB_TRY(enqueueMarker(m_queue.get()));
        auto done = TB_TRY(TB_CL_CREATE(clCreateUserEvent, m_context));
        TB_TRY(holdUntil(done.get()));
        m_callers.emplace_back([before = std::move(before), done = std::move(done), function = std::move(function)] {
            if (waitFor(before.get()))
                function();
            api().clSetUserEventStatus(done.get(), CL_COMPLETE);
        });
        return {};
    }

    /// Only a marker can tell, and even on an idle queue it takes a moment.
    Result<bool> isIdle() override
    {
        const auto marker = TB_TRY(enqueueMarker(m_queue.get()));
        const Stopwatch stopwatch;
        while (!isComplete(marker.get()).value_or(true) && stopwatch.seconds() < 0.02)
            std::this_thread::yield();
        return isComplete(marker.get());
    }

    Result<void> synchronize() override
    {
        TB_TRY(TB_CL(clFinish, m_queue.get()));
        m_callers.clear();
        return {};
    }

protected:
    Result<void> doSet(const AllocationRegion& target, std::byte value) override
    {
        const PackedLayout layout = packedLayout(target.allocation->descriptor.format, target.region.size);
        for (size_t plane = 0; plane < layout.planeCount; ++plane)
            TB_TRY(
                setBox(m_queue.get(), cornerOf(target, plane), value, layout.planes[plane], target.region.size.depth));
        return {};
    }

    Result<void> doRecord(Event& event) override
    {
        static_cast<OpenClEvent&>(event).marker = TB_TRY(enqueueMarker(m_queue.get()));
        return {};
    }

private:
    Result<void> holdUntil(cl_event event)
    {
        return event != nullptr ? TB_CL(clEnqueueBarrierWithWaitList, m_queue.get(), 1, &event, nullptr)
                                : Result<void>();
    }

    cl_context m_context;
    Owned<cl_command_queue> m_queue;
    std::set<Stream*>& m_all;
    std::vector<std::jthread> m_callers;
};

class OpenClCopyEngine final : public CopyEngine {
public:
    OpenClCopyEngine(Device& device, const Context& context) : m_device(device), m_context(context) {}

    std::vector<MemoryKind> kinds() const override
    {
        return {MemoryKind::Pageable, MemoryKind::Pinned, MemoryKind::Linear, MemoryKind::Array};
    }
    Result<void> copy(const Copy& copy) override { return enqueueCopy(m_context.queue.get(), copy, true); }
    Result<std::unique_ptr<Stream>> createStream() override
    {
        return std::make_unique<OpenClStream>(m_context.handle.get(), TB_TRY(m_context.createQueue()), m_streams);
    }
    Result<std::unique_ptr<Event>> createEvent(EventOptions options) override
    {
        return std::make_unique<OpenClEvent>(options);
    }

    Result<void> synchronize() override
    {
        for (Stream* stream : m_streams)
            TB_TRY(stream->synchronize());
        return {};
    }

protected:
    Result<Allocation> doAllocate(MemoryKind kind, const Descriptor& descriptor) override
    {
        Allocation made{.kind = kind, .descriptor = descriptor};
        if (kind == MemoryKind::Array) {
            made.array = TB_TRY(m_device.create(descriptor));
            return made;
        }
        const Stopwatch stopwatch;
        const cl_mem_flags flags = kind == MemoryKind::Pinned ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE;
        const std::shared_ptr buffer =
            TB_TRY(TB_CL_CREATE(clCreateBuffer, m_context.handle.get(), flags, made.bytes(), nullptr));
        made.owner = buffer;
        if (kind == MemoryKind::Linear)
            return made;
        cl_int status = CL_SUCCESS;
        cl_command_queue queue = m_context.queue.get();
        made.address = static_cast<std::byte*>(api().clEnqueueMapBuffer(
            queue, buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, made.bytes(), 0, nullptr, nullptr, &status));
        TB_TRY(checkCall("clEnqueueMapBuffer", status));
        made.pinningSeconds = stopwatch.seconds();
        made.owner = {made.address, [queue, buffer](void* mapped) {
                          api().clEnqueueUnmapMemObject(queue, buffer.get(), mapped, 0, nullptr, nullptr);
                          api().clFinish(queue);
                      }};
        return made;
    }

    std::string_view whatIsLacking(MemoryKind source, MemoryKind target, Format /*format*/) const override
    {
        return isOnHost(source) && isOnHost(target) ? "OpenCL has no copy from host memory to host memory." : "";
    }

private:
    Device& m_device;
    const Context& m_context;
    std::set<Stream*> m_streams;
};

} // namespace

std::unique_ptr<CopyEngine> makeCopyEngine(Device& device, const Context& context)
{
    return std::make_unique<OpenClCopyEngine>(device, context);
}

} // namespace tb::opencl
