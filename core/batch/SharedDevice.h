#pragma once

#include "device/Device.h"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

namespace tb {

/// Lets several threads work with one device. They take turns call by call, so whatever one does between its calls,
/// such as decoding or writing a file, overlaps with the others' use of the device.
class SharedDevice {
public:
    /// Borrows the device, which nothing else may call meanwhile.
    explicit SharedDevice(Device& device) : m_device(device) {}

    /// What one thread calls in the device's place. It cannot be reset, and must not outlive this object.
    std::unique_ptr<Device> share();

    /// Runs `work`, which may call the device itself, as soon as the present call has ended. Until then, `waiting` is
    /// called every few milliseconds. Only one thread may use this.
    void interrupt(const std::function<void()>& work, const std::function<void()>& waiting);

private:
    class Share;

    Device& m_device;
    std::mutex m_queue; ///< Held by the share that is calling the device, or is next.
    std::timed_mutex m_turn;
    std::atomic<bool> m_isInterrupted = false;
};

} // namespace tb
