#pragma once

#include "cuda/Driver.h"
#include "device/CopyEngine.h"
#include "device/Device.h"

namespace tb::cuda {

/// Borrows the device.
std::unique_ptr<CopyEngine> makeCopyEngine(Device& device, ContextPtr context);

} // namespace tb::cuda
