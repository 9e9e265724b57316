#include "app/cli/ArrayOptions.h"

#include "app/cli/ArrayReport.h"
#include "app/cli/LoadAndSave.h"
#include "app/cli/TensorDiff.h"
#include "measure/Compare.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"

#include <algorithm>

namespace tb::cli {
namespace {

Json pairsJson(const std::optional<Similarity>& similarity)
{
    return {{"rel_mse", similarity && similarity->pairs > 0 ? jsonNumber(similarity->relativeMse) : Json()},
            {"nonfinite", similarity ? Json(similarity->nonFinite) : Json()}};
}

void printSimilarity(Report& report, const Similarity& similarity)
{
    if (similarity.ssim)
        report.line("{:<10} {:.6f}", "SSIM", *similarity.ssim);
    if (similarity.pairs > 0)
        report.line("{:<10} {:.8g}", "rel. MSE", similarity.relativeMse);
    if (similarity.nonFinite > 0)
        report.line("{:<10} {} of values, which SSIM and relative MSE leave out", "not finite",
                    counted(similarity.nonFinite, "pair"));
}

void reportComparison(Report& report, const Comparison& comparison, const Descriptor& descriptor)
{
    report.notes(comparison.notes);
    report.notes(Notes(comparison.mismatches.begin(), comparison.mismatches.end()));
    for (const UncomparedValues& omission : comparison.uncompared)
        report.notes({omission.what + ", which the comparison leaves out."});
    const std::optional<Similarity>& similarity = comparison.similarity;
    report.json().update({{"identical", comparison.isIdentical()},
                          {"max_abs", jsonNumber(comparison.maxAbs)},
                          {"rmse", jsonNumber(comparison.rmse)},
                          {"psnr", jsonNumber(comparison.psnr())},
                          {"color_psnr", jsonNumber(comparison.colorPsnr())},
                          {"peak", comparison.peak},
                          {"mip_levels", comparison.levels},
                          {"ssim", similarity && similarity->ssim ? Json(*similarity->ssim) : Json()},
                          {"worst", nullptr}});
    report.json().update(pairsJson(similarity));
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
    if (similarity)
        printSimilarity(report, *similarity);
}

struct Compared {
    Comparison comparison;
    Descriptor descriptor;
    std::array<std::vector<std::string>, 2> exrLayers; ///< Of each input that is one EXR file, the main one first.
    std::string layer;
};

Result<Compared> compareInputs(Invocation& invocation, const ImportRequest& both, const DiffOptions& options)
{
    std::vector<ImportRequest> requests(2, both);
    for (size_t side = 0; side < requests.size(); ++side)
        requests[side] = requestForSide(both, side);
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
        compared.comparison = infinitelyApart();
        compared.comparison.notes = {comparable.error().cause};
        return compared;
    }
    ComparisonRequest request = options.request;
    request.basis = basisFor(both.keepValues);
    request.region = TB_TRY(options.regionOf(plans[0].descriptor));
    TB_TRY(attempting("compare with B", pickImages(plans[1].descriptor, {.level = options.part.level})));
    const Texture first = TB_TRY(loadInput(invocation, plans[0]));
    const Texture second = TB_TRY(loadInput(invocation, plans[1]));
    compared.comparison = TB_TRY(measureComparison(first, second, request, device, invocation.progress()));
    return compared;
}

/// The pairs of several comparisons together.
struct AllPairs {
    std::optional<Similarity> total;

    void add(const Comparison& comparison)
    {
        if (total && comparison.similarity)
            total->addPairsOf(*comparison.similarity);
        else if (!total)
            total = comparison.similarity;
    }

    /// With the SSIM of the one whose other figures are shown.
    void putInto(Comparison& shown)
    {
        if (total)
            total->ssim = shown.similarity ? shown.similarity->ssim : std::nullopt;
        shown.similarity = total;
    }
};

/// Goes through the other layers of two EXR files, and puts the worst one's figures in the place of the main one's.
Result<void> compareOtherLayers(Invocation& invocation, ImportRequest both, const DiffOptions& options, Compared& worst)
{
    auto [first, second] = worst.exrLayers;
    std::vector<std::string> mismatches = worst.comparison.mismatches;
    std::vector<UncomparedValues> uncompared = worst.comparison.uncompared;
    std::erase_if(uncompared, [](const UncomparedValues& each) { return each.kind == Omission::Kind::Layers; });
    AllPairs pairs;
    pairs.add(worst.comparison);
    first.erase(first.begin());
    second.erase(second.begin());
    for (const std::string& name : first) {
        if (std::erase(second, name) == 0) {
            mismatches.push_back(fmt::format("Only A has the layer \"{}\".", name));
            continue;
        }
        both.reading.entry = name;
        Compared other = TB_TRY(compareInputs(invocation, both, options));
        pairs.add(other.comparison);
        if (options.rankOf(other.comparison) > options.rankOf(worst.comparison))
            worst = std::move(other);
    }
    for (const std::string& name : second)
        mismatches.push_back(fmt::format("Only B has the layer \"{}\".", name));
    std::ranges::move(mismatches, std::back_inserter(worst.comparison.mismatches));
    worst.comparison.uncompared = std::move(uncompared);
    pairs.putInto(worst.comparison);
    return {};
}

/// The figures are those of the worst entry. Of several, those that differ are listed first.
Compared worstOfEntries(Report& report, ComparedTensors tensors)
{
    AllPairs pairs;
    for (const ComparedEntry& entry : tensors.entries) {
        const Comparison& own = entry.comparison;
        pairs.add(own);
        tensors.mismatches.insert(tensors.mismatches.end(), own.mismatches.begin(), own.mismatches.end());
        if (tensors.entries.size() == 1 || own.maxAbs == 0)
            continue;
        Json figures = pairsJson(own.similarity);
        figures.update({{"name", entry.name},
                        {"max_abs", jsonNumber(own.maxAbs)},
                        {"rmse", jsonNumber(own.rmse)},
                        {"psnr", jsonNumber(own.psnr())}});
        report.json()["entries"].push_back(figures);
        report.line("{:<10} {} by up to {:.8g}", "differs", printable(entry.name), own.maxAbs);
    }
    const ComparedEntry& worst = tensors.entries[tensors.worst];
    Compared compared{worst.comparison, worst.descriptor, {}, worst.comparison.maxAbs > 0 ? worst.name : ""};
    compared.comparison.mismatches = tensors.mismatches;
    compared.comparison.uncompared = tensors.uncompared;
    pairs.putInto(compared.comparison);
    return compared;
}

Result<Answer> runDiff(Invocation& invocation)
{
    const ImportRequest request = TB_TRY(readInputOptions(invocation.arguments()));
    if (request.inputs.size() != 2)
        return fail(ErrorKind::BadArgument, "diff takes two inputs, each a file or a folder; you gave {}.",
                    request.inputs.size());
    const DiffOptions options = TB_TRY(readDiffOptions(invocation.arguments()));
    const std::optional<ComparedTensors> tensors = TB_TRY(compareTensorInputs(invocation, request, options));
    Compared compared =
        tensors ? worstOfEntries(invocation.report(), *tensors) : TB_TRY(compareInputs(invocation, request, options));
    const Comparison& comparison = compared.comparison;
    if (!comparison.uncompared.empty() && !compared.exrLayers[0].empty() && !compared.exrLayers[1].empty())
        TB_TRY(compareOtherLayers(invocation, request, options, compared));

    std::vector<UncomparedValues> open = comparison.uncompared;
    std::erase_if(open, [&](const UncomparedValues& each) { return options.overlooks(each, comparison); });
    // What only one side has is a difference. What both have may or may not be.
    if (options.allows(comparison) && !open.empty() && open.front().isOfFirst && !open.back().isOfFirst) {
        return fail(ErrorKind::UnsupportedFile, open.front().remedy,
                    "What can be loaded of them agrees, but {}, and {}.", open.front().what, open.back().what);
    }
    if (!compared.layer.empty() && request.reading.entry.empty()) {
        invocation.report().json()["entry"] = compared.layer;
        invocation.report().line("{:<10} {}", tensors ? "entry" : "layer", printable(compared.layer));
    }
    reportComparison(invocation.report(), comparison, compared.descriptor);
    return options.allows(comparison) && open.empty() ? Answer::Yes : Answer::No;
}

} // namespace

Verb diffVerb()
{
    return {"diff", "Compare the decoded values of a reference and another input; the input options apply to both",
            "texelbench-cli diff albedo.png albedo.dds --min-psnr 40", inputOptions() + diffOptions(), runDiff};
}

} // namespace tb::cli
