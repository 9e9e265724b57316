#pragma once

#include "device/Device.h"
#include "opencl/Api.h"

namespace tb::opencl {

/// It allocates and copies. Pixel work runs on the CPU code through region copies, so that no kernel is written twice.
std::unique_ptr<Device> makeDevice(DeviceInfo info, Limits limits, Context context);

} // namespace tb::opencl
