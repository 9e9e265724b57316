#pragma once

#include "device/CopyEngine.h"
#include "device/Device.h"

namespace tb::cpu {

/// Copies are memcpy, and each stream is a thread. Borrows the device.
std::unique_ptr<CopyEngine> makeCopyEngine(Device& device);

} // namespace tb::cpu
