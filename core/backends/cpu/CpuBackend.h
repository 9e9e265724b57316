#pragma once

#include "device/Backend.h"
#include "device/Device.h"

namespace tb {

/// A device in host memory that enforces the limits of a profile and refuses to hold more than `memoryBudget` bytes.
/// `peers` are other CPU devices, whose arrays it may copy as a GPU copies a peer's.
std::unique_ptr<Device> makeCpuDevice(const Limits& profile, size_t memoryBudget, const std::string& id = "cpu",
                                      const std::vector<std::string>& peers = {});

/// One CPU device with the H100's limits and the memory that the machine has free.
Backend cpuBackend();

} // namespace tb
