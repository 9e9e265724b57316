#pragma once

#include "device/Allocation.h"

#include <functional>

namespace tb {

/// A copy between two regions, which CopyEngine::plan() has checked.
struct Copy {
    AllocationRegion source;
    AllocationRegion target;
    bool infersDirection =
        false; ///< The driver finds out from the addresses where each end is, as with cudaMemcpyDefault.

    Format format() const { return source.allocation->descriptor.format; }
    Extent size() const { return source.region.size; }
};

struct EventOptions {
    bool blocking = false; ///< A thread that waits for it sleeps.
    bool timing = true;
};

/// A point in a stream. One that was never recorded counts as reached.
class Event {
public:
    explicit Event(EventOptions options) : m_options(options) {}
    virtual ~Event() = default;
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    virtual Result<bool> isReached() = 0;
    virtual Result<void> synchronize() = 0;
    /// By the device's clock. Fails unless both have timing, and were recorded and reached.
    Result<double> secondsSince(Event& start);

protected:
    virtual Result<double> doSecondsSince(Event& start) = 0;

private:
    friend class Stream;
    EventOptions m_options;
    bool m_wasRecorded = false;
};

/// Work that runs in order, beside that of other streams. The functions return before it is done, and the destructor
/// waits for it. Events must come from the same engine.
class Stream {
public:
    Stream() = default;
    virtual ~Stream() = default;
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    virtual Result<void> copy(const Copy& copy) = 0;
    /// A memset, of linear or pitched memory.
    Result<void> set(const AllocationRegion& target, std::byte value);
    Result<void> record(Event& event);
    /// Later work waits for the event as it was last recorded.
    virtual Result<void> wait(Event& event) = 0;
    /// Calls a function on another thread, and holds later work back until it returns. It must not use the device.
    virtual Result<void> call(std::function<void()> function) = 0;
    virtual Result<bool> isIdle() = 0;
    virtual Result<void> synchronize() = 0;

protected:
    virtual Result<void> doSet(const AllocationRegion& target, std::byte value) = 0;
    virtual Result<void> doRecord(Event& event) = 0;
};

/// A device's kinds of memory and the copies between them, with nothing of Texelbench's in between. It belongs to the
/// device's thread. Free what it made before the device is reset or closed.
class CopyEngine {
public:
    CopyEngine() = default;
    virtual ~CopyEngine() = default;
    CopyEngine(const CopyEngine&) = delete;
    CopyEngine& operator=(const CopyEngine&) = delete;

    virtual std::vector<MemoryKind> kinds() const = 0;
    /// Why there is no such copy, or nothing.
    std::string whyNoCopy(MemoryKind source, MemoryKind target, Format format) const;

    /// The contents are undefined. An array gets the descriptor; the other kinds get room for its first level.
    Result<Allocation> allocate(MemoryKind kind, const Descriptor& descriptor);
    Result<Copy> plan(const AllocationRegion& source, const AllocationRegion& target,
                      bool inferDirection = false) const;
    /// With the blocking calls. The data has arrived when it returns.
    virtual Result<void> copy(const Copy& copy) = 0;
    /// The same for several, which need not wait for each other's data.
    virtual Result<void> copyAll(std::span<const Copy> copies);

    virtual Result<std::unique_ptr<Stream>> createStream() = 0;
    virtual Result<std::unique_ptr<Event>> createEvent(EventOptions options) = 0;
    /// Waits for every stream.
    virtual Result<void> synchronize() = 0;

    /// Returns the setting before it. Only CUDA has another than Automatic.
    virtual Result<Scheduling> setScheduling(Scheduling scheduling);

protected:
    virtual Result<Allocation> doAllocate(MemoryKind kind, const Descriptor& descriptor) = 0;
    /// The back end's own reasons for whyNoCopy().
    virtual std::string_view whatIsLacking(MemoryKind source, MemoryKind target, Format format) const = 0;
};

} // namespace tb
