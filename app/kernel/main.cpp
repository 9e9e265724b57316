// Compiles and runs one user's kernel for Texelbench. userkernel/KernelJob.h describes what it is given.

#include "base/Checked.h"
#include "base/ChildProcess.h"
#include "cuda/CudaBackend.h"
#include "cuda/UserModule.h"
#include "document/Snapshot.h"
#include "model/Profile.h"
#include "userkernel/KernelJob.h"

#include <sys/prctl.h>
#include <sys/time.h>

#include <csignal>
#include <cstdio>

namespace tb {
namespace {

/// The timer's signal ends the process, which is the only way to stop a kernel. 0 turns it off.
void endProcessAfter(__itimer_which_t timer, double seconds)
{
    const auto microseconds = static_cast<long>(seconds * 1e6);
    const itimerval value{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(timer, &value, nullptr);
}

Result<void> launchPieces(const KernelJob& job, const std::string& binary, Device& device, KernelReply& reply)
{
    const HostBuffer texels = TB_TRY(MemoryFile(kKernelTexelsDescriptor).map());
    MutableBytes rest = texels.bytes();
    const auto next = [&](size_t bytes) { return std::exchange(rest, rest.subspan(bytes)).first(bytes); };
    std::vector<ArrayPtr> arrays;
    cuda::UserModule module = TB_TRY(cuda::UserModule::load(device, binary));
    for (const auto& [number, texture] : job.textures) {
        const ArrayPtr array = TB_TRY(device.create(texture.descriptor));
        for (const Region& level : wholeArray(texture.descriptor))
            TB_TRY(device.upload({array.get(), level}, next(packedBytes(array->format(), level.size))));
        TB_TRY(module.bindTexture(number, *array, texture.sampler));
        arrays.push_back(array);
    }
    for (const Region& piece : job.pieces) {
        // The allowance is for the kernel's own time, with a little more for the copy of its result.
        endProcessAfter(ITIMER_REAL, std::max(job.secondsAllowed - reply.seconds, 0.0) + 0.5);
        const cuda::UserModule::LaunchResult launched = TB_TRY(module.launch(
            job.target, piece, next(piece.size.width * piece.size.height * piece.size.depth * kReturnedTexelBytes)));
        reply.returned = launched.returned;
        reply.seconds += launched.seconds;
    }
    endProcessAfter(ITIMER_REAL, 0);
    return {};
}

Result<void> serve(const MemoryFile& message, KernelReply& reply)
{
    const KernelJob job = TB_TRY(kernelJobFromJson(message.text(64 * kMiB)));
    std::unique_ptr<Device> device;
    Notes unused;
    if (!job.device.empty())
        device = TB_TRY(openDevice({cudaBackend()}, job.device, unused));
    endProcessAfter(ITIMER_PROF, kCompilerSeconds);
    const cuda::Compilation compilation =
        TB_TRY(cuda::compileWithNvrtc(job.source, device ? device->limits() : h100Profile()));
    endProcessAfter(ITIMER_PROF, 0);
    reply.log = compilation.log;
    reply.compiled = !compilation.binary.empty();
    return reply.compiled && device ? launchPieces(job, compilation.binary, *device, reply) : Result<void>();
}

} // namespace
} // namespace tb

int main() // NOLINT(bugprone-exception-escape): the parent reports how this process ended
{
    // A kernel that never ends must not outlive the program that started it.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const tb::MemoryFile message(tb::kKernelMessageDescriptor);
    tb::KernelReply reply;
    if (const tb::Result<void> served = tb::serve(message, reply); !served)
        reply.error = served.error();
    if (message.setText(toJson(reply)))
        return 0;
    std::fputs("This program is started by texelbench and texelbench-cli.\n", stderr);
    return 2;
}
