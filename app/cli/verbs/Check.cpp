#include "app/cli/ArrayReport.h"
#include "app/cli/CopyQuestion.h"
#include "app/cli/DescriptorQuestion.h"
#include "app/cli/SamplerOptions.h"
#include "limits/Profiles.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "model/Validation.h"
#include "sampler/SamplerRules.h"

namespace tb::cli {
namespace {

void reportProblems(Report& report, const Validation& validation, bool withNearest)
{
    Json& problems = report.json()["problems"] = Json::array();
    for (const Problem& problem : validation.problems) {
        problems.push_back(problemJson(problem));
        report.line("{:<10} {}\n{:<10} {}", "problem", problem.message, "  fix", problem.fix);
    }
    if (withNearest) {
        report.json()["nearest"] = descriptorJson(validation.nearest);
        report.line("{:<10} {}\n{:<10} {}", "nearest", summary(validation.nearest), "", driverText(validation.nearest));
    }
    if (const std::optional<Descriptor>& other = validation.reshaped) {
        report.json()["reshaped"] = descriptorJson(*other);
        report.line("{:<10} {}\n{:<10} {}", "reshaped", summary(*other), "", driverText(*other));
    }
}

void reportArray(Report& report, const Descriptor& descriptor)
{
    report.line("{:<10} {}\n{:<10} {}", "array", summary(descriptor), "driver", driverText(descriptor));
    if (descriptor.memory == Memory::Pitched)
        report.line("{:<10} {}", "pitch", pitchText(descriptor));
}

Result<Answer> runCheck(Invocation& invocation)
{
    const Question question = TB_TRY(readQuestion(invocation.arguments()));
    const Descriptor& descriptor = question.descriptor;
    const Limits limits = TB_TRY(invocation.limits());
    const bool isProfile = invocation.arguments().has("--profile");
    size_t memory = limits.totalMemory;
    if (!isProfile)
        memory = TB_TRY(invocation.device().and_then(&Device::memory)).free;

    Validation validation = validate(descriptor, limits, question.intended);
    if (question.channelDescProblem)
        validation.problems.insert(validation.problems.begin(), *question.channelDescProblem);
    const bool isDescriptorValid = validation.isValid();
    std::vector<Problem> warnings;
    if (isDescriptorValid && hasSamplerOptions(invocation.arguments())) {
        const Sampling sampling = TB_TRY(readSampling(invocation.arguments(), descriptor)).sampling;
        validation.problems = samplingProblems(descriptor, sampling);
        warnings = validation.isValid() ? samplingWarnings(descriptor, sampling) : warnings;
    }
    std::optional<Memcpy> copy;
    if (isDescriptorValid)
        copy = TB_TRY(readCopyQuestion(invocation.arguments(), descriptor, limits));
    const MemcpyValidation judged = copy ? validateMemcpy(*copy) : MemcpyValidation();
    std::ranges::copy(judged.problems, std::back_inserter(validation.problems));
    std::ranges::copy(judged.warnings, std::back_inserter(warnings));
    std::optional<size_t> footprint;
    if (isDescriptorValid && !isProfile)
        footprint = TB_TRY(invocation.device())->footprint(descriptor);
    const size_t bytes = footprint.value_or(allocatedBytes(descriptor));
    const std::optional<bool> fits = isProfile && memory == 0 ? std::nullopt : std::optional(bytes <= memory);

    Report& report = invocation.report();
    report.notes(validation.notes);
    report.json().update({{"valid", validation.isValid()},
                          {"fits_memory", fits},
                          {"footprint", footprint},
                          {"published", limits.isPublished},
                          {"not_known", validation.notKnown}});
    report.json().update(descriptorJson(descriptor));
    report.line("{} on {}{}", validation.isValid() ? "Valid" : "Refused", profileTitle(limits),
                validation.isValid() && !validation.notKnown.empty() ? ", as far as is known" : "");
    if (!question.channelDescProblem) {
        reportArray(report, descriptor);
        if (fits)
            report.line("{:<10} {}, which {} the {} {}", "memory", formatBytes(bytes),
                        *fits ? "fits in" : "is more than", formatBytes(memory),
                        isProfile ? "that it has" : "that are free");
        else
            report.line("{:<10} {}; how much the GPU has is not known", "memory", formatBytes(bytes));
    }
    for (const std::string& open : validation.notKnown)
        report.line("{:<10} {}", "not known", open);
    if (copy)
        reportCopy(report, *copy, judged);
    reportProblems(report, validation, !isDescriptorValid);
    reportWarnings(report, warnings);
    if (copy)
        reportRightCopies(report, *copy, judged);
    return validation.isValid() ? Answer::Yes : Answer::No;
}

} // namespace

Verb checkVerb()
{
    return {"check", "Tell whether a descriptor, or a texture or copy of it, is legal, and why not",
            "texelbench-cli check --profile h100 --shape cubemap-layered --size 512 --layers 400 --format f16x4",
            questionOptions() + samplerOptions() + copyQuestionOptions() + limitsOptions(), runCheck};
}

} // namespace tb::cli
