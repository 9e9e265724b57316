#pragma once

#include "device/CopyEngine.h"
#include "device/Device.h"
#include "opencl/Api.h"

namespace tb::opencl {

/// Linear memory is a buffer, pinned memory a mapped one, a stream a queue, and an event a marker. Borrows both.
std::unique_ptr<CopyEngine> makeCopyEngine(Device& device, const Context& context);

} // namespace tb::opencl
