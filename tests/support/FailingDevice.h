#pragma once

#include "device/Backend.h"

#include <atomic>

namespace tb::test {

/// Shared with a failing device, whose thread may be another.
struct Faults {
    static constexpr const char* kCause = "The test device was told to fail here.";

    /// Counts down with each allocation, copy and launch. The one that takes it to 0 fails.
    std::atomic<long> callsLeft = 0;
    std::atomic<bool> isLost = false; ///< Every call fails, as in a context after a fault.
    std::atomic<long> liveArrays = 0;
    std::function<void()> beforeUpload = [] {}; ///< Set it only while the device is idle.
};

/// A CPU device that fails on demand. A copy or launch that fails has written its target all the same, as on a GPU.
std::unique_ptr<Device> makeFailingDevice(std::shared_ptr<Faults> faults);

/// With that one device, named "failing:0".
Backend failingBackend(const std::shared_ptr<Faults>& faults);

} // namespace tb::test
