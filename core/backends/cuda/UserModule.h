#pragma once

#include "device/Device.h"

namespace tb::cuda {

// Compiling and launching a user's kernel. Only the runner's process may launch: a fault ends the context.

struct Compilation {
    std::string log;
    std::string binary; ///< Empty where the source has errors.
};

/// For the GPU with these limits. NVRTC is loaded on first use, and needs no GPU.
Result<Compilation> compileWithNvrtc(const std::string& source, const Limits& limits);

/// A compiled resources/code/user-kernel.cu.in on a CUDA device, which must outlive it.
class UserModule {
public:
    static Result<UserModule> load(Device& device, const std::string& binary);
    UserModule(UserModule&& other) noexcept;
    ~UserModule();

    /// The array must outlive the launches.
    Result<void> bindTexture(size_t number, Array& array, const Sampler& sampler);

    struct LaunchResult {
        Format returned;
        double seconds = 0;
    };
    /// Runs it over a region of an array with this descriptor, and copies what it returned to the start of `room`.
    Result<LaunchResult> launch(const Descriptor& target, const Region& piece, MutableBytes room);

private:
    struct State;
    explicit UserModule(std::unique_ptr<State> state);
    std::unique_ptr<State> m_state;
};

} // namespace tb::cuda
