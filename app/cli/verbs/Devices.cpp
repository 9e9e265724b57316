#include "app/Backends.h"
#include "app/cli/Invocation.h"
#include "device/Pinning.h"

namespace tb::cli {
namespace {

Result<Answer> runDevices(Invocation& invocation)
{
    Report& report = invocation.report();
    Device* inUse = TB_TRY(invocation.device());
    const std::string chosen = inUse->info().id;
    report.notes(pinningNotes(*inUse));
    Json devices = Json::array();
    Json missing = Json::array();
    for (const Backend& backend : allBackends()) {
        const Enumeration found = backend.enumerate();
        for (const DeviceInfo& device : found.devices) {
            devices.push_back(
                {{"id", device.id}, {"name", device.name}, {"backend", device.backend}, {"emulated", device.emulated}});
            report.line("{:<8} {}{}", device.id, device.name, device.id == chosen ? "  (in use)" : "");
        }
        if (found.devices.empty()) {
            missing.push_back({{"backend", backend.name}, {"reason", found.whyNone}});
            report.line("{:<8} not available. {}", backend.name, found.whyNone);
        }
    }
    report.json().update({{"devices", devices}, {"unavailable", missing}});
    return Answer::Yes;
}

} // namespace

Verb devicesVerb()
{
    return {"devices", "List the devices, and why a back end is missing", "texelbench-cli devices", deviceOption(),
            runDevices};
}

} // namespace tb::cli
