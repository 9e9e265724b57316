#pragma once

#include "base/Text.h"
#include "device/DeviceInfo.h"

#include <functional>
#include <memory>

namespace tb {

class Device;
class SharedGpu;

struct Enumeration {
    std::vector<DeviceInfo> devices;
    std::string whyNone;          ///< Sentences, where there is no device.
    bool driverInstalled = false; ///< The user has reason to expect a device, so its absence deserves a note.
};

/// One kind of device. Its functions may be called from any thread.
struct Backend {
    std::string name;
    std::function<Enumeration()> enumerate;
    /// Takes an index into what enumerate() returned.
    std::function<Result<std::unique_ptr<Device>>(size_t)> open;
    /// Takes the digits of a GPU's UUID. Null where programs cannot share the memory of such devices.
    std::function<Result<std::unique_ptr<SharedGpu>>(std::string_view)> share;
};

using Backends = std::vector<Backend>;

/// Opens "auto", "cpu", "cuda", "cuda:N" or "opencl:N". "auto" takes the first back end with a working device, and
/// notes why it passed over one whose driver is installed. A named device that is missing is an error, never a
/// fallback.
Result<std::unique_ptr<Device>> openDevice(const Backends& backends, std::string_view id, Notes& notes);

} // namespace tb
