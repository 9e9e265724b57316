#include "cpu/CpuCopyEngine.h"

#include "base/Checked.h"
#include "cpu/CpuArray.h"

#include <condition_variable>
#include <cstring>
#include <deque>
#include <future>
#include <set>
#include <thread>

namespace tb::cpu {
namespace {

using Moment = std::shared_future<std::chrono::steady_clock::time_point>;

bool hasPassed(const Moment& moment)
{
    return !moment.valid() || moment.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

Result<void> waitFor(const Moment& moment)
{
    if (moment.valid())
        moment.wait();
    return {};
}

/// The work of a copy, for any thread.
std::function<void()> prepareCopy(const Copy& copy)
{
    const auto storageOf = [](const AllocationRegion& part) {
        return part.allocation->array ? imageOf(*part.allocation->array).storage(part.region) : part.storage();
    };
    if (const ArrayPtr& written = copy.target.allocation->array)
        noteWritten({written.get(), copy.target.region});
    return std::bind_front(copyBox, copy.format(), copy.size(), storageOf(copy.source), storageOf(copy.target));
}

struct CpuEvent final : Event {
    using Event::Event;
    Result<bool> isReached() override { return hasPassed(moment); }
    Result<void> synchronize() override { return waitFor(moment); }
    Result<double> doSecondsSince(Event& start) override
    {
        return std::chrono::duration<double>(moment.get() - static_cast<CpuEvent&>(start).moment.get()).count();
    }

    Moment moment;
};

class CpuStream final : public Stream {
public:
    explicit CpuStream(std::set<Stream*>& all) : m_all(all) { m_all.insert(this); }
    ~CpuStream() override { m_all.erase(this); }

    Result<void> copy(const Copy& copy) override { return call(prepareCopy(copy)); }
    Result<void> wait(Event& event) override
    {
        return call([moment = static_cast<CpuEvent&>(event).moment] { std::ignore = waitFor(moment); });
    }

    Result<void> call(std::function<void()> function) override
    {
        const std::scoped_lock lock(m_mutex);
        m_last = m_tasks
                     .emplace_back([function = std::move(function)] {
                         function();
                         return std::chrono::steady_clock::now();
                     })
                     .get_future();
        m_wake.notify_one();
        return {};
    }

    Result<bool> isIdle() override { return hasPassed(m_last); }
    Result<void> synchronize() override { return waitFor(m_last); }

protected:
    Result<void> doSet(const AllocationRegion& target, std::byte value) override
    {
        return call([value, storage = target.storage(), images = static_cast<int>(target.region.size.depth),
                     layout = packedLayout(target.allocation->descriptor.format, target.region.size)] {
            for (size_t plane = 0; plane < layout.planeCount; ++plane) {
                const auto rows = static_cast<int>(layout.planes[plane].rows);
                for (int row = 0; row < rows * images; ++row)
                    std::memset(storage.planes[plane].at(0, row % rows, row / rows), static_cast<int>(value),
                                layout.planes[plane].rowBytes);
            }
        });
    }

    Result<void> doRecord(Event& event) override
    {
        TB_TRY(call([] {}));
        static_cast<CpuEvent&>(event).moment = m_last;
        return {};
    }

private:
    /// Ends once it is asked to and has nothing left to do.
    void run(const std::stop_token& stop)
    {
        for (std::unique_lock lock(m_mutex); m_wake.wait(lock, stop, [this] { return !m_tasks.empty(); });
             lock.lock()) {
            auto task = std::move(m_tasks.front());
            m_tasks.pop_front();
            lock.unlock();
            task();
        }
    }

    std::set<Stream*>& m_all;
    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::deque<std::packaged_task<std::chrono::steady_clock::time_point()>> m_tasks;
    Moment m_last;
    std::jthread m_thread{[this](const std::stop_token& stop) { run(stop); }};
};

class CpuCopyEngine final : public CopyEngine {
public:
    explicit CpuCopyEngine(Device& device) : m_device(device) {}

    std::vector<MemoryKind> kinds() const override
    {
        return {MemoryKind::Pageable, MemoryKind::Linear, MemoryKind::Pitched, MemoryKind::Array};
    }

    Result<void> copy(const Copy& copy) override
    {
        prepareCopy(copy)();
        return {};
    }

    Result<std::unique_ptr<Stream>> createStream() override { return std::make_unique<CpuStream>(m_streams); }
    Result<std::unique_ptr<Event>> createEvent(EventOptions options) override
    {
        return std::make_unique<CpuEvent>(options);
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
        if (kind == MemoryKind::Array)
            return m_device.create(descriptor).map([&](const ArrayPtr& array) {
                return Allocation{.kind = kind, .descriptor = array->descriptor(), .array = array};
            });
        const Extent size = descriptor.levelExtent(0);
        const PackedLayout layout = packedLayout(descriptor.format, size);
        // What cuMemAllocPitch chooses on the emulated GPU.
        const size_t pitch = kind == MemoryKind::Pitched
                                 ? roundUp(layout.planes[0].rowBytes, m_device.limits().attribute("TEXTURE_ALIGNMENT"))
                                 : 0;
        Allocation made =
            allocationOver(kind, descriptor,
                           TB_TRY(HostBuffer::allocate(
                               pitch != 0 ? checkedProduct(pitch, layout.planes[0].rows, size.depth) : layout.bytes)));
        made.pitch = pitch;
        return made;
    }

    std::string_view whatIsLacking(MemoryKind /*source*/, MemoryKind /*target*/, Format /*format*/) const override
    {
        return {};
    }

private:
    Device& m_device;
    std::set<Stream*> m_streams;
};

} // namespace

std::unique_ptr<CopyEngine> makeCopyEngine(Device& device)
{
    return std::make_unique<CpuCopyEngine>(device);
}

} // namespace tb::cpu
