#include "bench/CopyCode.h"

#include "bench/Conclusion.h"
#include "codegen/CopyProgram.h"

#include <algorithm>

namespace tb {
namespace {

CopyWay wayOf(Route route)
{
    switch (route.source) {
    case CopyEnd::Memset: return CopyWay::Memset;
    case CopyEnd::Peer: return CopyWay::Peer;
    case CopyEnd::PeerViaHost: return CopyWay::PeerViaHost;
    default: return route.path() ? CopyWay::Staged : CopyWay::Direct;
    }
}

} // namespace

const CopyResult* usualCopyForCode(const CopyRun& run)
{
    if (const std::optional<MemoryKind> winner = conclude(run).winner)
        return run.hostCopy(static_cast<CopyEnd>(*winner), Traffic::Upload);
    const auto first = std::ranges::find_if(run.results, &CopyResult::isFocus);
    return first != run.results.end() ? &*first : nullptr;
}

std::string whyNoProgram(const CopyResult& result)
{
    if (const std::optional<CopyPath> path = result.route.path(); path && path != CopyPath::Staged)
        return fmt::format("The programs are for CUDA, and only {} device has the {} path.",
                           path == CopyPath::Threaded ? "the CPU" : "an OpenCL", copyPathName(*path));
    if (std::string why = whyNoSuchRoute(result.route); !why.empty())
        return why;
    return result.array ? "" : "The release that saved this run did not record its arrays. Run the benchmark again.";
}

Result<std::string> programFor(CodeApi api, const CopyRun& run, const CopyResult& result)
{
    if (const std::string why = whyNoProgram(result); !why.empty())
        return fail(ErrorKind::BadArgument, "{}", why);
    const CopyWay way = wayOf(result.route);
    const bool isOnEngine = way == CopyWay::Direct || way == CopyWay::Memset;
    return generateCopyProgram(
        api,
        {*result.array, memoryOf(result.route.source), memoryOf(result.route.destination), way,
         copiedRegions(*result.array, result.levels, isOnEngine && run.manner.byRegion), run.manner.asynchronous,
         run.manner.infersDirection, run.manner.scheduling,
         run.isOnCuda() ? "" : "The benchmark did not run on a CUDA device, so its times are not this program's."});
}

} // namespace tb
