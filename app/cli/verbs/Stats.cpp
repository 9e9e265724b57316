#include "app/cli/ArrayOptions.h"
#include "model/DescriptorText.h"
#include "workflows/Readout.h"
#include "workflows/Statistics.h"
#include "workflows/import/Import.h"

namespace tb::cli {
namespace {

Result<Answer> runStats(Invocation& invocation)
{
    const ImportRequest input = TB_TRY(readInputOptions(invocation.arguments()));
    ArrayPart part;
    TB_TRY(readPartOptions(invocation.arguments(), part));
    const ImportPlan plan = TB_TRY(planInput(invocation, input));
    const Region region = TB_TRY(pickImages(plan.descriptor, part)).region;

    Report& report = invocation.report();
    Device& device = *TB_TRY(invocation.device());
    const Made loaded = TB_TRY(runImport(plan, device, invocation.progress()));
    report.notes(loaded.notes);
    const Statistics statistics =
        TB_TRY(computeStatistics(loaded.texture, region, false, device, invocation.progress()));

    const std::string letters = channelLetters(plan.descriptor.format, plan.tags);
    report.line("{}\n  {:>14} {:>14} {:>14} {:>10} {:>10}", summary(plan.descriptor), "min", "max", "mean", "NaN",
                "infinite");
    for (size_t c = 0; c < statistics.channels.size(); ++c) {
        const ChannelStatistics& s = statistics.channels[c];
        report.json()["channels"].push_back({{"min", jsonNumber(s.lowest)},
                                             {"max", jsonNumber(s.highest)},
                                             {"mean", jsonNumber(s.mean)},
                                             {"nan", s.nans},
                                             {"inf", s.infinities}});
        report.line("{} {:>14.8g} {:>14.8g} {:>14.8g} {:>10} {:>10}", letters[c], s.lowest, s.highest, s.mean, s.nans,
                    s.infinities);
    }
    return Answer::Yes;
}

} // namespace

Verb statsVerb()
{
    return {"stats", "Measure each channel, over its finite values", "texelbench-cli stats scan.tif --layer 40",
            inputOptions() + partOptions(), runStats};
}

} // namespace tb::cli
