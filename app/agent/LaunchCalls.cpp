#include "app/agent/Calls.h"

namespace tb::agent {
namespace {

void onLaunch(const Call& call, CUstream given, const std::function<LaunchPtr()>& read)
{
    if (!call.isBeginning())
        return call.launches.launched(call.status());
    CUstream stream = call.streamFor(given);
    if (call.recorder.isCapturing(stream))
        return;
    if (!call.recorder.settings().followsLaunches())
        return call.recorder.beforeLaunch();
    call.during = call.launches.launching(read(), stream) ? During::Locked : During::Unwatched;
}

template <class Sizes>
void onKernelLaunch(const Call& call, const Sizes* sizes, CUfunction function, void** pointers, void** extra)
{
    if (sizes == nullptr || function == nullptr)
        return;
    onLaunch(call, sizes->hStream, [&] {
        return call.launches.reader().ofKernel(function, call.data.symbolName,
                                               {.grid = {sizes->gridDimX, sizes->gridDimY, sizes->gridDimZ},
                                                .block = {sizes->blockDimX, sizes->blockDimY, sizes->blockDimZ}},
                                               pointers, extra);
    });
}

Handlers graphHandlers()
{
    Handlers all;
    all["cuGraphLaunch"] = [](const Call& call) {
        const auto& p = call.as<cuGraphLaunch_params>();
        onLaunch(call, p.hStream, [&] { return call.launches.reader().ofGraph(p.hGraph); });
    };
    // The calls of each group begin with the same parameters.
    all["cuGraphInstantiate"] = all["cuGraphInstantiateWithFlags"] =
        all["cuGraphInstantiateWithParams"] = [](const Call& call) {
            if (const auto& p = call.as<cuGraphInstantiateWithFlags_params>(); call.hasSucceeded())
                call.launches.reader().learn(*p.phGraphExec, p.hGraph);
        };
    all["cuGraphExecUpdate"] = [](const Call& call) {
        if (const auto& p = call.as<cuGraphExecUpdate_v2_params>(); call.hasSucceeded())
            call.launches.reader().learn(p.hGraphExec, p.hGraph);
    };
    for (const char* name :
         {"cuGraphExecKernelNodeSetParams", "cuGraphExecNodeSetParams", "cuGraphExecMemcpyNodeSetParams",
          "cuGraphExecMemsetNodeSetParams", "cuGraphExecChildGraphNodeSetParams"}) {
        all[name] = [](const Call& call) {
            if (const auto& p = call.as<cuGraphExecKernelNodeSetParams_v2_params>(); call.hasSucceeded())
                call.launches.reader().changeNode(
                    p.hGraphExec, p.hNode, call.name == "cuGraphExecKernelNodeSetParams" ? p.nodeParams : nullptr);
        };
    }
    all["cuGraphExecDestroy"] = [](const Call& call) {
        if (call.hasSucceeded())
            call.launches.reader().forget(call.as<CUgraphExec>());
    };
    return all;
}

} // namespace

Handlers launchHandlers()
{
    Handlers all = graphHandlers();
    all["cuModuleUnload"] = all["cuLibraryUnload"] = [](const Call& call) { call.launches.reader().forgetKernels(); };
    all["cuLaunchKernel"] = [](const Call& call) {
        const auto& p = call.as<cuLaunchKernel_params>();
        onKernelLaunch(call, &p, p.f, p.kernelParams, p.extra);
    };
    all["cuLaunchCooperativeKernel"] = [](const Call& call) {
        const auto& p = call.as<cuLaunchCooperativeKernel_params>();
        onKernelLaunch(call, &p, p.f, p.kernelParams, nullptr);
    };
    all["cuLaunchKernelEx"] = [](const Call& call) {
        const auto& p = call.as<cuLaunchKernelEx_params>();
        onKernelLaunch(call, p.config, p.f, p.kernelParams, p.extra);
    };
    return all;
}

} // namespace tb::agent
