#include "bench/CopyRig.h"

#include "base/Checked.h"
#include "base/Stopwatch.h"

#include <algorithm>

namespace tb {

CopyRig::CopyRig(Device& device, Device* peer, const CopyPlan& plan, const Descriptor& descriptor, Progress& progress)
    : m_device(device), m_peer(peer), m_engine(device.copyEngine()), m_plan(plan), m_descriptor(descriptor),
      m_progress(progress), m_memory(device, descriptor)
{
}

Result<Timing> CopyRig::repeat(const std::function<Result<double>()>& once)
{
    TB_TRY(once());
    const Stopwatch stopwatch;
    std::vector<double> seconds;
    const auto isEnough = [&] {
        if (m_plan.repeats)
            return seconds.size() >= *m_plan.repeats;
        return seconds.size() >= 101 ||
               (seconds.size() >= (m_plan.quick ? 3U : 5U) && stopwatch.seconds() > (m_plan.quick ? 0.02 : 0.15));
    };
    while (seconds.empty() || !isEnough()) {
        TB_TRY(m_progress.check());
        seconds.push_back(TB_TRY(once()));
    }
    return timingOf(std::move(seconds));
}

Result<Timing> CopyRig::timeByClock(const Step& step)
{
    return repeat([&] {
        const Stopwatch stopwatch;
        return step().map([&] { return stopwatch.seconds(); });
    });
}

/// The clock and the events time separate copies, because recording events takes some microseconds itself.
Result<void> CopyRig::timeOnEngine(const Levels& source, const Levels& target, std::span<const Region> regions,
                                   CopyResult& result)
{
    const bool isSet = result.route.source == CopyEnd::Memset;
    std::vector<Copy> copies;
    for (const Region& region : regions)
        copies.push_back(TB_TRY(
            m_engine.plan(source[region.level].at(region), target[region.level].at(region), m_plan.infersDirection)));
    const auto start = TB_TRY(m_engine.createEvent({}));
    const auto end = TB_TRY(m_engine.createEvent({.blocking = m_plan.scheduling == Scheduling::Block}));
    const auto stream = TB_TRY(m_engine.createStream());
    const auto enqueue = [&]() -> Result<void> {
        for (const Copy& copy : copies)
            TB_TRY(isSet ? stream->set(copy.target, CopyMemory::kSetByte) : stream->copy(copy));
        return {};
    };

    result.wall = TB_TRY(timeByClock([&] {
        return isSet || m_plan.asynchronous ? enqueue().and_then([&] { return stream->synchronize(); })
                                            : m_engine.copyAll(copies);
    }));
    result.verified = TB_TRY(m_memory.verify(target, regions, isSet));
    const MemoryKind targetKind = target.front().memory->kind;
    // The host does these itself, and the events around them time nothing.
    if (!isSet && isOnHost(source.front().memory->kind) && isOnHost(targetKind))
        return {};
    TB_TRY(m_memory.prepare(targetKind, Role::Target, target.size()));
    const auto timeByEvents = [&]() -> Result<double> {
        TB_TRY(stream->record(*start));
        TB_TRY(enqueue());
        TB_TRY(stream->record(*end));
        TB_TRY(end->synchronize());
        return end->secondsSince(*start);
    };
    result.events = TB_TRY(repeat(timeByEvents));
    return {};
}

Result<Timing> CopyRig::timePath(CopyPath path, const Levels& source, const Levels& target)
{
    const CopyOptions options{path, false};
    return repeat([&]() -> Result<double> {
        double seconds = 0;
        for (const CopyMemory::Level& from : source) {
            const CopyMemory::Level& to = target[from.index];
            const TransferRecord record =
                TB_TRY(to.memory->array ? m_device.upload(to.inArray(), from.bytes(), options)
                                        : m_device.readBack(from.inArray(), to.bytes(), options));
            seconds += record.seconds;
        }
        return seconds;
    });
}

Result<Timing> CopyRig::timeFromPeer(Route route, const Levels& pattern, const Levels& target)
{
    if (m_peer == nullptr)
        return fail(ErrorKind::BadArgument, "The path {} needs a second device.", route.name());
    constexpr CopyOptions kUnlogged{.logged = false};
    const ArrayPtr source = TB_TRY(m_peer->create(m_descriptor));
    for (const CopyMemory::Level& level : pattern)
        TB_TRY(m_peer->upload(wholeLevel(*source, level.index), level.bytes(), kUnlogged));
    const Levels between = TB_TRY(m_memory.prepare(MemoryKind::Pageable, Role::Readout, target.size()));
    return timeByClock([&]() -> Result<void> {
        for (const CopyMemory::Level& to : target) {
            const ArrayRegion from = wholeLevel(*source, to.index);
            if (route.source == CopyEnd::Peer) {
                TB_TRY(m_device.copyFromPeer(m_peer->info().id, from, to.inArray(), kUnlogged));
                continue;
            }
            TB_TRY(m_peer->readBack(from, between[to.index].bytes(), kUnlogged));
            TB_TRY(m_device.upload(to.inArray(), between[to.index].bytes(), kUnlogged));
        }
        return {};
    });
}

Result<CopyResult> CopyRig::measure(Route route, size_t levels)
{
    const std::optional<CopyPath> path = route.path();
    const bool isFromPeer = route.source >= CopyEnd::Peer;
    if (m_plan.byRegion && (path || isFromPeer))
        return fail(ErrorKind::BadArgument, "The path {} is timed on whole arrays only.", route.name());
    const Levels source = TB_TRY(isFromPeer ? m_memory.prepare(MemoryKind::Pageable, Role::Pattern, levels)
                                            : m_memory.prepare(memoryOf(route.source), Role::Source, levels));
    const Levels target = TB_TRY(m_memory.prepare(memoryOf(route.destination), Role::Target, levels));
    const std::vector<Region> regions = copiedRegions(m_descriptor, levels, m_plan.byRegion);

    CopyResult result{.route = route,
                      .shape = m_descriptor.shape(),
                      .format = m_descriptor.format,
                      .array = m_descriptor,
                      .levels = levels};
    for (const Region& region : regions) {
        result.bytes += packedBytes(m_descriptor.format, region.size);
        result.pinningSeconds +=
            std::max(source[region.level].memory->pinningSeconds, target[region.level].memory->pinningSeconds);
    }
    if (isFromPeer)
        result.wall = TB_TRY(timeFromPeer(route, source, target));
    else if (path)
        result.wall = TB_TRY(timePath(*path, source, target));
    else
        TB_TRY(timeOnEngine(source, target, regions, result));
    const bool isIntact = TB_TRY(m_memory.verify(target, regions, route.source == CopyEnd::Memset));
    result.verified = isIntact && (result.verified || path || isFromPeer);
    return result;
}

Result<std::optional<StreamsResult>> CopyRig::measureStreams(Traffic traffic, size_t streams)
{
    const MemoryKind host =
        std::ranges::count(m_engine.kinds(), MemoryKind::Pinned) > 0 ? MemoryKind::Pinned : MemoryKind::Pageable;
    const MemoryKind home = m_descriptor.memory == Memory::Array ? MemoryKind::Array : MemoryKind::Linear;
    const Region whole = wholeLevel(m_descriptor);
    const size_t bytes = packedBytes(m_descriptor.format, whole.size);
    std::vector<std::pair<Levels, Levels>> ends;
    std::vector<Copy> copies;
    for (const auto& [way, from, to] : {std::tuple(Traffic::Upload, host, home), {Traffic::ReadBack, home, host}}) {
        if (traffic != way && traffic != Traffic::Both)
            continue;
        const Levels source = TB_TRY(m_memory.prepare(from, Role::Source, 1));
        const Levels target = TB_TRY(m_memory.prepare(to, Role::Target, 1));
        ends.emplace_back(source, target);
        for (const Slab& slab : splitIntoSlabs(m_descriptor.format, whole,
                                               traffic == Traffic::Both ? bytes : divideRoundingUp(bytes, streams)))
            copies.push_back(TB_TRY(m_engine.plan(source[0].at(slab.region), target[0].at(slab.region))));
    }
    if (copies.size() < streams)
        return std::nullopt;

    std::vector<std::unique_ptr<Stream>> queues(streams);
    for (auto& queue : queues)
        queue = TB_TRY(m_engine.createStream());
    const auto copyAll = [&]() -> Result<void> {
        for (size_t index = 0; index < copies.size(); ++index)
            TB_TRY(queues[index % streams]->copy(copies[index]));
        return m_engine.synchronize();
    };
    const Timing timing = TB_TRY(timeByClock(copyAll));
    StreamsResult result{traffic, streams, bytes * ends.size(), timing.median, 1, true};
    for (const auto& [source, target] : ends)
        result.verified = TB_TRY(m_memory.verify(target, std::array{whole}, false)) && result.verified;
    return result;
}

} // namespace tb
