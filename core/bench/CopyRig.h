#pragma once

#include "bench/CopyRun.h"
#include "device/CopyEngine.h"
#include "device/Device.h"

#include <map>
#include <utility>

namespace tb {

/// Times and verifies copies of one array. It keeps the memory of one copy for the next while there is room, because
/// pinning takes longer than copying. Borrows its arguments.
class CopyRig {
public:
    /// `peer` may be null.
    CopyRig(Device& device, Device* peer, const CopyPlan& plan, const Descriptor& descriptor, Progress& progress);

    Result<CopyResult> measure(Route route);
    /// Empty where the array cannot be split among so many streams. The gain is left to the caller.
    Result<std::optional<StreamsResult>> measureStreams(Traffic traffic, size_t streams);
    /// Whether the driver refused to pin memory since the last call. The other kinds of memory may still do.
    bool takeRefusalToPin() { return std::exchange(m_wasRefusedPinning, false); }

private:
    using AllocationPtr = std::shared_ptr<Allocation>;
    using Step = std::function<Result<void>()>;
    enum class Role : std::uint8_t { Source, Target, Pattern, Readout };

    Result<AllocationPtr> acquire(MemoryKind kind, Role role);
    /// A source holds the pattern, and a target zeros.
    Result<AllocationPtr> prepare(MemoryKind kind, Role role);
    Result<void> transfer(const Allocation& memory, Direction direction, const Allocation& host);
    /// Whether the target has the pattern, or the memset's byte, in the region, and zeros around it.
    Result<bool> verify(const Allocation& target, const Region& region, bool wasSet);
    Result<Timing> repeat(const std::function<Result<double>()>& once);
    Result<Timing> timeByClock(const Step& step);
    Result<void> timeOnEngine(Route route, const Allocation& source, const Allocation& target, const Region& region,
                              CopyResult& result);
    Result<Timing> timeFromPeer(Route route, const Allocation& pattern, const Allocation& target);

    Device& m_device;
    Device* m_peer;
    CopyEngine& m_engine;
    const CopyPlan& m_plan;
    Descriptor m_descriptor;
    Progress& m_progress;
    std::map<std::pair<MemoryKind, Role>, AllocationPtr> m_kept;
    bool m_wasRefusedPinning = false;
};

} // namespace tb
