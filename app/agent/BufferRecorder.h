#pragma once

#include "app/agent/BufferTable.h"
#include "app/agent/CopyCall.h"
#include "app/agent/LaunchFilter.h"
#include "app/agent/Watcher.h"

namespace tb::agent {

/// Follows the program's buffers from their allocation through their copies to their end.
class BufferRecorder {
public:
    BufferRecorder(const CaptureSettings& settings, EventLog& log, Watcher& watcher, const LaunchFilter& launches);

    BufferTable& table() { return m_table; }

    /// Takes its kind, address, bytes, call and rows.
    void allocated(Buffer buffer);
    /// That range of virtual memory has become readable on a device.
    void mapped(std::string_view call, CUdeviceptr address, size_t bytes, CUdevice device);
    /// Ends the buffers in that range. What they have beyond it goes on as new ones.
    void freeing(std::string_view call, CUdeviceptr address, size_t bytes);

    /// Its number in the log, which is first told of it if need be.
    size_t logOnce(Buffer& buffer);
    /// The fields that name an address within it.
    CaptureRecord placeOf(Buffer& buffer, CUdeviceptr address);
    Buffer* at(const CopySide& side);
    /// Whether allocations and copies are listed now. Where they get no snapshots, only the first ones are.
    bool isListing();

    void copying(const CopyCall& copy);
    /// `event` is empty where the copy is not listed.
    void copied(const CopyCall& copy, std::optional<size_t> event);

    /// Takes the snapshots that were put off, and gives new buffers the shadows that tell what is written from now on.
    void beforeLaunch();
    void takeDeferredSnapshots();
    bool hasListed();
    void storeAll(size_t event);
    void forget(CUcontext context);

private:
    void storeLast(size_t event, Buffer& buffer);
    /// Brings the shadow up to date. Its context must be current.
    Result<void> check(const Span& span);

    const CaptureSettings& m_settings;
    EventLog& m_log;
    Watcher& m_watcher;
    const LaunchFilter& m_launches;
    BufferTable m_table;
    // By their addresses.
    std::set<CUdeviceptr> m_new;
    std::set<CUdeviceptr> m_owed;
    size_t m_listings = 0;
};

} // namespace tb::agent
