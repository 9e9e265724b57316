#pragma once

#include "device/Backend.h"
#include "device/Device.h"

namespace tb {

/// The machine's CUDA GPUs. The driver is loaded on first use, so this is safe where there is none.
Backend cudaBackend();

} // namespace tb
