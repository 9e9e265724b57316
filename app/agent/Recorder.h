#pragma once

#include "app/agent/BufferRecorder.h"
#include "app/agent/CopyTimer.h"

#include <list>

namespace tb::agent {

/// Follows the program's arrays, its textures and its copies, and owns what the recording of buffers and launches
/// shares with that.
class Recorder {
public:
    Recorder(const std::filesystem::path& folder, CaptureSettings settings);

    const CaptureSettings& settings() const { return m_settings; }
    EventLog& log() { return m_log; }
    Watcher& watcher() { return m_watcher; }
    BufferRecorder& buffers() { return m_buffers; }
    LaunchFilter& launchFilter() { return m_launchFilter; }
    std::list<TrackedArray>& arrays() { return m_resources; }
    /// Null for one that is not followed.
    TrackedArray* arrayNamed(CUarray handle);
    /// What is under a texture or surface object, or null, and whether that is a surface.
    std::pair<TrackedArray*, bool> objectNamed(unsigned long long handle);

    void created(std::string_view call, const CaptureRecord& descriptor, CUarray array, CUmipmappedArray mipmapped);
    /// The program got the handle of a level or a plane.
    void derived(CUarray handle, const void* from, size_t level, size_t plane);
    void destroying(std::string_view call, const void* handle);
    /// Without `bytes`, the whole allocation that begins there.
    void freeing(std::string_view call, CUdeviceptr address, std::optional<size_t> bytes);
    /// Before the program allocates. Where the GPU's memory is short, the shadows move to the host.
    void makeRoom(size_t bytes);

    /// The fields that name the resource of a texture or surface, or that describe it if it is memory.
    CaptureRecord describe(const CUDA_RESOURCE_DESC& resource);
    void objectCreated(bool isSurface, unsigned long long object, const CUDA_RESOURCE_DESC& resource,
                       CaptureRecord fields);
    void objectDestroying(std::string_view call, bool isSurface, unsigned long long object);

    CaptureRecord describe(const CopyCall& copy);
    bool lists(const CopyCall& copy);
    /// 0 for an array that is not followed.
    size_t elementBytes(CUarray array);
    /// `start` was recorded on `stream` before an asynchronous copy. A blocking one has `seconds` instead.
    void copied(std::string_view call, const CopyCall& copy, CUstream stream, CUevent start, double seconds);

    void logFinishedTimings();

    void beforeLaunch();
    /// For writes whose places are not known: to an array or, without one, to any array or buffer.
    void noteAllWritten(CUarray handle);
    void failed(std::string_view call, const std::string& error, const CaptureRecord& fields);

    /// True, and admitted, if the stream's work goes into a graph instead of running.
    bool isCapturing(CUstream stream);
    /// Before the program ends or calls something that may destroy a context.
    void ending(std::string_view call);
    void forget(CUcontext context);
    /// Ends the recording, and frees the shadows.
    void stop();

private:
    struct Part {
        TrackedArray* resource = nullptr;
        size_t level = 0;
        size_t plane = 0;
    };

    using Choice = std::function<bool(const TrackedArray&)>;

    TrackedArray* follow(std::string_view call, const CaptureRecord& descriptor);
    Part partAt(const CopySide& side);
    void noteUpload(const Part& part, const CopyCall& copy);
    /// Waits for the stream or else for each context, and takes the snapshots that belong to the event.
    void snapshotAfter(size_t event, CUstream stream, const Choice& isChosen);
    bool needsLastSnapshot(const TrackedArray& resource) const;
    std::vector<Watched*> allWatched();
    void payOwedSnapshots();
    void drop(std::string_view call, const Choice& isChosen);
    void remove(const Choice& isChosen);
    void logDevice();

    const CaptureSettings m_settings;
    EventLog m_log;
    Watcher m_watcher; ///< It has the memory of the shadows, and so outlives them.
    LaunchFilter m_launchFilter;
    BufferRecorder m_buffers;

    std::list<TrackedArray> m_resources;
    std::map<const void*, Part> m_parts; ///< By the handles of arrays, levels and planes.
    std::map<std::pair<bool, unsigned long long>, size_t> m_objects;
    CopyTimer m_timer;
    std::set<CUdevice> m_loggedDevices;
    size_t m_resourceCount = 0;
    /// The count of lines and the epoch after the latest end. Each library releases the context once more.
    std::pair<size_t, size_t> m_endedAt;
};

} // namespace tb::agent
