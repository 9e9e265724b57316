#pragma once

#include "base/Error.h"
#include "model/Layout.h"
#include "userkernel/KernelSource.h"

#include <map>

namespace tb {

// What passes between Texelbench and the process that runs a user's kernel. Both are always of one build.

constexpr std::string_view kKernelRunner = "texelbench-kernel-runner";
/// The runner's descriptors: the job and then its reply, as JSON; and the texels.
constexpr int kKernelMessageDescriptor = 3;
constexpr int kKernelTexelsDescriptor = 4;
/// Room for each texel that the kernel returns.
constexpr size_t kReturnedTexelBytes = 16;
constexpr double kCompilerSeconds = 60;

/// The shared texels are every level of each texture in turn, and then room for each piece in turn.
struct KernelJob {
    std::string source; ///< Complete.
    std::string device; ///< Empty to compile only.
    double secondsAllowed = 0;
    std::map<size_t, KernelTexture> textures; ///< By their numbers.
    Descriptor target;
    std::vector<Region> pieces; ///< One launch each.
};

struct KernelReply {
    bool compiled = false;
    std::string log;
    std::optional<Error> error;
    Format returned;    ///< Of the packed texels at the start of each piece's room.
    double seconds = 0; ///< Of the launches, by the device's events.
};

std::string toJson(const KernelJob& job);
std::string toJson(const KernelReply& reply);
Result<KernelJob> kernelJobFromJson(std::string_view text);
Result<KernelReply> kernelReplyFromJson(std::string_view text);

} // namespace tb
