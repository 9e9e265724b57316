#include "device/CopyEngine.h"

#include "base/Text.h"

#include <algorithm>

namespace tb {
namespace {

Result<void> checkAllocationRegion(const AllocationRegion& part)
{
    if (part.allocation->array && part.allocation->descriptor.memory != Memory::Array)
        return fail(ErrorKind::BadArgument, "Allocate linear or pitched memory for this shape.");
    if (part.region.level != 0 && !part.allocation->array)
        return fail(ErrorKind::BadArgument, "Only an array has mip levels.");
    return checkRegion(part.allocation->descriptor, part.region);
}

std::string whyNoMemory(const CopyEngine& engine, MemoryKind kind, Format format)
{
    if (std::ranges::count(engine.kinds(), kind) == 0)
        return fmt::format("This device has no {} memory.", memoryKindName(kind));
    return kind == MemoryKind::Pitched && format.planeCount() > 1 ? "Planar YUV has no single pitch." : "";
}

} // namespace

Result<double> Event::secondsSince(Event& start)
{
    for (Event* event : {&start, this}) {
        if (!event->m_options.timing)
            return fail(ErrorKind::BadArgument, "An event without timing has no time.");
        const bool isReached = TB_TRY(event->isReached());
        if (!event->m_wasRecorded || !isReached)
            return fail(ErrorKind::BadArgument, "An event has no time until it is recorded and reached.");
    }
    return doSecondsSince(start);
}

Result<void> Stream::set(const AllocationRegion& target, std::byte value)
{
    if (target.allocation->kind != MemoryKind::Linear && target.allocation->kind != MemoryKind::Pitched)
        return fail(ErrorKind::BadArgument, "A memset takes linear or pitched memory, not {} memory.",
                    memoryKindName(target.allocation->kind));
    TB_TRY(checkAllocationRegion(target));
    return doSet(target, value);
}

Result<void> Stream::record(Event& event)
{
    TB_TRY(doRecord(event));
    event.m_wasRecorded = true;
    return {};
}

std::string CopyEngine::whyNoCopy(MemoryKind source, MemoryKind target, Format format) const
{
    for (const MemoryKind kind : {source, target}) {
        if (std::string why = whyNoMemory(*this, kind, format); !why.empty())
            return why;
    }
    return std::string(whatIsLacking(source, target, format));
}

Result<Allocation> CopyEngine::allocate(MemoryKind kind, const Descriptor& descriptor)
{
    if (const std::string why = whyNoMemory(*this, kind, descriptor.format); !why.empty())
        return fail(ErrorKind::BadArgument, "{}", why);
    const size_t bytes = packedBytes(descriptor.format, descriptor.levelExtent(0));
    if (kind == MemoryKind::Pageable)
        return allocationOver(kind, descriptor, TB_TRY(HostBuffer::allocate(bytes)));
    return attempting(fmt::format("allocate {} of {} memory", formatBytes(bytes), memoryKindName(kind)),
                      doAllocate(kind, descriptor));
}

Result<Copy> CopyEngine::plan(const AllocationRegion& source, const AllocationRegion& target, bool inferDirection) const
{
    TB_TRY(checkAllocationRegion(source));
    TB_TRY(checkAllocationRegion(target));
    const Copy made{source, target, inferDirection};
    if (made.format() != target.allocation->descriptor.format || made.size() != target.region.size)
        return fail(ErrorKind::BadArgument, "A copy needs the same format and size on both sides.");
    if (source.allocation == target.allocation && overlap(source.region, target.region))
        return fail(ErrorKind::BadArgument, "The two regions of a copy must not overlap.");
    if (const std::string why = whyNoCopy(source.allocation->kind, target.allocation->kind, made.format());
        !why.empty())
        return fail(ErrorKind::BadArgument, "{}", why);
    return made;
}

Result<void> CopyEngine::copyAll(std::span<const Copy> copies)
{
    for (const Copy& each : copies)
        TB_TRY(copy(each));
    return {};
}

Result<Scheduling> CopyEngine::setScheduling(Scheduling scheduling)
{
    if (scheduling != Scheduling::Automatic)
        return fail(ErrorKind::BadArgument, "Only a CUDA device has scheduling flags.");
    return scheduling;
}

} // namespace tb
