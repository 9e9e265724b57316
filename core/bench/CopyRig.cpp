#include "bench/CopyRig.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "base/Stopwatch.h"
#include "base/SystemMemory.h"

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

constexpr std::byte kMemsetByte{0x5a};

MutableBytes bytesOf(const Allocation& host)
{
    return {host.address, host.bytes()};
}

/// Each word depends on its place, so a copy that lands in the wrong place is found.
void writeCopyPattern(MutableBytes bytes)
{
    parallelFor(divideRoundingUp(bytes.size(), 8), kMiB, [bytes](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) {
            const std::uint64_t word = (index + 1) * 0x9e3779b97f4a7c15U;
            if (index * 8 + 8 <= bytes.size())
                std::memcpy(&bytes[index * 8], &word, 8);
            else
                std::memcpy(&bytes[index * 8], &word, bytes.size() % 8);
        }
    });
}

Region middleOf(const Descriptor& descriptor)
{
    const Extent size = descriptor.levelExtent(0);
    return alignedToBlocks(descriptor,
                           {0,
                            size.width / 4,
                            size.height / 4,
                            0,
                            {divideRoundingUp(size.width, 2), divideRoundingUp(size.height, 2), size.depth}});
}

} // namespace

CopyRig::CopyRig(Device& device, Device* peer, const CopyPlan& plan, const Descriptor& descriptor, Progress& progress)
    : m_device(device), m_peer(peer), m_engine(device.copyEngine()), m_plan(plan), m_descriptor(descriptor),
      m_progress(progress)
{
}

Result<CopyRig::AllocationPtr> CopyRig::acquire(MemoryKind kind, Role role)
{
    if (const auto kept = m_kept.find({kind, role}); kept != m_kept.end())
        return kept->second;
    const size_t bytes = arrayBytes(m_descriptor);
    const auto room = [&] {
        return isOnHost(kind) ? availableHostMemory() : m_device.memory().value_or(MemoryUse{}).free;
    };
    const auto freeIdle = [this] {
        std::erase_if(m_kept, [](const auto& kept) { return kept.second.use_count() == 1; });
    };
    if (bytes > room() / 4)
        freeIdle();
    if (const size_t free = room(); bytes > free / 4 * 3)
        return fail(ErrorKind::OutOfMemory, "The {} has {} free.", isOnHost(kind) ? "host" : "device",
                    formatBytes(free));

    Result<Allocation> allocated = m_engine.allocate(kind, m_descriptor);
    if (!allocated && isOnHost(kind) && kind != MemoryKind::Pageable) {
        // A system may cap the pinned memory far below what is free, as WSL2 does.
        freeIdle();
        allocated = m_engine.allocate(kind, m_descriptor);
        m_wasRefusedPinning = !allocated;
    }
    const auto made = std::make_shared<Allocation>(TB_TRY(std::move(allocated)));
    if (role == Role::Pattern) {
        writeCopyPattern(bytesOf(*made));
    } else if (role == Role::Source) {
        const AllocationPtr pattern = TB_TRY(acquire(MemoryKind::Pageable, Role::Pattern));
        TB_TRY(transfer(*made, Direction::Upload, *pattern));
    }
    return m_kept[{kind, role}] = made;
}

Result<CopyRig::AllocationPtr> CopyRig::prepare(MemoryKind kind, Role role)
{
    AllocationPtr memory = TB_TRY(acquire(kind, role));
    if (role == Role::Target) {
        const AllocationPtr zeros = TB_TRY(acquire(MemoryKind::Pageable, Role::Readout));
        std::ranges::fill(bytesOf(*zeros), std::byte{0});
        TB_TRY(transfer(*memory, Direction::Upload, *zeros));
    }
    return memory;
}

Result<void> CopyRig::transfer(const Allocation& memory, Direction direction, const Allocation& host)
{
    const bool isUpload = direction == Direction::Upload;
    const Allocation& from = isUpload ? host : memory;
    const Allocation& to = isUpload ? memory : host;
    if (isOnHost(memory.kind)) {
        parallelFor(host.bytes(), kMiB, [&](size_t begin, size_t end) {
            std::memcpy(to.address + begin, from.address + begin, end - begin);
        });
        return {};
    }
    if (!memory.array)
        return m_engine.copy(TB_TRY(m_engine.plan(wholeOf(from), wholeOf(to))));
    const ArrayRegion whole = wholeLevel(*memory.array);
    TB_TRY(isUpload ? m_device.upload(whole, bytesOf(host), {.logged = false})
                    : m_device.readBack(whole, bytesOf(host), {.logged = false}));
    return {};
}

Result<bool> CopyRig::verify(const Allocation& target, const Region& region, bool wasSet)
{
    const AllocationPtr found = TB_TRY(acquire(MemoryKind::Pageable, Role::Readout));
    const AllocationPtr pattern = TB_TRY(acquire(MemoryKind::Pageable, Role::Pattern));
    TB_TRY(transfer(target, Direction::ReadBack, *found));
    // Rows that are right are cleared, so that in the end all must be zero.
    const texel::LinearStorage got = AllocationRegion{found.get(), region}.storage();
    const texel::LinearStorage expected = AllocationRegion{pattern.get(), region}.storage();
    const PackedLayout layout = packedLayout(m_descriptor.format, region.size);
    for (size_t plane = 0; plane < layout.planeCount; ++plane) {
        const size_t length = layout.planes[plane].rowBytes;
        const std::vector<std::byte> set(wasSet ? length : 0, kMemsetByte);
        const auto rows = static_cast<int>(layout.planes[plane].rows);
        for (int row = 0; row < rows * static_cast<int>(region.size.depth); ++row) {
            unsigned char* bytes = got.planes[plane].at(0, row % rows, row / rows);
            if (std::memcmp(bytes,
                            wasSet ? static_cast<const void*>(set.data())
                                   : expected.planes[plane].at(0, row % rows, row / rows),
                            length) != 0)
                return false;
            std::memset(bytes, 0, length);
        }
    }
    return found->address[0] == std::byte{0} &&
           std::memcmp(found->address, found->address + 1, found->bytes() - 1) == 0;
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
Result<void> CopyRig::timeOnEngine(Route route, const Allocation& source, const Allocation& target,
                                   const Region& region, CopyResult& result)
{
    const bool isSet = route.source == CopyEnd::Memset;
    const Copy copy = TB_TRY(m_engine.plan({&source, region}, {&target, region}, m_plan.infersDirection));
    const auto start = TB_TRY(m_engine.createEvent({}));
    const auto end = TB_TRY(m_engine.createEvent({.blocking = m_plan.scheduling == Scheduling::Block}));
    const auto stream = TB_TRY(m_engine.createStream());
    const auto enqueue = [&] { return isSet ? stream->set(copy.target, kMemsetByte) : stream->copy(copy); };

    result.wall = TB_TRY(timeByClock([&] {
        return isSet || m_plan.asynchronous ? enqueue().and_then([&] { return stream->synchronize(); })
                                            : m_engine.copy(copy);
    }));
    result.verified = TB_TRY(verify(target, region, isSet));
    // The host does these itself, and the events around them time nothing.
    if (!isSet && isOnHost(source.kind) && isOnHost(target.kind))
        return {};
    TB_TRY(prepare(target.kind, Role::Target));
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

Result<Timing> CopyRig::timeFromPeer(Route route, const Allocation& pattern, const Allocation& target)
{
    if (m_peer == nullptr)
        return fail(ErrorKind::BadArgument, "The path {} needs a second device.", route.name());
    const ArrayPtr source = TB_TRY(m_peer->create(m_descriptor));
    const ArrayRegion from = wholeLevel(*source);
    const ArrayRegion to = wholeLevel(*target.array);
    TB_TRY(m_peer->upload(from, bytesOf(pattern), {.logged = false}));
    if (route.source == CopyEnd::Peer)
        return timeByClock([&] { return m_device.copyFromPeer(m_peer->info().id, from, to, {.logged = false}); });
    const AllocationPtr between = TB_TRY(acquire(MemoryKind::Pageable, Role::Readout));
    return timeByClock([&] {
        return m_peer->readBack(from, bytesOf(*between), {.logged = false}).and_then([&](const TransferRecord&) {
            return transfer(target, Direction::Upload, *between);
        });
    });
}

Result<CopyResult> CopyRig::measure(Route route)
{
    const std::optional<CopyPath> path = pathOf(route.source) ? pathOf(route.source) : pathOf(route.destination);
    const bool isFromPeer = route.source >= CopyEnd::Peer;
    if (m_plan.byRegion && (path || isFromPeer))
        return fail(ErrorKind::BadArgument, "The path {} is timed on whole arrays only.", route.name());
    const AllocationPtr source = TB_TRY(isFromPeer ? acquire(MemoryKind::Pageable, Role::Pattern)
                                                   : prepare(memoryOf(route.source), Role::Source));
    const AllocationPtr target = TB_TRY(prepare(memoryOf(route.destination), Role::Target));
    const Region region = m_plan.byRegion ? middleOf(m_descriptor) : target->whole();

    CopyResult result{route, m_descriptor.shape(), m_descriptor.format, packedBytes(m_descriptor.format, region.size)};
    result.pinningSeconds = std::max(source->pinningSeconds, target->pinningSeconds);
    const auto takePath = [&] {
        const CopyOptions options{*path, false};
        return (target->array ? m_device.upload(wholeLevel(*target->array), bytesOf(*source), options)
                              : m_device.readBack(wholeLevel(*source->array), bytesOf(*target), options))
            .map([](const TransferRecord& record) { return record.seconds; });
    };
    if (isFromPeer)
        result.wall = TB_TRY(timeFromPeer(route, *source, *target));
    else if (path)
        result.wall = TB_TRY(repeat(takePath));
    else
        TB_TRY(timeOnEngine(route, *source, *target, region, result));
    const bool isIntact = TB_TRY(verify(*target, region, route.source == CopyEnd::Memset));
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
    std::vector<std::pair<AllocationPtr, AllocationPtr>> ends;
    std::vector<Copy> copies;
    for (const auto& [way, from, to] : {std::tuple(Traffic::Upload, host, home), {Traffic::ReadBack, home, host}}) {
        if (traffic != way && traffic != Traffic::Both)
            continue;
        const AllocationPtr source = TB_TRY(prepare(from, Role::Source));
        const AllocationPtr target = TB_TRY(prepare(to, Role::Target));
        ends.emplace_back(source, target);
        for (const Slab& slab : splitIntoSlabs(m_descriptor.format, whole,
                                               traffic == Traffic::Both ? bytes : divideRoundingUp(bytes, streams)))
            copies.push_back(TB_TRY(m_engine.plan({source.get(), slab.region}, {target.get(), slab.region})));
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
        result.verified = TB_TRY(verify(*target, whole, false)) && result.verified;
    return result;
}

} // namespace tb
