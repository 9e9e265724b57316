#pragma once

#include "base/Text.h"
#include "document/Edit.h"
#include "edits/EditPart.h"
#include "userkernel/KernelSource.h"

#include <functional>

namespace tb {

class Array;
class Device;
class Progress;
struct DeviceInfo;
struct Texture;

/// A user's device function, with the arrays that it may read. It runs in a process of its own, on copies of those that
/// it names, because a fault would destroy every array in this one.
struct UserKernel {
    struct Input {
        std::shared_ptr<Array> array;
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

/// Computes every channel of the part's texels. It holds arrays, so it has no step.
struct KernelEdit {
    UserKernel kernel;
    EditPart part;
    /// Filled on the device's thread, also where the kernel fails. Read it once the edit has ended.
    std::shared_ptr<KernelReport> report = std::make_shared<KernelReport>();

    static constexpr Replay kReplay = Replay::Impossible;
    std::string name() const { return "Run Kernel"; }
    Result<void> apply(Change& change) const;
};

/// Computes every texel of a new array. `first` is tex0.
Result<Texture> runIntoNewArray(const UserKernel& kernel, const Texture& first, const Descriptor& descriptor,
                                const KernelListener& listener, Notes& notes, Device& device, Progress& progress);

/// Needs NVRTC, but no GPU.
Result<KernelReport> compileUserKernel(std::string_view source, std::span<const KernelTexture> textures,
                                       Progress& progress);

} // namespace tb
