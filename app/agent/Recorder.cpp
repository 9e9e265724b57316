#include "app/agent/Recorder.h"

#include "app/agent/Records.h"
#include "model/Layout.h"

namespace tb::agent {
namespace {

/// A larger array that is uploaded piece by piece gets one snapshot, when the program turns to something else.
constexpr size_t kPiecewiseFrom = 16 * kMiB;

} // namespace

Recorder::Recorder(const std::filesystem::path& folder, CaptureSettings settings)
    : m_settings(std::move(settings)), m_log(folder), m_store(folder, m_settings.budget), m_launches(m_settings, m_log),
      m_timer(m_log)
{
}

void Recorder::logDevice()
{
    CUdevice device = 0;
    driver().cuCtxGetDevice(&device);
    if (m_loggedDevices.insert(device).second)
        m_log.add("device", {{"profile", deviceRecord(device)}});
}

Resource* Recorder::follow(std::string_view call, const CaptureRecord& descriptor)
{
    Result<Descriptor> known = descriptorOfRecord(descriptor);
    if (!known) {
        m_log.admit("An array is of a format that Texelbench does not know: " + known.error().cause);
        return nullptr;
    }
    known->mipLevels = std::min(known->mipLevels, known->fullMipCount());
    known->offset = 0;
    logDevice();
    m_log.add("create", {{"call", call}, {"resource", m_resourceCount}, {"descriptor", descriptor}});
    return &m_resources.emplace_back(Resource{m_resourceCount++, *known, currentContext()});
}

void Recorder::created(std::string_view call, const CaptureRecord& descriptor, CUarray array,
                       CUmipmappedArray mipmapped)
{
    const std::scoped_lock lock(m_mutex);
    if (Resource* resource = follow(call, descriptor)) {
        resource->array = array;
        resource->mipmapped = mipmapped;
        m_parts[array != nullptr ? static_cast<const void*>(array) : mipmapped] = {resource};
    }
}

void Recorder::derived(CUarray handle, const void* from, size_t level, size_t plane)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto whole = m_parts.find(from); whole != m_parts.end() && handle != from)
        m_parts[handle] = {whole->second.resource, level, plane};
}

void Recorder::snapshot(size_t event, Resource& resource, const Result<void>& readiness)
{
    const ScopedContext scope(resource.context);
    const Result<CaptureRecord> taken = readiness.and_then([&] { return m_store.take(resource); });
    resource.owedTo.reset();
    const std::string file = taken ? taken->at("file").get<std::string>() : "";
    if (std::exchange(resource.file, file) == file && taken)
        return;
    // A thread that waited long for its own event must not list new texels ahead of older ones.
    if (taken)
        resource.event = std::max(resource.event, event);
    CaptureRecord fields{{"event", taken ? resource.event : event}, {"resource", resource.id}};
    fields.update(taken ? *taken : CaptureRecord{{"skipped", taken.error().cause}});
    m_log.add("snapshot", fields);
}

Result<void> Recorder::awaitWork(CUstream stream, double seconds)
{
    if (Marks marks; stream != nullptr)
        return marks.add(stream).and_then([&] { return marks.await(seconds); });
    if (const std::optional<Marks> marks = TB_TRY(m_streams.markContext()))
        return marks->await(seconds);
    return fail(ErrorKind::DeviceError, "Texelbench could not wait for the GPU while a CUDA graph was being captured");
}

void Recorder::snapshotAfter(size_t event, CUstream stream, const Choice& isChosen)
{
    std::unique_lock lock(m_mutex);
    std::map<CUcontext, Result<void>> readiness;
    for (const Resource& resource : m_resources) {
        if (isChosen(resource))
            readiness.emplace(resource.context, Result<void>());
    }
    const double patience = m_stalled.contains(stream) ? 0.01 : m_settings.patience;
    lock.unlock();
    for (auto& [context, ready] : readiness) {
        const ScopedContext scope(stream != nullptr ? nullptr : context);
        ready = awaitWork(stream, patience);
    }
    lock.lock();
    for (Resource& resource : m_resources) {
        const auto ready = readiness.find(resource.context);
        if (ready == readiness.end() || !isChosen(resource))
            continue;
        if (!ready->second && ready->second.error().kind == ErrorKind::Cancelled)
            m_stalled.insert(stream);
        else
            m_stalled.erase(stream);
        snapshot(event, resource, ready->second);
    }
    logFinishedTimings();
}

void Recorder::payOwedSnapshots()
{
    std::vector<size_t> events;
    {
        const std::scoped_lock lock(m_mutex);
        for (const Resource& resource : m_resources) {
            if (resource.owedTo)
                events.push_back(*resource.owedTo);
        }
    }
    for (const size_t event : events)
        snapshotAfter(event, nullptr, [event](const Resource& resource) { return resource.owedTo == event; });
}

void Recorder::remove(const Choice& isChosen)
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_parts, [&](const auto& part) { return isChosen(*part.second.resource); });
    m_resources.remove_if(isChosen);
}

void Recorder::drop(std::string_view call, const Choice& isChosen)
{
    std::vector<size_t> ids;
    {
        const std::scoped_lock lock(m_mutex);
        for (const Resource& resource : m_resources) {
            if (isChosen(resource))
                ids.push_back(resource.id);
        }
    }
    for (const size_t id : ids) {
        payOwedSnapshots();
        const auto isIt = [id](const Resource& resource) { return resource.id == id; };
        const size_t event = m_log.add("destroy", {{"call", call}, {"resource", id}});
        if (m_settings.beforeDestruction)
            snapshotAfter(event, nullptr, isIt);
        remove(isIt);
    }
}

void Recorder::destroying(std::string_view call, const void* handle)
{
    drop(call, [handle](const Resource& resource) {
        return handle != nullptr && (resource.array == handle || resource.mipmapped == handle);
    });
}

void Recorder::freeing(std::string_view call, CUdeviceptr allocation)
{
    drop(call, [allocation](const Resource& resource) {
        CUdeviceptr base = 0;
        return resource.address != 0 &&
               driver().cuMemGetAddressRange(&base, nullptr, resource.address) == CUDA_SUCCESS && base == allocation;
    });
}

CaptureRecord Recorder::describe(const CUDA_RESOURCE_DESC& resource)
{
    if (isMemory(resource))
        return {{"descriptor", memoryRecord(resource)}};
    const std::scoped_lock lock(m_mutex);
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
    std::unique_lock lock(m_mutex);
    Resource* under = nullptr;
    if (isMemory(resource)) {
        Descriptor wanted = descriptorOfRecord(memoryRecord(resource)).value_or(Descriptor());
        wanted.offset = 0;
        const auto same = std::ranges::find_if(m_resources, [&](const Resource& each) {
            return each.address == resource.res.linear.devPtr && each.descriptor == wanted;
        });
        under = same != m_resources.end() ? &*same : follow("cuTexObjectCreate", memoryRecord(resource));
    } else if (const auto part = m_parts.find(resource.res.array.hArray); part != m_parts.end()) {
        under = part->second.resource;
    }
    if (under == nullptr)
        return m_log.admit(
            "A texture or surface is over an array from a graphics API or external memory, which is not followed.");
    under->address = isMemory(resource) ? resource.res.linear.devPtr : 0;
    ++under->objects;
    under->hasSurface = under->hasSurface || isSurface;
    const size_t id = m_objects[{isSurface, object}] = under->id;
    fields["resource"] = id;
    const size_t event = m_log.add(isSurface ? "surface" : "texture", fields);
    // What kernels can write needs a first state, or the first of them would be blamed for all that it holds.
    const bool needsFirstState =
        under->file.empty() && (isMemory(resource) ? m_settings.afterUploads || m_settings.afterKernels
                                                   : isSurface && m_settings.afterKernels);
    lock.unlock();
    if (needsFirstState)
        snapshotAfter(event, nullptr, [id](const Resource& each) { return each.id == id; });
}

void Recorder::objectDestroying(std::string_view call, bool isSurface, unsigned long long object)
{
    std::unique_lock lock(m_mutex);
    const auto node = m_objects.extract({isSurface, object});
    const auto under = node ? std::ranges::find(m_resources, node.mapped(), &Resource::id) : m_resources.end();
    if (under == m_resources.end())
        return;
    const bool endsMemory = --under->objects == 0 && under->address != 0;
    lock.unlock();
    if (endsMemory)
        drop(call, [&](const Resource& each) { return each.id == node.mapped(); });
    else
        m_log.add("release", {{"call", call}, {"resource", node.mapped()}});
}

Recorder::Part Recorder::partAt(const CopySide& side)
{
    if (side.type == CU_MEMORYTYPE_ARRAY)
        return m_parts.contains(side.array) ? m_parts[side.array] : Part();
    const auto holder = std::ranges::find_if(
        m_resources, [&](const Resource& each) { return side.type != CU_MEMORYTYPE_HOST && each.holds(side.address); });
    return {holder != m_resources.end() ? &*holder : nullptr};
}

bool Recorder::concerns(const CopyCall& copy)
{
    const std::scoped_lock lock(m_mutex);
    return partAt(copy.source).resource != nullptr || partAt(copy.target).resource != nullptr;
}

size_t Recorder::elementBytes(CUarray array)
{
    const std::scoped_lock lock(m_mutex);
    const Part part = partAt({CU_MEMORYTYPE_ARRAY, array});
    return part.resource != nullptr ? part.resource->descriptor.format.plane(part.plane).bytes : 0;
}

CaptureRecord Recorder::describe(const CopyCall& copy)
{
    const std::scoped_lock lock(m_mutex);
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
    const std::scoped_lock lock(m_mutex);
    m_timer.logFinished();
}

void Recorder::copied(std::string_view call, const CopyCall& copy, CUstream stream, CUevent start, double seconds)
{
    CUevent end = nullptr;
    if (start != nullptr && driver().cuEventCreate(&end, CU_EVENT_DEFAULT) == CUDA_SUCCESS)
        driver().cuEventRecord(end, stream);
    std::unique_lock lock(m_mutex);
    CaptureRecord fields = describe(copy);
    fields.update({{"call", call}, {"seconds", start == nullptr ? CaptureRecord(seconds) : CaptureRecord()}});
    const size_t event = m_log.add("copy", fields);
    logFinishedTimings();
    if (end != nullptr)
        m_timer.add(event, start, end);

    Resource* written = partAt(copy.target).resource;
    if (written == nullptr || !m_settings.afterUploads)
        return;
    const size_t whole = arrayBytes(written->descriptor);
    if (whole >= kPiecewiseFrom && copy.size.width * copy.size.height * copy.size.depth < whole) {
        written->owedTo = event;
        return;
    }
    const size_t id = written->id;
    lock.unlock();
    snapshotAfter(event, stream, [id](const Resource& each) { return each.id == id; });
}

bool Recorder::isCapturing(CUstream stream)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (!m_streams.isAnyCapturing() ||
        (driver().cuStreamIsCapturing(stream, &status) == CUDA_SUCCESS && status == CU_STREAM_CAPTURE_STATUS_NONE))
        return false;
    m_log.admit(
        "The kernels and copies within a CUDA graph are not listed one by one: each launch of the graph is one step.");
    return true;
}

void Recorder::launched(const char* symbol, CaptureRecord fields, CUstream stream, bool isGraph)
{
    std::unique_lock lock(m_mutex);
    if (m_resources.empty() || isCapturing(stream))
        return;
    const std::optional<LaunchFilter::Chosen> launch = m_launches.choose(symbol);
    if (!launch)
        return;
    fields.update({{"name", launch->name}, {"number", launch->number}});
    const size_t event = m_log.add("launch", fields);
    lock.unlock();
    snapshotAfter(event, stream, [isGraph, context = currentContext()](const Resource& each) {
        return each.context == context && (isGraph || each.hasSurface || each.address != 0);
    });
}

void Recorder::failed(std::string_view call, const std::string& error, const CaptureRecord& fields)
{
    const std::scoped_lock lock(m_mutex);
    logDevice();
    CaptureRecord record{{"call", call}, {"error", error}};
    record.update(fields);
    m_log.add("failure", record);
}

void Recorder::ending(std::string_view call, bool isExit)
{
    payOwedSnapshots();
    std::unique_lock lock(m_mutex);
    logFinishedTimings();
    if (m_resources.empty() || !m_settings.beforeDestruction)
        return;
    lock.unlock();
    snapshotAfter(m_log.add("end", {{"call", call}}), nullptr, [](const Resource&) { return true; });
    if (isExit)
        remove([](const Resource&) { return true; });
}

void Recorder::forget(CUcontext context)
{
    m_streams.forget(context);
    const std::scoped_lock lock(m_mutex);
    m_timer.forget(context);
    for (const Resource& resource : m_resources) {
        if (resource.context == context)
            m_log.add("destroy", {{"call", "the end of its context"}, {"resource", resource.id}});
    }
    remove([context](const Resource& resource) { return resource.context == context; });
}

} // namespace tb::agent
