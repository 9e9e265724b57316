#include "cuda/UserModule.h"

#include "cuda/Compatibility.h"
#include "model/DriverVersions.h"

#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <array>
#include <vector>

#define TB_NVRTC(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))

namespace tb::cuda {
namespace {

Result<void*> loadNvrtc()
{
    const std::string name = fmt::format("libnvrtc.so.{}", CUDA_VERSION / 1000);
    if (void* library = dlopen(name.c_str(), RTLD_NOW))
        return library;
    for (const std::string folder : {TEXELBENCH_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/"}) {
        void* library = dlopen((folder + name).c_str(), RTLD_NOW);
        if (library == nullptr)
            continue;
        // NVRTC opens this one by its bare name, which finds it only if it is loaded already or on the search path.
        int major = 0;
        int minor = 0;
        TB_NVRTC(nvrtcVersion)(&major, &minor);
        dlopen(fmt::format("{}libnvrtc-builtins.so.{}.{}", folder, major, minor).c_str(), RTLD_NOW);
        return library;
    }
    return fail(ErrorKind::MissingDevice,
                "{} was not found. Install CUDA {}'s NVRTC, or add its folder to LD_LIBRARY_PATH.", name,
                CUDA_VERSION / 1000);
}

struct Target {
    int capability;
    bool isMachineCode;
};

/// Machine code where NVRTC knows the GPU, since every driver of its major version loads that. A newer GPU gets PTX for
/// the newest that it knows, which only a driver as new as NVRTC reads.
Result<Target> chooseTarget(void* library, const Limits& limits)
{
    int count = 0;
    TB_NVRTC(nvrtcGetNumSupportedArchs)(&count);
    std::vector<int> known(count);
    TB_NVRTC(nvrtcGetSupportedArchs)(known.data());
    const auto own = static_cast<int>(limits.attribute("COMPUTE_CAPABILITY_MAJOR") * 10 +
                                      limits.attribute("COMPUTE_CAPABILITY_MINOR"));
    std::erase_if(known, [&](int each) { return each > own; });
    int major = 0;
    int minor = 0;
    TB_NVRTC(nvrtcVersion)(&major, &minor);
    const int version = major * 1000 + minor * 10;
    if (known.empty()) {
        return fail(ErrorKind::MissingDevice, "NVRTC {} does not know the {}. Build Texelbench with CUDA Toolkit {}.",
                    cudaVersionText(version), limits.name, toolkitsFor(own));
    }
    if (known.back() != own && version > limits.driverVersion) {
        return fail(ErrorKind::MissingDevice,
                    "NVRTC {0} has no machine code for the {1}, and a driver for CUDA {2} cannot read its PTX. Update "
                    "the driver, or add the folder of CUDA {2}'s NVRTC to LD_LIBRARY_PATH.",
                    cudaVersionText(version), limits.name, cudaVersionText(limits.driverVersion));
    }
    return Target{known.back(), known.back() == own};
}

} // namespace

Result<Compilation> compileWithNvrtc(const std::string& source, const Limits& limits)
{
    void* library = TB_TRY(loadNvrtc());
    const Target target = TB_TRY(chooseTarget(library, limits));
    nvrtcProgram program = nullptr;
    if (const nvrtcResult result =
            TB_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "texelbench", 0, nullptr, nullptr);
        result != NVRTC_SUCCESS)
        return fail(ErrorKind::DeviceError, "nvrtcCreateProgram gave {}.", TB_NVRTC(nvrtcGetErrorString)(result));

    const std::string architecture =
        fmt::format("-arch={}_{}", target.isMachineCode ? "sm" : "compute", target.capability);
    const std::array options{architecture.c_str(), "-std=c++17", "-default-device"};
    const bool compiled = TB_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data()) == NVRTC_SUCCESS;

    const auto textOf = [&](const auto getSize, const auto get) {
        size_t size = 0;
        getSize(program, &size);
        std::string text(size, '\0');
        get(program, text.data());
        return text;
    };
    Compilation made{textOf(TB_NVRTC(nvrtcGetProgramLogSize), TB_NVRTC(nvrtcGetProgramLog))};
    std::erase(made.log, '\0');
    if (compiled)
        made.binary = target.isMachineCode ? textOf(TB_NVRTC(nvrtcGetCUBINSize), TB_NVRTC(nvrtcGetCUBIN))
                                           : textOf(TB_NVRTC(nvrtcGetPTXSize), TB_NVRTC(nvrtcGetPTX));
    TB_NVRTC(nvrtcDestroyProgram)(&program);
    return made;
}

} // namespace tb::cuda
