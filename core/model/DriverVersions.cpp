#include "model/DriverVersions.h"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace tb {

std::string cudaVersionText(int version)
{
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string driverTitle(int version)
{
    // The branches that came with the versions in the format table.
    constexpr std::array<std::pair<int, int>, 2> kBranches{{{12050, 555}, {12080, 570}}};
    for (const auto& [cuda, branch] : kBranches) {
        if (cuda == version)
            return fmt::format("driver {} (CUDA {})", branch, cudaVersionText(version));
    }
    return fmt::format("a driver for CUDA {}", cudaVersionText(version));
}

std::string needsDriverText(std::string_view subject, int since, const Limits& limits)
{
    return fmt::format("{} needs {} or later, and this one has CUDA {}.", subject, driverTitle(since),
                       cudaVersionText(limits.driverVersion));
}

Format standInFormat(Format format, const Limits& limits)
{
    // NV12 is older than the video flag, but later drivers refuse it without that.
    if (!limits.predates(format.row().since) && !(format.isYuv() && limits.predates(kVideoFlagSince)))
        return format;
    return {format.isYuv() ? Encoding::F32 : Encoding::Unorm16, 4};
}

} // namespace tb
