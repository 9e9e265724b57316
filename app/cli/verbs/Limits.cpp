#include "app/cli/Invocation.h"
#include "model/Profile.h"

namespace tb::cli {
namespace {

Result<Answer> runLimits(Invocation& invocation)
{
    const Limits limits = TB_TRY(invocation.limits());
    Report& report = invocation.report();
    report.json().update(Json::parse(profileToJson(limits)));
    report.line("{}", limits.name);
    report.line("{:<48} {} ({})", "total memory", limits.totalMemory, formatBytes(limits.totalMemory));
    report.line("{:<48} {}.{}", "driver's CUDA version", limits.driverVersion / 1000, limits.driverVersion % 1000 / 10);
    for (const auto& [name, value] : limits.attributes)
        report.line("{:<48} {}", name, value);
    return Answer::Yes;
}

} // namespace

Verb limitsVerb()
{
    return {"limits", "Show the limits of a device or profile", "texelbench-cli limits --json > my-gpu.json",
            limitsOptions(), runLimits};
}

} // namespace tb::cli
