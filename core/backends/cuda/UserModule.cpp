#include "cuda/UserModule.h"

#include "base/Checked.h"
#include "cuda/CudaArray.h"
#include "cuda/KernelAccess.h"
#include "cuda/LaunchCost.h"

#include <algorithm>

namespace tb::cuda {

namespace {

constexpr unsigned kThreads = 128;

} // namespace

struct UserModule::State {
    Owned<CUmodule, &Driver::cuModuleUnload> module;
    CUfunction function = nullptr;
    OwnedEvent start;
    OwnedEvent end;
    Scratch returned;
    size_t fewestThreads = 0; ///< With fewer, part of the GPU would idle.
    size_t threads = 0;       ///< Of the next launch.

    /// Waits for the kernel, and returns its seconds.
    Result<double> launch(unsigned blocks, void** arguments) const
    {
        TB_TRY(TB_CU(cuEventRecord, start.get(), nullptr));
        TB_TRY(TB_CU(cuLaunchKernel, function, blocks, 1, 1, kThreads, 1, 1, 0, nullptr, arguments, nullptr));
        const Result<void> ended = TB_CU(cuEventRecord, end.get(), nullptr)
                                       .and_then([&] { return TB_CU(cuEventSynchronize, end.get()); })
                                       .and_then([] { return TB_CU(cuStreamSynchronize, nullptr); });
        if (!ended) {
            const std::string& cause = ended.error().cause;
            return fail(ErrorKind::KernelFailed, "It faulted with {} Nothing has changed.",
                        cause.substr(cause.find("CUDA_ERROR") == std::string::npos ? 0 : cause.find("CUDA_ERROR")));
        }
        float milliseconds = 0;
        TB_TRY(TB_CU(cuEventElapsedTime, &milliseconds, start.get(), end.get()));
        return milliseconds / 1000.0;
    }
};

UserModule::UserModule(std::unique_ptr<State> state) : m_state(std::move(state)) {}
UserModule::UserModule(UserModule&& other) noexcept = default;
UserModule::~UserModule() = default;

Result<UserModule> UserModule::load(Device& device, const std::string& binary)
{
    // Any call of the device makes its context current.
    TB_TRY(device.memory());
    auto state = std::make_unique<State>();
    TB_TRY(TB_CU(cuModuleLoadData, state->module.out(), binary.data()));
    TB_TRY(TB_CU(cuModuleGetFunction, &state->function, state->module.get(), "tbRun"));
    TB_TRY(TB_CU(cuEventCreate, state->start.out(), CU_EVENT_DEFAULT));
    TB_TRY(TB_CU(cuEventCreate, state->end.out(), CU_EVENT_BLOCKING_SYNC));
    state->threads = state->fewestThreads =
        1024 * std::max<size_t>(device.limits().attribute("MULTIPROCESSOR_COUNT"), 1);
    return UserModule(std::move(state));
}

Result<void> UserModule::bindTexture(size_t number, Array& array, const Sampler& sampler)
{
    const CUtexObject texture = TB_TRY(asCudaArray(array).texture(sampler));
    CUdeviceptr variable = 0;
    // The compiler drops a variable that only a comment names.
    if (driver().cuModuleGetGlobal(&variable, nullptr, m_state->module.get(), fmt::format("tex{}", number).c_str()) ==
        CUDA_ERROR_NOT_FOUND)
        return {};
    return TB_CU(cuMemcpyHtoD, variable, &texture, sizeof texture);
}

Result<UserModule::LaunchResult> UserModule::launch(const Descriptor& target, const Region& piece, MutableBytes room)
{

    std::byte* out = TB_TRY(m_state->returned.reserve(room.size()));
    texel::Int3 corner = forKernels({piece.x, piece.y, piece.z});
    texel::Int3 count = forKernels(piece.size);
    texel::Int3 size = forKernels(target.levelExtent(piece.level));
    auto level = static_cast<int>(piece.level);
    size_t first = 0;
    std::array<void*, 6> arguments{static_cast<void*>(&out), &corner, &count, &size, &level, &first};
    const size_t texels = piece.size.width * piece.size.height * piece.size.depth;
    double seconds = 0;
    while (first < texels) {
        const size_t blocks = divideRoundingUp(std::min(m_state->threads, texels - first), kThreads);
        const double taken = TB_TRY(m_state->launch(static_cast<unsigned>(blocks), arguments.data()));
        first += blocks * kThreads;
        seconds += taken;
        // Nothing tells beforehand what the user's code costs, so launches grow from small ones while they stay short.
        const double growth = std::min(kLaunchSeconds / 2 / std::max(taken, 1e-6), 4.0);
        m_state->threads =
            std::max(static_cast<size_t>(growth * static_cast<double>(blocks * kThreads)), m_state->fewestThreads);
    }

    CUdeviceptr variable = 0;
    unsigned kind = 0;
    TB_TRY(TB_CU(cuModuleGetGlobal, &variable, nullptr, m_state->module.get(), "tbReturned"));
    TB_TRY(TB_CU(cuMemcpyDtoH, &kind, variable, sizeof kind));
    constexpr std::array kKinds{Encoding::F32, Encoding::U32, Encoding::I32};
    const Format returned(kKinds[kind % 4 % kKinds.size()], static_cast<int>(kind / 4));
    if (!returned.hasLegalChannels())
        return fail(ErrorKind::KernelFailed,
                    "It ended without returning a texel, or wrote over memory that is not its own.");
    TB_TRY(TB_CU(cuMemcpyDtoH, room.data(), reinterpret_cast<CUdeviceptr>(out), packedBytes(returned, piece.size)));
    return LaunchResult{returned, seconds};
}

} // namespace tb::cuda
