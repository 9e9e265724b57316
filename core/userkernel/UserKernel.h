#pragma once

#include "document/Change.h"
#include "userkernel/KernelSource.h"

namespace tb {

/// A user's device function, with the arrays that it may read. It runs in a process of its own, on copies of those that
/// it names, because a fault would destroy every array in this one.
struct UserKernel {
    struct Input {
        ArrayPtr array;
        Sampler sampler;
    };

    std::string source;
    std::string name = "kernel"; ///< For errors: the source's file.
    Sampler sampler;             ///< Of tex0, the array that is being edited or that the new one is made from.
    std::vector<Input> others;   ///< tex1 and on, on the same device.
    double secondsAllowed = 10;
};

struct KernelReport {
    std::vector<CompilerMessage> messages;
    std::string output;            ///< What the kernel printed.
    std::optional<double> seconds; ///< On the GPU, once it has run.
};

/// Called on the device's thread, also where the kernel fails.
using KernelListener = std::function<void(const KernelReport&)>;

/// Empty where kernels can run on this device; else a sentence.
std::string whyNoUserKernels(const DeviceInfo& device);

/// Computes the texels of `regions`, or of the whole array where there are none.
Edit userKernelEdit(UserKernel kernel, Regions regions, KernelListener listener);

/// Computes every texel of a new array. `first` is tex0.
Result<Texture> runIntoNewArray(const UserKernel& kernel, const Texture& first, const Descriptor& descriptor,
                                const KernelListener& listener, Notes& notes, Device& device, Progress& progress);

/// Needs NVRTC, but no GPU.
Result<KernelReport> compileUserKernel(std::string_view source, std::span<const KernelTexture> textures,
                                       Progress& progress);

} // namespace tb
