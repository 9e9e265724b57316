#pragma once

#include "app/agent/Driver.h"
#include "app/agent/EventLog.h"

// The driver's structures as the log has them.

namespace tb::agent {

/// True for linear and pitched memory.
bool isMemory(const CUDA_RESOURCE_DESC& resource);
/// The descriptor of a resource that isMemory().
CaptureRecord memoryRecord(const CUDA_RESOURCE_DESC& resource);
/// In the form of a device profile.
CaptureRecord deviceRecord(CUdevice device);

} // namespace tb::agent
