#include "app/cli/ArrayOptions.h"

namespace tb::cli {
namespace {

Result<Answer> runInfo(Invocation& invocation)
{
    const ImportRequest request = TB_TRY(readInputOptions(invocation.arguments()));
    const ImportPlan plan = TB_TRY(describeInput(invocation, request));
    reportArray(invocation.report(), plan.descriptor, plan.tags);
    return Answer::Yes;
}

} // namespace

Verb infoVerb()
{
    return {"info", "Show the array that an input becomes, from its headers", "texelbench-cli info skybox/",
            inputOptions(), runInfo};
}

} // namespace tb::cli
