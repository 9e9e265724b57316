#include "device/PcieLink.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <fstream>

namespace tb {
namespace {

/// Gigatransfers per second in one lane, by generation.
constexpr std::array kLaneRates{2.5, 5.0, 8.0, 16.0, 32.0, 64.0, 128.0};

PcieLink linkFromNvml(const std::string& address)
{
    void* library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_NODELETE);
    if (library == nullptr)
        return {};
    // Each function returns 0 for success.
    const auto call = [library]<class... Args>(const char* name, Args... arguments) {
        auto* function = reinterpret_cast<int (*)(Args...)>(dlsym(library, name));
        return function != nullptr && function(arguments...) == 0;
    };
    PcieLink link;
    if (call("nvmlInit_v2")) {
        if (void* device = nullptr; call("nvmlDeviceGetHandleByPciBusId_v2", address.c_str(), &device)) {
            call("nvmlDeviceGetMaxPcieLinkGeneration", device, &link.generation);
            call("nvmlDeviceGetCurrPcieLinkWidth", device, &link.lanes);
        }
        call("nvmlShutdown");
    }
    dlclose(library);
    return link;
}

PcieLink linkFromKernel(const std::string& address)
{
    const auto number = [&](const char* file) {
        double value = 0;
        std::ifstream(fmt::format("/sys/bus/pci/devices/{}/{}", address, file)) >> value;
        return value;
    };
    const double slot = number("../max_link_speed");
    const double rate = slot > 0 ? std::min(slot, number("max_link_speed")) : number("max_link_speed");
    return {static_cast<int>(std::ranges::upper_bound(kLaneRates, rate) - kLaneRates.begin()),
            static_cast<int>(number("current_link_width"))};
}

} // namespace

double PcieLink::gigabytesPerSecond() const
{
    constexpr std::array kPayloadShares{0.8, 0.8, 128.0 / 130, 128.0 / 130, 128.0 / 130, 242.0 / 256, 242.0 / 256};
    const size_t index = std::clamp<size_t>(generation, 1, kLaneRates.size()) - 1;
    return kLaneRates[index] * kPayloadShares[index] * lanes / 8;
}

std::string PcieLink::name() const
{
    return fmt::format("PCIe {} x{}", generation, lanes);
}

std::optional<PcieLink> findPcieLink(const std::string& pciAddress)
{
    for (const auto source : {linkFromNvml, linkFromKernel}) {
        if (const PcieLink link = pciAddress.empty() ? PcieLink{} : source(pciAddress);
            link.generation > 0 && link.lanes > 0)
            return link;
    }
    return std::nullopt;
}

} // namespace tb
