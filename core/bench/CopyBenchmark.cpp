#include "bench/CopyBenchmark.h"

#include "base/Checked.h"
#include "bench/CopyRig.h"
#include "device/Pinning.h"
#include "model/DescriptorText.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

namespace tb {
namespace {

std::string methodText(const CopyPlan& plan)
{
    return fmt::format("{} calls, {}, {} direction, {} scheduling", plan.asynchronous ? "asynchronous" : "blocking",
                       plan.byRegion ? "middle region" : "whole array", plan.infersDirection ? "inferred" : "stated",
                       kSchedulingNames[static_cast<size_t>(plan.scheduling)]);
}

std::string focusText(const Descriptor& focus)
{
    const Shape shape = focus.shape();
    return fmt::format("{} {} {}{}, {}{}", shapeName(shape), sizeText(focus), focus.format.name(),
                       isLayered(shape) ? ", " + counted(focus.layers(), layerNoun(shape)) : "",
                       formatBytes(packedBytes(focus.format, focus.levelExtent(0))),
                       focus.levelCount() > 1 ? " in level 0" : "");
}

CopyRun emptyRun(const DeviceInfo& device, const CopyPlan& plan, const Descriptor& focus)
{
    return {.deviceName = device.name,
            .emulated = device.emulated,
            .link = findPcieLink(device.pciAddress),
            .method = methodText(plan),
            .focus = focusText(focus),
            .deviceId = device.id,
            .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
            .arrayName = plan.arrayName,
            .manner = {plan.asynchronous, plan.infersDirection, plan.byRegion, plan.scheduling},
            .quick = plan.quick,
            .isComplete = false};
}

struct Benchmark {
    Device& device;
    Device* peer;
    const CopyPlan& plan;
    const std::function<void(const CopyRun&)>& report;
    Progress& progress;
    CopyRun run;
    std::optional<Error> firstRefusal; ///< To pin memory.

    /// Succeeds where it failed only for want of pinned memory, so that the run goes on with the other copies.
    Result<void> excuse(CopyRig& rig, const Error& error)
    {
        if (!rig.takeRefusalToPin())
            return Failure(error);
        firstRefusal = firstRefusal.value_or(error);
        return {};
    }

    Result<void> measureStreams(CopyRig& rig)
    {
        using enum Traffic;
        std::array<double, 3> inTurn{};
        for (const auto& [traffic, streams] :
             {std::pair(Upload, 1), {Upload, 2}, {Upload, 4}, {ReadBack, 1}, {ReadBack, 2}, {ReadBack, 4}, {Both, 2}}) {
            std::optional<StreamsResult> result = TB_TRY(rig.measureStreams(traffic, streams));
            if (!result)
                continue;
            if (streams == 1) {
                inTurn[static_cast<size_t>(traffic)] = result->seconds;
                inTurn[static_cast<size_t>(Both)] += result->seconds;
            }
            result->gain = inTurn[static_cast<size_t>(traffic)] / result->seconds;
            run.concurrency.push_back(*result);
            report(run);
        }
        return {};
    }

    Result<void> measureCopy(CopyRig& rig, Route route, size_t levels, bool isFocus)
    {
        Result<CopyResult> result = rig.measure(route, levels);
        if (!result)
            return excuse(rig, result.error());
        result->isFocus = isFocus;
        (levels > 1 ? run.chains : run.results).push_back(*result);
        report(run);
        return {};
    }

    Result<void> measureArray(const PlannedArrays& arrays, size_t index)
    {
        const Descriptor& descriptor = arrays.all[index];
        const bool isFocus = descriptor == arrays.focus;
        std::vector<Route> routes = planRoutes(plan, device, descriptor, isFocus);
        if (peer != nullptr && plan.routes.empty() && device.hasPeerAccess(peer->info().id))
            routes.push_back({CopyEnd::Peer, CopyEnd::Array});
        if (peer != nullptr && plan.routes.empty())
            routes.push_back({CopyEnd::PeerViaHost, CopyEnd::Array});
        CopyRig rig(device, peer, plan, descriptor, progress);
        for (size_t done = 0; done < routes.size(); ++done) {
            TB_TRY(progress.advance(static_cast<double>(index * routes.size() + done),
                                    static_cast<double>(arrays.all.size() * routes.size())));
            TB_TRY(measureCopy(rig, routes[done], 1, isFocus));
            if (descriptor.levelCount() > 1 && routes[done].hasArray())
                TB_TRY(measureCopy(rig, routes[done], descriptor.levelCount(), isFocus));
        }
        const Result<void> streamed = isFocus && plan.streams ? measureStreams(rig) : Result<void>();
        return streamed ? streamed : excuse(rig, streamed.error());
    }

    Result<Notes> measureAll(const PlannedArrays& arrays)
    {
        Notes notes = pinningNotes(device);
        notes.insert(notes.end(), arrays.notes.begin(), arrays.notes.end());
        size_t tooLarge = kOverflowedSize;
        for (size_t index = 0; index < arrays.all.size(); ++index) {
            const size_t bytes = arrayBytes(arrays.all[index]);
            const Result<void> done = bytes < tooLarge ? measureArray(arrays, index) : Result<void>();
            if (!done && (done.error().kind != ErrorKind::OutOfMemory || run.results.empty()))
                return Failure(done.error());
            if (!done) {
                notes.push_back(
                    fmt::format("Copies from {} up were left out. {}", formatBytes(bytes), done.error().cause));
                tooLarge = bytes;
            }
        }
        if (firstRefusal && run.results.empty())
            return Failure(*firstRefusal);
        if (firstRefusal)
            notes.push_back("Copies whose memory the driver would not pin were left out. " + firstRefusal->message());
        run.isComplete = true;
        report(run);
        return notes;
    }
};

} // namespace

Result<Notes> runCopyBenchmark(Device& device, Device* peer, const CopyPlan& plan,
                               const std::function<void(const CopyRun&)>& report, Progress& progress)
{
    progress.beginStage("Timing copies");
    const PlannedArrays arrays = TB_TRY(planArrays(plan, device.limits()));
    for (const Descriptor& descriptor : arrays.all) {
        for (const Route route : plan.routes) {
            if (const std::string why = whyNoRoute(device, route, descriptor.format); !why.empty())
                return Failure(Error{ErrorKind::BadArgument, why, "time " + route.name()});
        }
    }
    const DeviceInfo& info = device.info();
    const bool lendsAccess = peer != nullptr && std::ranges::count(info.peers, peer->info().id) > 0 &&
                             !device.hasPeerAccess(peer->info().id);
    if (lendsAccess)
        TB_TRY(device.setPeerAccess(peer->info().id, true));
    const Scheduling before = TB_TRY(device.copyEngine().setScheduling(plan.scheduling));

    Benchmark benchmark{device, peer, plan, report, progress, emptyRun(info, plan, arrays.focus)};
    Result<Notes> notes = attempting("time the copies", benchmark.measureAll(arrays));

    TB_TRY(device.copyEngine().setScheduling(before));
    if (lendsAccess)
        TB_TRY(device.setPeerAccess(peer->info().id, false));
    return notes;
}

} // namespace tb
