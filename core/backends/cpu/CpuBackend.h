#pragma once

#include "device/Backend.h"

namespace tb {

/// A device in host memory that enforces the limits of a profile and refuses to hold more than `memoryBudget` bytes.
std::unique_ptr<Device> makeCpuDevice(const Limits& profile, size_t memoryBudget);

/// One CPU device with the H100's limits and the memory that the machine has free.
Backend cpuBackend();

} // namespace tb
