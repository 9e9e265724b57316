#include "cuda/Compatibility.h"

#include "model/DriverVersions.h"

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

namespace tb::cuda {
namespace {

constexpr int kOldestToolkit = 12;

/// A toolkit's programs run on every driver of its major version, and on later ones.
std::string oldestDriverFor(int major)
{
    switch (major) {
    case 12: return "driver 525";
    case 13: return "driver 580";
    default: return fmt::format("a driver for CUDA {}.0", major);
    }
}

/// " 535.104.05" from the name of the library that holds `function`. WSL2's has no such name.
std::string releaseOf(void* function)
{
    Dl_info found{};
    if (dladdr(function, &found) == 0)
        return {};
    std::error_code ignored;
    const std::string name = std::filesystem::canonical(found.dli_fname, ignored).filename();
    const std::string stem = "libcuda.so.";
    return name.starts_with(stem) && name.find('.', stem.size()) == stem.size() + 3 ? " " + name.substr(stem.size())
                                                                                    : "";
}

} // namespace

std::string whyDriverIsTooOld(void* library)
{
    void* function = dlsym(library, "cuDriverGetVersion");
    int version = 0;
    if (function == nullptr || reinterpret_cast<decltype(&cuDriverGetVersion)>(function)(&version) != CUDA_SUCCESS ||
        version / 1000 >= CUDA_VERSION / 1000)
        return {};
    std::string wayOut;
    if (version / 1000 >= kOldestToolkit)
        wayOut = fmt::format(", or build Texelbench with CUDA Toolkit {}, which runs on this one", version / 1000);
    else if (CUDA_VERSION / 1000 > kOldestToolkit)
        wayOut = fmt::format(". Even a build with CUDA Toolkit {} needs {}", kOldestToolkit,
                             oldestDriverFor(kOldestToolkit));
    return fmt::format("The NVIDIA driver{} is for CUDA {}. This Texelbench was built with CUDA {}, which needs {} or "
                       "later. Update the driver{}.",
                       releaseOf(function), cudaVersionText(version), cudaVersionText(CUDA_VERSION),
                       oldestDriverFor(CUDA_VERSION / 1000), wayOut);
}

std::string toolkitsFor(int capability)
{
    if (capability < 50)
        return {};
    if (capability < 75)
        return "12.0 to 12.9";
    switch (capability) {
    case 75:
    case 80:
    case 86:
    case 87:
    case 89:
    case 90: return "12.0 or later";
    case 100:
    case 120: return "12.8 or later";
    case 101: return "12.8 or 12.9";
    case 103:
    case 121: return "12.9 or later";
    case 88:
    case 110: return "13.0 or later";
    default: return "newer than 13.0";
    }
}

} // namespace tb::cuda
