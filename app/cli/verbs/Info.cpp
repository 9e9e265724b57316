#include "app/cli/ArrayOptions.h"
#include "app/cli/ArrayReport.h"
#include "app/cli/LoadAndSave.h"

namespace tb::cli {
namespace {

Result<Answer> runInfo(Invocation& invocation)
{
    Report& report = invocation.report();
    ImportRequest request = TB_TRY(readInputOptions(invocation.arguments()));
    if (const std::optional<TensorInput> input = TB_TRY(listInputTensors(request)); input && input->hasSeveral()) {
        reportEntries(report, input->file.list());
        return Answer::Yes;
    }
    request.keepsTensor = true;
    const ImportPlan plan = TB_TRY(describeInput(invocation, request));
    const Decoder& first = plan.parts.front().file.decoder;
    if (plan.parts.size() == 1 && !first.entries.empty())
        reportEntries(report, first.entries, request.reading.entry.empty());
    if (plan.tensor)
        reportTensor(report, *plan.tensor);
    if (plan.tensor && !plan.tensor->isWhole())
        report.line("{:<12} {}", "slice", plan.tensor->text());
    reportArray(report, plan.descriptor, plan.tags);
    return Answer::Yes;
}

} // namespace

Verb infoVerb()
{
    return {"info", "Show the entries of an input and the array that it becomes, from its headers",
            "texelbench-cli info skybox/", inputOptions(), runInfo};
}

} // namespace tb::cli
