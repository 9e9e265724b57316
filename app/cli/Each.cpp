#include "app/cli/Each.h"

#include "app/cli/ArrayOptions.h"
#include "app/cli/RemedyText.h"
#include "base/Stopwatch.h"
#include "batch/Batch.h"
#include "edits/Steps.h"
#include "io/FileNames.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tb::cli {
namespace {

Result<BatchPlan> planFromOptions(const Arguments& arguments)
{
    Conversion pattern;
    pattern.input = TB_TRY(readInputOptions(arguments));
    pattern.output = TB_TRY(readOutputOptions(arguments));
    for (const std::string& text : arguments.all("--do"))
        pattern.steps.push_back(TB_TRY(parseStep(text)));
    BatchPlan plan = TB_TRY(planBatch(pattern));
    // A kernel's time limit should not count the time of the others.
    plan.overlaps = !arguments.has("--kernel");
    return plan;
}

/// The command line for one file.
Result<Arguments> argumentsOfFile(Arguments arguments, const Conversion& conversion)
{
    arguments.add("IN", {conversion.input.inputs.front()});
    arguments.add("--output", {conversion.output.path});
    std::vector<std::string> steps = arguments.all("--do");
    for (size_t index = 0; index < steps.size(); ++index) {
        if (steps[index].find('{') != std::string::npos)
            steps[index] = TB_TRY(stepText(conversion.steps[index]));
    }
    if (!steps.empty())
        arguments.add("--do", std::move(steps));
    return arguments;
}

/// `own` has what the single command would have reported.
void reportFile(Report& report, const Path& input, const Result<Converted>& result, Report& own)
{
    const std::string name = printable(input.string());
    for (const Note& note : own.toldNotes())
        printToStandardError(fmt::format("note: {}: {}\n", name, withRemedy(note.text, note.remedy)));
    Json entry{{"input", input.string()}};
    entry.update(own.json());
    for (const char* ofBatch : {"version", "device", "transfers"})
        entry.erase(ofBatch);
    if (result) {
        for (const Path& file : result->files) {
            report.addFile(file);
            report.line("{:<12} {}", "wrote", file.string());
        }
    } else {
        const Error& error = result.error();
        printToStandardError(fmt::format("error: {}: {}\n", name, withRemedy(error.message(), error.remedy)));
        entry["error"] = errorJson(error);
        report.json()["failed"].push_back(input.string());
    }
    report.json()["results"].push_back(std::move(entry));
}

} // namespace

Options eachOption()
{
    return {
        {"--each", "", "Treat every input file on its own. {name}, {base} and {folder} in OUT and in steps are its"}};
}

Result<Answer> runForEach(Invocation& invocation, Result<Answer> (*single)(Invocation&))
{
    const Stopwatch stopwatch;
    Report& report = invocation.report();
    const BatchPlan plan = TB_TRY(planFromOptions(invocation.arguments()));
    report.notes(plan.notes);
    Device& device = *TB_TRY(invocation.device());
    for (const char* list : {"files", "failed", "results"})
        report.json()[list] = Json::array();

    // Each file gets a copy, and there may be many thousands of inputs.
    Arguments shared = invocation.arguments();
    shared.add("IN", {});
    std::vector<Report> reports(plan.conversions.size(), Report::silent());
    const auto work = [&](size_t index, const FileContext& context) -> Result<Converted> {
        Report& own = reports[index] = Report::silent();
        Invocation ofFile(TB_TRY(argumentsOfFile(shared, plan.conversions[index])), own, context);
        TB_TRY(single(ofFile));
        return Converted{std::vector<Path>(own.files().begin(), own.files().end()), own.toldNotes()};
    };
    std::vector<Path> failed;
    std::optional<ErrorKind> firstKind;
    const auto tell = [&](const FileOutcome& outcome) {
        const Path& input = plan.conversions[outcome.index].input.inputs.front();
        Report own = std::exchange(reports[outcome.index], Report::silent());
        reportFile(report, input, outcome.result, own);
        if (!outcome.result) {
            failed.push_back(input);
            firstKind = firstKind.value_or(outcome.result.error().kind);
        }
    };
    TB_TRY(runBatch(plan, device, invocation.progress(), tell, work));

    const size_t total = plan.conversions.size();
    report.line("{:<12} {} of {} in {}", "done", total - failed.size(), counted(total, "file"),
                formatSeconds(stopwatch.seconds()));
    if (firstKind)
        return fail(*firstKind, "{} of {} failed: {}.", failed.size(), counted(total, "file"), fileNames(failed));
    return Answer::Yes;
}

} // namespace tb::cli
