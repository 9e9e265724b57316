#pragma once

#include "app/agent/CopyTimer.h"
#include "app/agent/LaunchFilter.h"
#include "app/agent/ProgramStreams.h"
#include "app/agent/Snapshots.h"

#include <functional>
#include <list>
#include <map>

namespace tb::agent {

/// One end of a copy, in the driver's units.
struct CopySide {
    CUmemorytype type = CU_MEMORYTYPE_HOST;
    CUarray array = nullptr;
    CUdeviceptr address = 0;
    size_t xBytes = 0, y = 0, z = 0;
    size_t pitch = 0;
    size_t rows = 0; ///< Of one image in linear memory.
};

struct CopyCall {
    CopySide source, target;
    Extent size; ///< The width is in bytes.
};

/// Follows the program's resources, and decides when to take snapshots. Any thread may call it. It holds no lock while
/// it waits for the GPU, since another thread of the program may have to act first.
class Recorder {
public:
    Recorder(const std::filesystem::path& folder, CaptureSettings settings);

    const CaptureSettings& settings() const { return m_settings; }
    EventLog& log() { return m_log; }
    ProgramStreams& streams() { return m_streams; }

    void created(std::string_view call, const CaptureRecord& descriptor, CUarray array, CUmipmappedArray mipmapped);
    /// The program got the handle of a level or a plane.
    void derived(CUarray handle, const void* from, size_t level, size_t plane);
    void destroying(std::string_view call, const void* handle);
    void freeing(std::string_view call, CUdeviceptr allocation);

    /// The fields that name the resource of a texture or surface, or that describe it if it is memory.
    CaptureRecord describe(const CUDA_RESOURCE_DESC& resource);
    void objectCreated(bool isSurface, unsigned long long object, const CUDA_RESOURCE_DESC& resource,
                       CaptureRecord fields);
    void objectDestroying(std::string_view call, bool isSurface, unsigned long long object);

    CaptureRecord describe(const CopyCall& copy);
    bool concerns(const CopyCall& copy);
    /// 0 for an array that is not followed.
    size_t elementBytes(CUarray array);
    /// `start` was recorded on `stream` before an asynchronous copy. A blocking one has `seconds` instead.
    void copied(std::string_view call, const CopyCall& copy, CUstream stream, CUevent start, double seconds);

    void logFinishedTimings();

    void launching() { payOwedSnapshots(); }
    void launched(const char* symbol, CaptureRecord fields, CUstream stream, bool isGraph);
    void failed(std::string_view call, const std::string& error, const CaptureRecord& fields);

    /// True, and admitted, if the stream's work goes into a graph instead of running.
    bool isCapturing(CUstream stream);
    /// Before the program ends or calls something that may destroy a context.
    void ending(std::string_view call, bool isExit);
    void forget(CUcontext context);

private:
    struct Part {
        Resource* resource = nullptr;
        size_t level = 0;
        size_t plane = 0;
    };

    using Choice = std::function<bool(const Resource&)>;

    Resource* follow(std::string_view call, const CaptureRecord& descriptor);
    Part partAt(const CopySide& side);
    /// For the work that a stream has now or, without one, that the current context has.
    Result<void> awaitWork(CUstream stream, double seconds);
    /// Waits for the stream or else for each context, and takes the snapshots that belong to the event.
    void snapshotAfter(size_t event, CUstream stream, const Choice& isChosen);
    void snapshot(size_t event, Resource& resource, const Result<void>& readiness);
    void payOwedSnapshots();
    void drop(std::string_view call, const Choice& isChosen);
    void remove(const Choice& isChosen);
    void logDevice();

    const CaptureSettings m_settings;
    EventLog m_log;
    SnapshotStore m_store;
    ProgramStreams m_streams;

    std::recursive_mutex m_mutex;
    std::list<Resource> m_resources;
    std::map<const void*, Part> m_parts; ///< By the handles of arrays, levels and planes.
    std::map<std::pair<bool, unsigned long long>, size_t> m_objects;
    LaunchFilter m_launches;
    CopyTimer m_timer;
    std::set<CUdevice> m_loggedDevices;
    /// Streams that have outlasted our patience, and are not waited for until they catch up.
    std::set<CUstream> m_stalled;
    size_t m_resourceCount = 0;
};

} // namespace tb::agent
