#include "engine/jobs/DeviceJobs.h"

#include "bench/CopyBenchmark.h"
#include "engine/JobContext.h"

namespace tb {

Result<void> ResetDevice::run(JobContext& context)
{
    return context.device.reset(context.progress);
}

Result<void> SetPeerAccess::run(JobContext& context) const
{
    return context.device.setPeerAccess(peer, enabled);
}

Result<std::vector<SupportCell>> ProbeSupport::run(JobContext& context)
{
    return probeSupport(context.device.limits(), &context.device, context.progress);
}

Result<SizeReport> FindLargestArrays::run(JobContext& context) const
{
    return reportSizes(asked, context.device.limits(), &context.device);
}

Result<CreationVerdict> JudgeCreation::run(JobContext& context) const
{
    const Room room = TB_TRY(Room::of(context.device.limits(), &context.device));
    return judgeCreation(asked, intended, room);
}

Result<std::vector<Route>> ListRoutes::run(JobContext& context)
{
    std::vector<Route> routes;
    for (auto source = 0; source <= static_cast<int>(CopyEnd::Memset); ++source) {
        for (auto destination = 0; destination < static_cast<int>(CopyEnd::Memset); ++destination) {
            if (const Route route{static_cast<CopyEnd>(source), static_cast<CopyEnd>(destination)};
                whyNoRoute(context.device, route, {}).empty())
                routes.push_back(route);
        }
    }
    std::ranges::stable_partition(
        routes, [](Route route) { return route.source == CopyEnd::Array || route.destination == CopyEnd::Array; });
    return routes;
}

Result<Notes> RunCopyBenchmark::run(JobContext& context) const
{
    std::unique_ptr<Device> other;
    if (Notes ignored; !peer.empty() && peer != context.device.info().id)
        other = TB_TRY(openDevice(context.backends, peer, ignored));
    return runCopyBenchmark(context.device, other.get(), plan, context.report, context.progress);
}

} // namespace tb
