#pragma once

#include <optional>
#include <string>

namespace tb {

struct PcieLink {
    int generation = 0; ///< The highest that both ends take. An idle link runs slower.
    int lanes = 0;

    /// In one direction, after the line code and before packet headers.
    double gigabytesPerSecond() const;
    /// "PCIe 5 x16".
    std::string name() const;
};

/// From NVIDIA's management library or else the kernel, for an address such as "0000:3b:00.0".
std::optional<PcieLink> findPcieLink(const std::string& pciAddress);

} // namespace tb
