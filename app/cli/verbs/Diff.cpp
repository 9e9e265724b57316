#include "app/cli/ArrayOptions.h"

#include "app/cli/TensorDiff.h"
#include "app/cli/TensorOptions.h"
#include "measure/Compare.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"

#include <algorithm>

namespace tb::cli {
namespace {

void reportComparison(Report& report, const Comparison& comparison, const Descriptor& descriptor)
{
    report.notes(comparison.notes);
    report.notes(Notes(comparison.mismatches.begin(), comparison.mismatches.end()));
    for (const UncomparedValues& omission : comparison.uncompared)
        report.notes({omission.what + ", which the comparison leaves out."});
    report.json().update({{"identical", comparison.isIdentical()},
                          {"max_abs", jsonNumber(comparison.maxAbs)},
                          {"rmse", jsonNumber(comparison.rmse)},
                          {"psnr", jsonNumber(comparison.psnr())},
                          {"color_psnr", jsonNumber(comparison.colorPsnr())},
                          {"peak", comparison.peak},
                          {"mip_levels", comparison.levels},
                          {"worst", nullptr}});
    if (!comparison.worst) {
        if (comparison.isIdentical() && comparison.coversEveryLevel)
            report.line("The arrays are identical.");
        else if (comparison.maxAbs == 0 && comparison.mismatches.empty())
            report.line("What was compared is equal.");
        else
            report.line("The arrays differ.");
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
                              {"a", jsonExact(worst.first)},
                              {"b", jsonExact(worst.second)}};
    if (worst.index) {
        report.json()["worst"]["index"] = *worst.index;
        report.line("{:<10} {:.8g} at {}: {} against {}", "max error", comparison.maxAbs, indexText(*worst.index),
                    jsonExact(worst.first).dump(), jsonExact(worst.second).dump());
    } else {
        report.line("{:<10} {:.8g} at {}, channel {}: {:.8g} against {:.8g}", "max error", comparison.maxAbs,
                    placeText(descriptor, worst.level, worst.place), worst.channel, worst.first, worst.second);
    }
    report.line("{:<10} {:.8g}", "RMSE", comparison.rmse);
    report.line("{:<10} {:.2f} dB, or {:.2f} without alpha, against a peak of {:g}", "PSNR", comparison.psnr(),
                comparison.colorPsnr(), comparison.peak);
}

/// What the options allow, and how they want the PSNR.
struct Tolerance {
    std::optional<double> maxAbs;
    std::optional<double> minPsnr;
    std::optional<double> peak;
    bool peakIsRange = false;

    bool allows(const Comparison& comparison) const
    {
        const bool isWithin = (maxAbs || minPsnr) && comparison.maxAbs <= maxAbs.value_or(INFINITY) &&
                              comparison.psnr() >= minPsnr.value_or(-INFINITY);
        return comparison.mismatches.empty() && (comparison.maxAbs == 0 || isWithin);
    }

    /// The worst of several comparisons ranks highest.
    std::pair<bool, double> rankOf(const Comparison& comparison) const
    {
        return {!allows(comparison), comparison.maxAbs};
    }

    /// A tolerance passes over the other layers of an EXR beside a plain picture, and over bits far below it.
    bool overlooks(const UncomparedValues& omission, const Comparison& comparison) const
    {
        constexpr double kFloatPsnr = 130;
        const bool isCoarse =
            maxAbs.value_or(INFINITY) >= comparison.peak * 0x1p-23 && minPsnr.value_or(0) <= kFloatPsnr;
        using enum Omission::Kind;
        return (maxAbs || minPsnr) &&
               (omission.kind == Layers || omission.kind == DeepData || (omission.kind == Precision && isCoarse));
    }
};

Result<Tolerance> readTolerance(const Arguments& arguments)
{
    Tolerance tolerance;
    TB_TRY(arguments.read("--max-abs", tolerance.maxAbs, parseFinite));
    TB_TRY(arguments.read("--min-psnr", tolerance.minPsnr, parseFinite));
    tolerance.peakIsRange = toLower(arguments.text("--peak")) == "range";
    if (!tolerance.peakIsRange)
        TB_TRY(arguments.read("--peak", tolerance.peak, parseFinite));
    if (tolerance.peak.value_or(1) <= 0)
        return fail(ErrorKind::BadArgument, "--peak must be more than 0.");
    if (tolerance.maxAbs.value_or(0) < 0)
        return fail(ErrorKind::BadArgument, "--max-abs cannot be negative.");
    return tolerance;
}

struct Compared {
    Comparison comparison;
    Descriptor descriptor;
    std::array<std::vector<std::string>, 2> exrLayers; ///< Of each input that is one EXR file, the main one first.
    std::string layer;
};

Result<Compared> compareInputs(Invocation& invocation, const ImportRequest& both, const Tolerance& tolerance)
{
    std::vector<ImportRequest> requests(2, both);
    for (size_t side = 0; side < requests.size(); ++side)
        requests[side].inputs = {both.inputs[side]};
    const std::vector<ImportPlan> plans = TB_TRY(planInputs(invocation, requests));
    Device& device = *TB_TRY(invocation.device());
    Compared compared{.layer = both.reading.entry};
    for (size_t side = 0; side < plans.size(); ++side) {
        if (plans[side].parts.size() == 1 && plans[side].tags.source.kind == "EXR")
            std::ranges::transform(plans[side].parts.front().file.decoder.entries,
                                   std::back_inserter(compared.exrLayers[side]), &EntryInfo::name);
    }
    compared.descriptor = plans[0].descriptor;
    if (const auto comparable = checkComparable(plans[0].descriptor, plans[1].descriptor); !comparable) {
        compared.comparison = {0, INFINITY, INFINITY, INFINITY, 1, {}, {}, {comparable.error().cause}};
        return compared;
    }
    const Texture first = TB_TRY(loadInput(invocation, plans[0]));
    const Texture second = TB_TRY(loadInput(invocation, plans[1]));
    Comparison& comparison = compared.comparison;
    comparison = TB_TRY(compareArrays(first, second, device, invocation.progress(), both.keepValues));
    if (tolerance.peakIsRange)
        comparison.peak = TB_TRY(comparedRange(first, second, device, invocation.progress(), comparison.keptValues));
    comparison.peak = tolerance.peak.value_or(comparison.peak);
    return compared;
}

/// Goes through the other layers of two EXR files, and puts the worst one's figures in the place of the main one's.
Result<void> compareOtherLayers(Invocation& invocation, ImportRequest both, const Tolerance& tolerance, Compared& worst)
{
    auto [first, second] = worst.exrLayers;
    std::vector<std::string> mismatches = worst.comparison.mismatches;
    std::vector<UncomparedValues> uncompared = worst.comparison.uncompared;
    std::erase_if(uncompared, [](const UncomparedValues& each) { return each.kind == Omission::Kind::Layers; });
    first.erase(first.begin());
    second.erase(second.begin());
    for (const std::string& name : first) {
        if (std::erase(second, name) == 0) {
            mismatches.push_back(fmt::format("Only A has the layer \"{}\".", name));
            continue;
        }
        both.reading.entry = name;
        Compared other = TB_TRY(compareInputs(invocation, both, tolerance));
        if (tolerance.rankOf(other.comparison) > tolerance.rankOf(worst.comparison))
            worst = std::move(other);
    }
    for (const std::string& name : second)
        mismatches.push_back(fmt::format("Only B has the layer \"{}\".", name));
    std::ranges::move(mismatches, std::back_inserter(worst.comparison.mismatches));
    worst.comparison.uncompared = std::move(uncompared);
    return {};
}

/// The figures are those of the worst entry. Of several, those that differ are listed first.
Compared worstOfEntries(Report& report, ComparedTensors tensors, const Tolerance& tolerance)
{
    for (ComparedEntry& entry : tensors.entries) {
        Comparison& own = entry.comparison;
        own.peak = tolerance.peak.value_or(own.peak);
        tensors.mismatches.insert(tensors.mismatches.end(), own.mismatches.begin(), own.mismatches.end());
        if (tensors.entries.size() == 1 || own.maxAbs == 0)
            continue;
        report.json()["entries"].push_back({{"name", entry.name},
                                            {"max_abs", jsonNumber(own.maxAbs)},
                                            {"rmse", jsonNumber(own.rmse)},
                                            {"psnr", jsonNumber(own.psnr())}});
        report.line("{:<10} {} by up to {:.8g}", "differs", printable(entry.name), own.maxAbs);
    }
    const ComparedEntry& worst = *std::ranges::max_element(
        tensors.entries, {}, [&](const ComparedEntry& each) { return tolerance.rankOf(each.comparison); });
    Compared compared{worst.comparison, worst.descriptor, {}, worst.comparison.maxAbs > 0 ? worst.name : ""};
    compared.comparison.mismatches = tensors.mismatches;
    compared.comparison.uncompared = tensors.uncompared;
    return compared;
}

Result<Answer> runDiff(Invocation& invocation)
{
    const ImportRequest request = TB_TRY(readInputOptions(invocation.arguments()));
    if (request.inputs.size() != 2)
        return fail(ErrorKind::BadArgument, "diff takes two inputs, each a file or a folder; you gave {}.",
                    request.inputs.size());
    const Tolerance tolerance = TB_TRY(readTolerance(invocation.arguments()));
    const std::optional<ComparedTensors> tensors =
        TB_TRY(compareTensorInputs(invocation, request, tolerance.peakIsRange));
    Compared compared = tensors ? worstOfEntries(invocation.report(), *tensors, tolerance)
                                : TB_TRY(compareInputs(invocation, request, tolerance));
    const Comparison& comparison = compared.comparison;
    if (!comparison.uncompared.empty() && !compared.exrLayers[0].empty() && !compared.exrLayers[1].empty())
        TB_TRY(compareOtherLayers(invocation, request, tolerance, compared));

    std::vector<UncomparedValues> open = comparison.uncompared;
    std::erase_if(open, [&](const UncomparedValues& each) { return tolerance.overlooks(each, comparison); });
    // What only one side has is a difference. What both have may or may not be.
    if (tolerance.allows(comparison) && !open.empty() && open.front().isOfFirst && !open.back().isOfFirst) {
        return fail(ErrorKind::UnsupportedFile, open.front().remedy,
                    "What can be loaded of them agrees, but {}, and {}.", open.front().what, open.back().what);
    }
    if (!compared.layer.empty() && request.reading.entry.empty()) {
        invocation.report().json()["entry"] = compared.layer;
        invocation.report().line("{:<10} {}", tensors ? "entry" : "layer", printable(compared.layer));
    }
    reportComparison(invocation.report(), comparison, compared.descriptor);
    return tolerance.allows(comparison) && open.empty() ? Answer::Yes : Answer::No;
}

} // namespace

Verb diffVerb()
{
    return {"diff", "Compare the decoded values of two inputs; the input options apply to both",
            "texelbench-cli diff albedo.png albedo.dds --min-psnr 40",
            inputOptions() +
                Options{{"--max-abs", "X", "Pass if no value differs by more"},
                        {"--min-psnr", "DB", "Pass if the PSNR is at least this"},
                        {"--peak", "X|range",
                         "For the PSNR; range is that of A. By default an integer type's maximum, or at least 1"}},
            runDiff};
}

} // namespace tb::cli
