// The part of Recorder that follows copies.

#include "app/agent/Recorder.h"

#include "model/Layout.h"

namespace tb::agent {
namespace {

/// A larger array that is uploaded piece by piece gets one snapshot, when the program turns to something else.
constexpr size_t kPiecewiseFrom = 16 * kMiB;

/// True where a copy writes some of the memory under a texture.
bool overlaps(const TrackedArray& resource, const CopyCall& copy)
{
    return resource.address != 0 && copy.target.isDeviceMemory() && copy.bytes() > 0 &&
           copy.target.corner() < resource.address + allocatedBytes(resource.descriptor) &&
           copy.target.boxIn(0, copy.size).end() > resource.address;
}

} // namespace

Recorder::Part Recorder::partAt(const CopySide& side)
{
    if (side.type == CU_MEMORYTYPE_ARRAY)
        return m_parts.contains(side.array) ? m_parts[side.array] : Part();
    const auto holder = std::ranges::find_if(m_resources, [&](const TrackedArray& each) {
        return side.isDeviceMemory() && each.address != 0 &&
               side.corner() - each.address < allocatedBytes(each.descriptor);
    });
    return {holder != m_resources.end() ? &*holder : nullptr};
}

bool Recorder::lists(const CopyCall& copy)
{
    return partAt(copy.source).resource != nullptr || partAt(copy.target).resource != nullptr ||
           std::ranges::any_of(m_resources, [&](const TrackedArray& each) { return overlaps(each, copy); }) ||
           ((m_buffers.at(copy.source) != nullptr || m_buffers.at(copy.target) != nullptr) && m_buffers.isListing());
}

size_t Recorder::elementBytes(CUarray array)
{
    const Part part = partAt({CU_MEMORYTYPE_ARRAY, array});
    return part.resource != nullptr ? part.resource->descriptor.format.plane(part.plane).bytes : 0;
}

CaptureRecord Recorder::describe(const CopyCall& copy)
{
    const auto sideRecord = [this](const CopySide& side) {
        constexpr std::array kKinds{"memset", "host", "device", "array", "unified"};
        CaptureRecord record{{"kind", static_cast<size_t>(side.type) < kKinds.size() ? kKinds[side.type] : "invalid"},
                             {"x_bytes", side.xBytes},
                             {"y", side.y},
                             {"z", side.z},
                             {"pitch", side.pitch},
                             {"rows", side.rows}};
        if (const Part part = partAt(side); part.resource != nullptr)
            record.update({{"resource", part.resource->id}, {"level", part.level}, {"plane", part.plane}});
        if (Buffer* buffer = m_buffers.at(side))
            record.update(m_buffers.placeOf(*buffer, side.corner()));
        return record;
    };
    return {{"source", sideRecord(copy.source)},
            {"target", sideRecord(copy.target)},
            {"width_bytes", copy.size.width},
            {"height", copy.size.height},
            {"depth", copy.size.depth}};
}

void Recorder::logFinishedTimings()
{
    m_timer.logFinished();
}

void Recorder::noteAllWritten(CUarray handle)
{
    for (TrackedArray& resource : m_resources) {
        if (handle != nullptr && &resource != arrayNamed(handle))
            continue;
        resource.shadow.noteAllWritten();
        resource.contents.hasWrites = resource.isStale = true;
        resource.contents.isStored = false;
    }
    if (handle == nullptr)
        m_watcher.noteLaunch(false);
}

void Recorder::noteUpload(const Part& part, const CopyCall& copy)
{
    TrackedArray& resource = *part.resource;
    const Descriptor& descriptor = resource.descriptor;
    resource.contents.hasWrites = resource.isStale = true;
    resource.contents.isStored = false;
    if (resource.address != 0 || !descriptor.format.isPlain() || copy.bytes() == arrayBytes(descriptor))
        return resource.shadow.noteAllWritten();
    CopySide packed = copy.target;
    const PlaneLayout plane = packedLayout(descriptor.format, descriptor.levelExtent(part.level)).planes[0];
    std::tie(packed.address, packed.pitch, packed.rows) = std::tuple(0, plane.rowBytes, plane.rows);
    for (size_t level = 0; level < part.level; ++level)
        packed.address += packedBytes(descriptor.format, descriptor.levelExtent(level));
    if (copy.bytes() > 0)
        resource.shadow.noteWritten(packed.boxIn(0, copy.size));
}

void Recorder::copied(std::string_view call, const CopyCall& copy, CUstream stream, CUevent start, double seconds)
{
    if (!lists(copy)) {
        if (start != nullptr)
            driver().cuEventDestroy(start);
        return m_buffers.copied(copy, std::nullopt);
    }
    CUevent end = nullptr;
    if (start != nullptr && driver().cuEventCreate(&end, CU_EVENT_DEFAULT) == CUDA_SUCCESS)
        driver().cuEventRecord(end, stream);
    CaptureRecord fields = describe(copy);
    fields.update({{"call", call}, {"seconds", start == nullptr ? CaptureRecord(seconds) : CaptureRecord()}});
    const size_t event = m_log.add("copy", std::move(fields));
    logFinishedTimings();
    if (end != nullptr)
        m_timer.add(event, start, end);
    m_buffers.copied(copy, event);

    const Part first = partAt(copy.target);
    for (TrackedArray& resource : m_resources) {
        if (&resource != first.resource && !overlaps(resource, copy))
            continue;
        noteUpload(&resource == first.resource ? first : Part{&resource}, copy);
        resource.contents.deferredEvent = event;
        const size_t whole = arrayBytes(resource.descriptor);
        if (m_settings.afterUploads && (whole < kPiecewiseFrom || copy.bytes() >= whole))
            snapshotAfter(event, stream, [&](const TrackedArray& each) { return &each == &resource; });
    }
}

} // namespace tb::agent
