#include "app/cli/ArrayOptions.h"

#include "model/DescriptorText.h"
#include "workflows/Compare.h"
#include "workflows/Readout.h"

namespace tb::cli {
namespace {

void reportComparison(Report& report, const Comparison& comparison, const Descriptor& descriptor)
{
    report.notes(comparison.notes);
    report.json().update({{"identical", !comparison.worst && comparison.maxAbs == 0},
                          {"max_abs", jsonNumber(comparison.maxAbs)},
                          {"rmse", jsonNumber(comparison.rmse)},
                          {"psnr", jsonNumber(comparison.psnr())},
                          {"color_psnr", jsonNumber(comparison.colorPsnr())},
                          {"peak", comparison.peak},
                          {"mip_levels", comparison.levels},
                          {"worst", nullptr}});
    if (!comparison.worst) {
        report.line("The arrays {}.", comparison.maxAbs == 0 ? "are identical" : "differ");
        return;
    }
    const WorstValue& worst = *comparison.worst;
    const size_t image = worst.place.z;
    const bool cube = isCube(descriptor.shape());
    const bool volume = descriptor.shape() == Shape::ThreeD;
    report.json()["worst"] = {{"level", worst.level},
                              {"layer", volume ? 0 : image / (cube ? kFaces : 1)},
                              {"face", cube ? Json(faceName(image % kFaces)) : Json()},
                              {"x", worst.place.x},
                              {"y", worst.place.y},
                              {"z", volume ? image : 0},
                              {"channel", worst.channel},
                              {"a", jsonNumber(worst.first)},
                              {"b", jsonNumber(worst.second)}};
    report.line("{:<10} {:.8g} at {}, channel {}: {:.8g} against {:.8g}", "max error", comparison.maxAbs,
                placeText(descriptor, worst.level, worst.place), worst.channel, worst.first, worst.second);
    report.line("{:<10} {:.8g}", "RMSE", comparison.rmse);
    report.line("{:<10} {:.2f} dB, or {:.2f} without alpha, against a peak of {:g}", "PSNR", comparison.psnr(),
                comparison.colorPsnr(), comparison.peak);
}

Result<Answer> runDiff(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    ImportRequest request = TB_TRY(readInputOptions(arguments));
    const std::vector<Path> inputs = request.inputs;
    if (inputs.size() != 2)
        return fail(ErrorKind::BadArgument, "diff takes two inputs, each a file or a folder; you gave {}.",
                    inputs.size());
    std::optional<double> maxAbs;
    std::optional<double> minPsnr;
    TB_TRY(arguments.read("--max-abs", maxAbs, parseFinite));
    TB_TRY(arguments.read("--min-psnr", minPsnr, parseFinite));
    std::optional<double> peak;
    TB_TRY(arguments.read("--peak", peak, parseFinite));
    if (peak.value_or(1) <= 0)
        return fail(ErrorKind::BadArgument, "--peak must be more than 0.");
    if (maxAbs.value_or(0) < 0)
        return fail(ErrorKind::BadArgument, "--max-abs cannot be negative.");
    std::vector<ImportPlan> plans;
    for (const Path& input : inputs) {
        request.inputs = {input};
        plans.push_back(TB_TRY(planInput(invocation, request)));
    }

    if (const auto comparable = checkComparable(plans[0].descriptor, plans[1].descriptor); !comparable) {
        reportComparison(invocation.report(), {0, INFINITY, INFINITY, INFINITY, 1, {}, {comparable.error().cause}}, {});
        return Answer::No;
    }
    const Texture first = TB_TRY(loadInput(invocation, plans[0]));
    const Texture second = TB_TRY(loadInput(invocation, plans[1]));
    Device& device = *TB_TRY(invocation.device());
    Comparison comparison = TB_TRY(compareArrays(first, second, device, invocation.progress()));
    comparison.peak = peak.value_or(comparison.peak);
    reportComparison(invocation.report(), comparison, first.descriptor());
    const bool withinLimits = (maxAbs || minPsnr) && comparison.maxAbs <= maxAbs.value_or(INFINITY) &&
                              comparison.psnr() >= minPsnr.value_or(-INFINITY);
    return !comparison.worst || withinLimits ? Answer::Yes : Answer::No;
}

} // namespace

Verb diffVerb()
{
    return {"diff", "Compare the decoded values of two inputs; the input options apply to both",
            "texelbench-cli diff albedo.png albedo.dds --min-psnr 40",
            inputOptions() +
                Options{{"--max-abs", "X", "Pass if no value differs by more"},
                        {"--min-psnr", "DB", "Pass if the PSNR is at least this"},
                        {"--peak", "X",
                         "For the PSNR. By default an integer type's maximum; else 1, or A's largest value"}},
            runDiff};
}

} // namespace tb::cli
