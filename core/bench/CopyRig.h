#pragma once

#include "bench/CopyMemory.h"
#include "bench/CopyRun.h"

namespace tb {

/// Times and verifies copies of one array. Borrows its arguments.
class CopyRig {
public:
    /// `peer` may be null.
    CopyRig(Device& device, Device* peer, const CopyPlan& plan, const Descriptor& descriptor, Progress& progress);

    /// Of the first `levels` mip levels: one call for each, and one wait at the end.
    Result<CopyResult> measure(Route route, size_t levels);
    /// Empty where the array cannot be split among so many streams. The gain is left to the caller.
    Result<std::optional<StreamsResult>> measureStreams(Traffic traffic, size_t streams);
    bool takeRefusalToPin() { return m_memory.takeRefusalToPin(); }

private:
    using Levels = CopyMemory::Levels;
    using Role = CopyMemory::Role;
    using Step = std::function<Result<void>()>;

    Result<Timing> repeat(const std::function<Result<double>()>& once);
    Result<Timing> timeByClock(const Step& step);
    Result<void> timeOnEngine(const Levels& source, const Levels& target, std::span<const Region> regions,
                              CopyResult& result);
    Result<Timing> timePath(CopyPath path, const Levels& source, const Levels& target);
    Result<Timing> timeFromPeer(Route route, const Levels& pattern, const Levels& target);

    Device& m_device;
    Device* m_peer;
    CopyEngine& m_engine;
    const CopyPlan& m_plan;
    Descriptor m_descriptor;
    Progress& m_progress;
    CopyMemory m_memory;
};

} // namespace tb
