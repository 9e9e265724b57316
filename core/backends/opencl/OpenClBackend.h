#pragma once

#include "device/Backend.h"
#include "device/Device.h"

namespace tb {

/// The devices of every OpenCL platform. The loader is looked for on first use, so this is safe where there is none.
Backend openClBackend();

} // namespace tb
