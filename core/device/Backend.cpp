#include "device/Backend.h"

#include "device/Device.h"

#include <algorithm>

namespace tb {
namespace {

Result<std::unique_ptr<Device>> openFirstWorking(const Backends& backends, Notes& notes)
{
    for (const Backend& backend : backends) {
        const Enumeration found = backend.enumerate();
        if (found.devices.empty() && found.driverInstalled)
            notes.push_back(fmt::format("No {} device is used. {}", backend.name, found.whyNone));
        for (size_t index = 0; index < found.devices.size(); ++index) {
            auto device = backend.open(index);
            if (device)
                return device;
            notes.push_back(
                fmt::format("The device {} is not used. {}", found.devices[index].id, device.error().cause));
        }
    }
    return fail(ErrorKind::MissingDevice, "No device could be opened.");
}

} // namespace

Result<std::unique_ptr<Device>> openDevice(const Backends& backends, std::string_view id, Notes& notes)
{
    const std::vector<std::string> parts = split(toLower(id), ":");
    if (parts == std::vector<std::string>{"auto"})
        return openFirstWorking(backends, notes);

    const auto backend = std::ranges::find(backends, parts[0], &Backend::name);
    const auto index = parts.size() == 2 ? parseUnsigned(parts[1]) : std::optional<size_t>(0);
    if (backend == backends.end() || !index || parts.size() > 2)
        return fail(ErrorKind::BadArgument, "\"{}\" is not a device. Use auto, cpu, cuda:N or opencl:N.", id);

    const std::string attempt = fmt::format("use the device {}", id);
    const Enumeration found = backend->enumerate();
    if (*index < found.devices.size())
        return attempting(attempt, backend->open(*index));

    std::vector<std::string> present;
    std::ranges::transform(found.devices, std::back_inserter(present), &DeviceInfo::id);
    const std::string cause =
        present.empty() ? found.whyNone : fmt::format("This machine has {}.", joinAsSentence(present));
    return Failure(Error{ErrorKind::MissingDevice, cause, attempt});
}

} // namespace tb
