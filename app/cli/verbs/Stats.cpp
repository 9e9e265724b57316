#include "app/cli/ArrayOptions.h"

#include "measure/Readout.h"
#include "measure/Seams.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/Omissions.h"

namespace tb::cli {
namespace {

void reportChannels(Report& report, const Statistics& statistics, const std::string& letters)
{
    report.line("  {:>14} {:>14} {:>14} {:>14} {:>10} {:>10}", "min", "max", "mean", "deviation", "NaN", "infinite");
    const auto whole = [](double value) {
        return fmt::format("{:.{}g}", value, value == std::round(value) && std::abs(value) < 1e10 ? 10 : 8);
    };
    for (size_t c = 0; c < statistics.channels.size(); ++c) {
        const ChannelStatistics& s = statistics.channels[c];
        report.json()["channels"].push_back({{"min", jsonNumber(s.lowest)},
                                             {"max", jsonNumber(s.highest)},
                                             {"mean", jsonNumber(s.mean)},
                                             {"stddev", jsonNumber(s.deviation)},
                                             {"nan", s.nans},
                                             {"inf", s.infinities}});
        report.line("{} {:>14} {:>14} {:>14.8g} {:>14.8g} {:>10} {:>10}", letters[c], whole(s.lowest), whole(s.highest),
                    s.mean, s.deviation, s.nans, s.infinities);
    }
}

void reportHistogram(Report& report, const Statistics& statistics)
{
    if (!statistics.range)
        return;
    const double low = statistics.range->black;
    const double high = statistics.range->white > low ? statistics.range->white : low + 1;
    Json& histogram = report.json()["histogram"] = {{"low", low}, {"high", high}, {"counts", Json::array()}};
    for (const ChannelStatistics& channel : statistics.channels) {
        if (!channel.histogram.empty())
            histogram["counts"].push_back(channel.histogram);
    }
    for (size_t bin = 0; bin < texel::kHistogramBins; ++bin) {
        std::string counts;
        for (const ChannelStatistics& channel : statistics.channels)
            counts += channel.histogram.empty() ? "" : fmt::format(" {:>12}", channel.histogram[bin]);
        report.line("from {:<14.8g}{}", std::lerp(low, high, static_cast<double>(bin) / texel::kHistogramBins), counts);
    }
}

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

Result<Answer> runStats(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    const ImportRequest input = TB_TRY(readInputOptions(arguments));
    ArrayPart part;
    TB_TRY(readPartOptions(arguments, part));
    const ImportPlan plan = TB_TRY(planInput(invocation, input));
    TB_TRY(checkWhole(plan.tags));
    const PickedImages picked = TB_TRY(pickImages(plan.descriptor, part));
    Region region = picked.region;
    TB_TRY(arguments.read("--rect", region, std::bind_front(withRectangle, plan.descriptor, region)));

    Report& report = invocation.report();
    Device& device = *TB_TRY(invocation.device());
    const Texture texture = TB_TRY(loadInput(invocation, plan));
    const Statistics statistics =
        TB_TRY(computeStatistics(texture, region, arguments.has("--histogram"), device, invocation.progress()));
    report.line("{}", summary(plan.descriptor));
    reportChannels(report, statistics, channelLetters(plan.descriptor.format, plan.tags));
    if (arguments.has("--histogram"))
        reportHistogram(report, statistics);
    for (size_t face = region.z; isCube(picked.shape) && face < region.z + region.size.depth; face += kFaces)
        reportSeams(report, TB_TRY(checkSeams(texture, region.level, face / kFaces, device, invocation.progress())),
                    isLayered(plan.descriptor.shape()));
    return Answer::Yes;
}

} // namespace

Verb statsVerb()
{
    return {"stats", "Measure each channel over its finite values, and check a cubemap's seams",
            "texelbench-cli stats scan.tif --layer 40",
            inputOptions() + partOptions() +
                Options{{"--rect", "X,Y,W,H", "This rectangle of each image only"},
                        {"--histogram", "", "Count the color channels' values in 256 bins"}},
            runStats};
}

} // namespace tb::cli
