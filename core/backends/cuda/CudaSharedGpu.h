#pragma once

#include "device/SharedGpu.h"

namespace tb::cuda {

/// By the 32 hexadecimal digits of its UUID, since ordinals differ between processes.
Result<std::unique_ptr<SharedGpu>> openSharedGpu(std::string_view uuid);

} // namespace tb::cuda
