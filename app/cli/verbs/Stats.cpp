#include "app/cli/ArrayOptions.h"

#include "app/cli/LoadAndSave.h"
#include "app/cli/StatisticsReport.h"
#include "app/cli/TensorStats.h"
#include "measure/Harmonics.h"
#include "measure/Readout.h"
#include "measure/Seams.h"
#include "measure/TensorMeasures.h"
#include "model/DescriptorText.h"
#include "model/Omissions.h"
#include "model/Profile.h"
#include "model/Validation.h"

namespace tb::cli {
namespace {

void reportSeams(Report& report, const SeamReport& seams, bool isLayered)
{
    Json cube{{"cube", seams.cube}, {"bad", seams.badCount()}, {"edges", Json::array()}, {"mend", nullptr}};
    std::vector<std::string> bad;
    for (const Seam& seam : seams.seams) {
        cube["edges"].push_back({{"faces", {faceName(seam.faces[0]), faceName(seam.faces[1])}},
                                 {"score", jsonNumber(seam.score)},
                                 {"bad", seam.isBad()}});
        if (seam.isBad())
            bad.push_back(fmt::format("{} {:.1f}", seam.name(), seam.score));
    }
    if (seams.mend)
        cube["mend"] = seams.mendText();
    report.json()["seams"].push_back(cube);
    report.line("{}{}", isLayered ? fmt::format("Cube {}: ", seams.cube) : "", seams.describe());
    if (!bad.empty())
        report.line("  scores: {}{}", join(bad, ", "), seams.mend ? "\n  to mend them: edit --do mend-seams" : "");
}

/// Fails unless the region is one whole cube.
Result<void> checkIsOneCube(const Descriptor& descriptor, const Region& region)
{
    if (region.size.depth > kFaces)
        return fail(ErrorKind::BadArgument, "--sh describes one cube, and the input has {}. Pick one with --layer.",
                    region.size.depth / kFaces);
    if (!isCube(descriptor.shape()) || region != wholeImages(descriptor, region.level, region.z, kFaces))
        return fail(ErrorKind::BadArgument, "--sh describes a whole cube, and not a face or a rectangle.");
    return {};
}

void reportHarmonics(Report& report, const Harmonics& harmonics)
{
    report.json()["sh"] = harmonics;
    report.line("Spherical harmonics of the radiance:");
    for (size_t term = 0; term < harmonics.size(); ++term) {
        const auto& [r, g, b] = harmonics[term];
        report.line("  {:<8}{:14.6f}{:14.6f}{:14.6f}", kHarmonicNames[term], r, g, b);
    }
}

/// True for a tensor that its array has exactly, if that is small, a picture or a cubemap. Others stream by on the
/// host.
Result<bool> isMeasuredAsArray(const TensorInput& tensors, const ImportRequest& input)
{
    if (tensors.hasSeveral() || !input.reading.entry.empty())
        return false;
    Notes ignored;
    const SliceInfo slice = TB_TRY(describeEntry(tensors, tensors.chosen.front(), input, ignored)).slice;
    const Descriptor descriptor = slice.descriptor();
    const size_t most = slice.channels() > 2 || isCube(descriptor.shape()) ? 4 * kGiB : 64 * kMiB;
    return slice.isSameAsArray() && !isComplex(slice.tensor.type) && arrayBytes(descriptor) <= most &&
           checkCreatable(descriptor, h100Profile());
}

/// The top level stays the main layer's.
Result<void> measureExrLayers(Invocation& invocation, ImportRequest input, const std::vector<EntryInfo>& layers,
                              const Statistics& main)
{
    Report& report = invocation.report();
    Device& device = *TB_TRY(invocation.device());
    reportEntryStatistics(report, layers.front(), main, {});
    for (const EntryInfo& layer : std::span(layers).subspan(1)) {
        input.reading.entry = layer.name;
        const ImportPlan plan = TB_TRY(planImport(input, device.limits()));
        const Texture texture = TB_TRY(loadInput(invocation, plan));
        Statistics statistics =
            TB_TRY(computeStatistics(texture, wholeLevel(plan.descriptor), false, device, invocation.progress()));
        statistics.channels.resize(layer.tensor.channelNames.size());
        reportEntryStatistics(report, layer, statistics, {});
        printStatistics(report, statistics, layer.tensor.channelNames);
    }
    return {};
}

Result<Answer> runStats(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    ImportRequest input = TB_TRY(readInputOptions(arguments));
    const bool wantsHarmonics = arguments.has("--sh");
    ArrayPart part;
    TB_TRY(readPartOptions(arguments, part));
    const std::optional<TensorInput> tensors = TB_TRY(listInputTensors(input));
    if (tensors && !wantsHarmonics && !TB_TRY(isMeasuredAsArray(*tensors, input)))
        return measureTensors(invocation, *tensors, input, part).map([] { return Answer::Yes; });
    ImportPlan plan = TB_TRY(planInput(invocation, input));
    if (wantsHarmonics && !isCube(plan.descriptor.shape())) {
        input.shape = Shape::Cubemap;
        plan = TB_TRY(attempting("read a cube for --sh", planInput(invocation, input)));
    }
    TB_TRY(checkWhole(plan.tags));
    const PickedImages picked = TB_TRY(pickImages(plan.descriptor, part));
    Region region = picked.region;
    TB_TRY(arguments.read("--rect", region, std::bind_front(withRectangle, plan.descriptor, region)));
    if (wantsHarmonics)
        TB_TRY(checkIsOneCube(plan.descriptor, region));

    Report& report = invocation.report();
    Device& device = *TB_TRY(invocation.device());
    const Texture texture = TB_TRY(loadInput(invocation, plan));
    Statistics statistics =
        TB_TRY(computeStatistics(texture, region, arguments.has("--histogram"), device, invocation.progress()));
    report.line("{}", summary(plan.descriptor));
    if (plan.tags.content == Content::Labels)
        statistics.labels = TB_TRY(countLabels(texture, region, device, invocation.progress()));
    std::vector<std::string> names;
    for (const char letter : channelLetters(plan.descriptor.format, plan.tags))
        names.emplace_back(1, letter);
    reportStatistics(report, statistics, names);
    if (tensors && !wantsHarmonics && region == wholeLevel(plan.descriptor))
        TB_TRY(reportFirstNan(invocation,
                              TB_TRY(tensors->file.entries[tensors->chosen.front()].open(invocation.progress())),
                              statistics));
    const std::vector<EntryInfo>& entries = plan.parts.front().file.decoder.entries;
    if (plan.tags.source.kind == "EXR" && plan.parts.size() == 1 && entries.size() > 1 && input.reading.entry.empty() &&
        input.reading.slice.channels.empty() && !asksForArray(input) && region == wholeLevel(plan.descriptor))
        TB_TRY(measureExrLayers(invocation, input, entries, statistics));
    for (size_t face = region.z; isCube(picked.shape) && face < region.z + region.size.depth; face += kFaces)
        reportSeams(report, TB_TRY(checkSeams(texture, region.level, face / kFaces, device, invocation.progress())),
                    isLayered(plan.descriptor.shape()));
    if (wantsHarmonics)
        reportHarmonics(report, TB_TRY(projectOnHarmonics(texture, region.level, region.z / kFaces, device,
                                                          invocation.progress())));
    return Answer::Yes;
}

} // namespace

Verb statsVerb()
{
    return {"stats", "Measure each channel over its finite values, and check a cubemap's seams",
            "texelbench-cli stats scan.tif --layer 40",
            inputOptions() + partOptions() +
                Options{{"--rect", "X,Y,W,H", "This rectangle of each image only"},
                        {"--histogram", "", "Count the color channels' values in 256 bins"},
                        {"--sh", "", "Give a cube's or panorama's light as nine spherical harmonics"}},
            runStats};
}

} // namespace tb::cli
