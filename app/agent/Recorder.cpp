#include "app/agent/Recorder.h"

#include "app/agent/Records.h"
#include "model/Layout.h"

namespace tb::agent {

Recorder::Recorder(const std::filesystem::path& folder, CaptureSettings settings)
    : m_settings(std::move(settings)), m_log(folder), m_watcher(folder, m_settings, m_log),
      m_launchFilter(m_settings, m_log), m_buffers(m_settings, m_log, m_watcher, m_launchFilter), m_timer(m_log)
{
}

void Recorder::logDevice()
{
    CUdevice device = 0;
    driver().cuCtxGetDevice(&device);
    if (m_loggedDevices.insert(device).second)
        m_log.add("device", {{"profile", deviceRecord(device)}});
}

TrackedArray* Recorder::follow(std::string_view call, const CaptureRecord& descriptor)
{
    Result<Descriptor> known = descriptorOfRecord(descriptor);
    if (!known) {
        m_log.noteUnrecorded("An array is of a format that Texelbench does not know: " + known.error().cause);
        return nullptr;
    }
    known->mipLevels = std::min(known->mipLevels, known->fullMipCount());
    known->offset = 0;
    logDevice();
    m_log.add("create", {{"call", call}, {"resource", m_resourceCount}, {"descriptor", descriptor}});
    m_launchFilter.setHasArrays(true);
    m_watcher.snapshots().keepRoomForArrays();
    const size_t now = m_watcher.epoch();
    return &m_resources.emplace_back(TrackedArray{{m_resourceCount++, currentContext(), {}, now, now}, *known});
}

void Recorder::created(std::string_view call, const CaptureRecord& descriptor, CUarray array,
                       CUmipmappedArray mipmapped)
{
    if (TrackedArray* resource = follow(call, descriptor)) {
        resource->array = array;
        resource->mipmapped = mipmapped;
        m_parts[array != nullptr ? static_cast<const void*>(array) : mipmapped] = {resource};
    }
}

void Recorder::derived(CUarray handle, const void* from, size_t level, size_t plane)
{
    if (const auto whole = m_parts.find(from); whole != m_parts.end() && handle != from)
        m_parts[handle] = {whole->second.resource, level, plane};
}

TrackedArray* Recorder::arrayNamed(CUarray handle)
{
    return partAt({CU_MEMORYTYPE_ARRAY, handle}).resource;
}

std::pair<TrackedArray*, bool> Recorder::objectNamed(unsigned long long handle)
{
    for (const bool isSurface : {true, false}) {
        const auto object = m_objects.find({isSurface, handle});
        const auto under = object != m_objects.end() ? std::ranges::find(m_resources, object->second, &TrackedArray::id)
                                                     : m_resources.end();
        if (under != m_resources.end())
            return {&*under, isSurface};
    }
    return {};
}

void Recorder::snapshotAfter(size_t event, CUstream stream, const Choice& isChosen)
{
    Waiter& waiter = m_watcher.waiter();
    for (TrackedArray& resource : m_resources) {
        if (!m_settings.takesSnapshots() || !isChosen(resource))
            continue;
        Result<void> ready = stream != nullptr ? waiter.awaitStream(stream) : Result<void>();
        const ScopedContext scope(resource.context);
        if (stream == nullptr)
            ready = waiter.awaitContextAfresh();
        ready ? m_watcher.storeArray(event, resource) : m_watcher.skip(event, spanOf(resource), ready.error());
    }
    logFinishedTimings();
}

bool Recorder::needsLastSnapshot(const TrackedArray& resource) const
{
    const bool isKnown = m_settings.afterKernels && resource.address == 0 &&
                         (!resource.hasSurface || resource.checkedAt == m_watcher.epoch());
    return m_settings.beforeDestruction && !(isKnown && (resource.contents.isStored || !resource.contents.hasWrites));
}

void Recorder::payOwedSnapshots()
{
    for (const TrackedArray& resource : m_resources) {
        if (resource.contents.deferredEvent && m_settings.afterUploads)
            snapshotAfter(*resource.contents.deferredEvent, nullptr,
                          [&](const TrackedArray& each) { return &each == &resource; });
    }
}

void Recorder::beforeLaunch()
{
    payOwedSnapshots();
    m_buffers.beforeLaunch();
}

void Recorder::remove(const Choice& isChosen)
{
    std::erase_if(m_parts, [&](const auto& part) { return isChosen(*part.second.resource); });
    m_resources.remove_if(isChosen);
    m_launchFilter.setHasArrays(!m_resources.empty());
}

void Recorder::drop(std::string_view call, const Choice& isChosen)
{
    for (const TrackedArray& resource : m_resources) {
        if (!isChosen(resource))
            continue;
        payOwedSnapshots();
        const size_t event = m_log.add("destroy", {{"call", call}, {"resource", resource.id}});
        if (needsLastSnapshot(resource))
            snapshotAfter(event, nullptr, [&](const TrackedArray& each) { return &each == &resource; });
    }
    remove(isChosen);
}

void Recorder::destroying(std::string_view call, const void* handle)
{
    drop(call, [handle](const TrackedArray& resource) {
        return handle != nullptr && (resource.array == handle || resource.mipmapped == handle);
    });
}

void Recorder::freeing(std::string_view call, CUdeviceptr address, std::optional<size_t> bytes)
{
    const Buffer* buffer = m_buffers.table().holding(address);
    // The driver refuses to free a part of an allocation.
    if (!bytes && (buffer == nullptr || buffer->address != address))
        return;
    const size_t length = bytes ? *bytes : buffer->bytes;
    drop(call,
         [=](const TrackedArray& resource) { return resource.address != 0 && resource.address - address < length; });
    m_buffers.freeing(call, address, length);
}

std::vector<Watched*> Recorder::allWatched()
{
    const std::vector<Buffer*> buffers = m_buffers.table().all();
    std::vector<Watched*> all(buffers.begin(), buffers.end());
    for (TrackedArray& resource : m_resources)
        all.push_back(&resource);
    return all;
}

void Recorder::makeRoom(size_t bytes)
{
    Checker* checker = m_watcher.checkerOf(currentContext());
    if (checker == nullptr || checker->scratch().bytesOnDevice() == 0)
        return;
    const ScopedContext scope(nullptr);
    if (Scratch::hasRoomFor(bytes) || !m_watcher.waiter().awaitContextAfresh())
        return;
    for (Watched* each : allWatched()) {
        if (each->context == currentContext() && each->shadow.isOnDevice() && !each->shadow.moveToHost(*checker))
            each->shadow.release();
    }
    // They are made again when they are needed.
    for (TrackedArray& resource : m_resources)
        resource.packed = resource.context == currentContext() ? nullptr : resource.packed;
    checker->scratch().trim(0);
}

void Recorder::stop()
{
    m_log.end();
    std::set<CUcontext> contexts;
    for (Watched* each : allWatched()) {
        each->shadow.release();
        contexts.insert(each->context);
    }
    for (TrackedArray& resource : m_resources)
        resource.packed = nullptr;
    for (CUcontext context : contexts) {
        const ScopedContext scope(context);
        if (Checker* checker = m_watcher.checkerOf(context))
            checker->scratch().trim(0);
    }
}

CaptureRecord Recorder::describe(const CUDA_RESOURCE_DESC& resource)
{
    if (isMemory(resource))
        return {{"descriptor", memoryRecord(resource)}};
    const auto part = m_parts.find(resource.res.array.hArray);
    if (part == m_parts.end())
        return CaptureRecord::object();
    CaptureRecord fields{{"resource", part->second.resource->id}, {"plane", part->second.plane}};
    if (resource.resType == CU_RESOURCE_TYPE_ARRAY && part->second.resource->mipmapped != nullptr)
        fields["level"] = part->second.level;
    return fields;
}

void Recorder::objectCreated(bool isSurface, unsigned long long object, const CUDA_RESOURCE_DESC& resource,
                             CaptureRecord fields)
{
    payOwedSnapshots();
    TrackedArray* under = nullptr;
    if (isMemory(resource)) {
        Descriptor wanted = descriptorOfRecord(memoryRecord(resource)).value_or(Descriptor());
        wanted.offset = 0;
        const auto same = std::ranges::find_if(m_resources, [&](const TrackedArray& each) {
            return each.address == resource.res.linear.devPtr && each.descriptor == wanted;
        });
        under = same != m_resources.end() ? &*same : follow("cuTexObjectCreate", memoryRecord(resource));
    } else if (const auto part = m_parts.find(resource.res.array.hArray); part != m_parts.end()) {
        under = part->second.resource;
    }
    if (under == nullptr)
        return m_log.noteUnrecorded(
            "A texture or surface is over an array from a graphics API or external memory, which is not followed.");
    under->address = isMemory(resource) ? resource.res.linear.devPtr : 0;
    ++under->objects;
    if (isSurface && !std::exchange(under->hasSurface, true))
        under->createdAt = under->checkedAt = m_watcher.epoch();
    if (Buffer* buffer = m_buffers.table().holding(under->address); under->address != 0) {
        if (buffer != nullptr)
            fields.update(m_buffers.placeOf(*buffer, under->address));
        if (buffer == nullptr || !m_watcher.isFresh(spanOf(*buffer)) || buffer->contents[0].hasWrites) {
            under->shadow.noteAllWritten();
            under->contents.hasWrites = true;
        }
    }
    const size_t id = m_objects[{isSurface, object}] = under->id;
    fields["resource"] = id;
    const size_t event = m_log.add(isSurface ? "surface" : "texture", fields);
    // What kernels can write needs a first state, to compare theirs with.
    if (under->contents.latest.is_null() && under->contents.hasWrites &&
        (isMemory(resource) ? m_settings.afterUploads || m_settings.afterKernels
                            : isSurface && m_settings.afterKernels))
        snapshotAfter(event, nullptr, [id](const TrackedArray& each) { return each.id == id; });
}

void Recorder::objectDestroying(std::string_view call, bool isSurface, unsigned long long object)
{
    const auto node = m_objects.extract({isSurface, object});
    const auto under = node ? std::ranges::find(m_resources, node.mapped(), &TrackedArray::id) : m_resources.end();
    if (under == m_resources.end())
        return;
    const bool endsMemory = --under->objects == 0 && under->address != 0;
    if (endsMemory)
        drop(call, [&](const TrackedArray& each) { return each.id == node.mapped(); });
    else
        m_log.add("release", {{"call", call}, {"resource", node.mapped()}});
}

bool Recorder::isCapturing(CUstream stream)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (!m_watcher.waiter().streams().isAnyCapturing() ||
        (driver().cuStreamIsCapturing(stream, &status) == CUDA_SUCCESS && status == CU_STREAM_CAPTURE_STATUS_NONE))
        return false;
    m_log.noteUnrecorded("Each launch of a CUDA graph is one step: there are no snapshots between its nodes.");
    return true;
}

void Recorder::failed(std::string_view call, const std::string& error, const CaptureRecord& fields)
{
    logDevice();
    CaptureRecord record{{"call", call}, {"error", error}};
    record.update(fields);
    m_log.add("failure", record);
}

void Recorder::ending(std::string_view call)
{
    payOwedSnapshots();
    m_buffers.takeDeferredSnapshots();
    logFinishedTimings();
    if (m_settings.takesSnapshots() && m_settings.beforeDestruction &&
        m_endedAt != std::pair(m_log.lines(), m_watcher.epoch()) && (!m_resources.empty() || m_buffers.hasListed())) {
        const size_t event = m_log.add("end", {{"call", call}});
        snapshotAfter(event, nullptr, [this](const TrackedArray& each) { return needsLastSnapshot(each); });
        m_buffers.storeAll(event);
        m_endedAt = {m_log.lines(), m_watcher.epoch()};
    }
}

void Recorder::forget(CUcontext context)
{
    m_timer.forget(context);
    for (const TrackedArray& resource : m_resources) {
        if (resource.context == context)
            m_log.add("destroy", {{"call", "the end of its context"}, {"resource", resource.id}});
    }
    remove([context](const TrackedArray& resource) { return resource.context == context; });
    m_buffers.forget(context);
    m_watcher.forget(context);
}

} // namespace tb::agent
