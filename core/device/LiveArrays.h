#pragma once

#include "base/Progress.h"
#include "device/Array.h"
#include "model/HostImage.h"

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <optional>

namespace tb {

class Device;

/// The arrays that a device has made and that still exist, so that they can outlive its context.
class LiveArrays : public std::enable_shared_from_this<LiveArrays> {
public:
    /// Returns the pointer to hand out, which takes the array off the list when it dies, on any thread.
    ArrayPtr track(ArrayPtr array);

    using Restart = std::function<Result<void>(std::span<Array* const>)>;
    /// Reads every array into host memory, calls `restart`, and uploads them again.
    Result<void> carryAcross(const Restart& restart, Device& device, const Progress& progress);
    /// Fails while the arrays are in host memory only.
    Result<void> checkOnDevice() const;

private:
    struct Entry {
        Array* array;
        std::optional<HostImage> parked;
    };

    Result<void> park(Device& device, const Progress& progress);
    Result<void> bringBack(Device& device);

    /// Held while an array is destroyed, which may destroy its parent.
    std::recursive_mutex m_mutex;
    std::list<Entry> m_entries;
    std::atomic<bool> m_areParked = false;
};

} // namespace tb
