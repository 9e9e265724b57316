#include "app/cli/ArrayOptions.h"
#include "app/cli/ArrayReport.h"
#include "app/cli/LoadAndSave.h"
#include "app/cli/Outputs.h"
#include "app/cli/TensorOptions.h"
#include "base/Csv.h"
#include "base/NumberText.h"
#include "measure/Profile.h"
#include "model/DescriptorText.h"

#include <algorithm>
#include <cmath>

namespace tb::cli {
namespace {

/// One number for each axis that was given.
using LineEnd = std::vector<size_t>;

Result<LineEnd> parseLineEnd(std::string_view text)
{
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, 3));
    LineEnd end;
    for (const std::string& word : words) {
        if (const std::optional<size_t> number = parseUnsigned(word))
            end.push_back(*number);
    }
    if (end.empty() || end.size() > 3 || end.size() < words.size())
        return fail(ErrorKind::BadArgument, "\"{}\" is not a texel. Give X,Y or X,Y,Z as whole numbers from 0 on.",
                    text);
    return end;
}

/// Z counts the picked images.
Result<texel::Int3> texelAtEnd(const Region& images, LineEnd end)
{
    if (end.size() == 1 && images.size.height > 1)
        return fail(ErrorKind::BadArgument, "The image has {} rows. Give X,Y.", images.size.height);
    end.resize(3);
    const std::array sizes{images.size.width, images.size.height, images.size.depth};
    for (size_t axis = 0; axis < end.size(); ++axis) {
        if (end[axis] >= sizes[axis])
            return fail(ErrorKind::BadArgument, "{0} {1} lies outside: {0} runs from 0 to {2}{3}.", "XYZ"[axis],
                        end[axis], sizes[axis] - 1, images.level > 0 ? fmt::format(" in level {}", images.level) : "");
    }
    return forKernels({end[0], end[1], images.z + end[2]});
}

std::string sampleText(Number value)
{
    const bool isWhole = value == std::floor(value) && std::abs(value) < 0x1p64;
    return isWhole || std::isnan(value) ? csvNumber(value) : fmt::format("{:.8g}", static_cast<double>(value));
}

void reportProfile(Report& report, const ProfileChannels& channels, const LineLength& length, bool withTable)
{
    const size_t samples = channels.front().values.size();
    report.json().update({{"length", jsonNumber(length.value)}, {"unit", length.unit}});
    report.line("length {}, {}", printable(length.text()), counted(samples, "sample"));
    std::string heading = fmt::format("{:>12}", "distance");
    for (const ProfileChannel& channel : channels) {
        report.json()["channel_names"].push_back(channel.name);
        heading += fmt::format(" {:>14}", printable(channel.name));
    }
    if (withTable)
        report.line("{}", heading);
    Json& values = report.json()["values"];
    for (size_t sample = 0; sample < samples; ++sample) {
        Json& row = values.push_back(Json::array());
        std::string text = fmt::format("{:>12.6g}", length.distanceOf(sample, samples));
        for (const ProfileChannel& channel : channels) {
            row.push_back(jsonExact(channel.values[sample]));
            text += fmt::format(" {:>14}", sampleText(channel.values[sample]));
        }
        if (withTable)
            report.line("{}", text);
    }
}

Result<Answer> runLine(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    Report& report = invocation.report();
    const ImportRequest input = withOneSlice(TB_TRY(readInputOptions(arguments)));
    LineEnd from;
    LineEnd to;
    ArrayPart part;
    TB_TRY(arguments.read("--from", from, parseLineEnd));
    TB_TRY(arguments.read("--to", to, parseLineEnd));
    TB_TRY(readPartOptions(arguments, part));
    if (from.empty() || to.empty())
        return fail(ErrorKind::BadArgument, "A line needs both its ends. Give them with --from and --to.");
    if (from.size() != to.size())
        return fail(ErrorKind::BadArgument, "--from has {}, and --to has {}. Give both as X,Y or both as X,Y,Z.",
                    counted(from.size(), "number"), to.size());
    TB_TRY(checkReportFiles(arguments, {"--csv"}));

    const ImportPlan plan = TB_TRY(planInput(invocation, input));
    TB_TRY(checkSliceIsUncut(plan));
    const Region images = TB_TRY(pickImages(plan.descriptor, part)).region;
    ProfileLine line{images.level};
    line.from = TB_TRY(attempting("use --from", texelAtEnd(images, from)));
    line.to = TB_TRY(attempting("use --to", texelAtEnd(images, to)));
    if (from.size() < 3 && images.size.depth > 1)
        report.notes({fmt::format("The line lies in {}. Choose another with {}, or give Z.",
                                  imageName(plan.descriptor, images.z),
                                  isCube(plan.descriptor.shape()) ? "--face" : "--layer")});

    Device& device = *TB_TRY(invocation.device());
    const Texture texture = TB_TRY(loadInput(invocation, plan));
    const ProfileChannels channels = TB_TRY(measureLine(texture, line, device, invocation.progress()));
    const LineLength length = lengthOf(texture.descriptor(), texture.tags, line);
    if (arguments.has("--csv"))
        TB_TRY(writeTextFile(arguments.text("--csv"), profileToCsv(channels, length), ifExistsOf(arguments)));
    reportProfile(report, channels, length, !arguments.has("--csv"));
    if (arguments.has("--csv")) {
        report.addFile(arguments.text("--csv"));
        report.line("wrote {}", arguments.text("--csv"));
    }
    return Answer::Yes;
}

} // namespace

Verb lineVerb()
{
    const Options own{{"--from", "X,Y[,Z]", "The texel at whose center it starts; Z counts slices, layers or faces"},
                      {"--to", "X,Y[,Z]", "The texel at whose center it ends"},
                      {"--csv", "FILE", "Write the samples as CSV, instead of printing them"}};
    return {"line", "Give the values along a line, and its length",
            "texelbench-cli line wall.png --from 0,8 --to 15,20", inputOptions() + own + partOptions() + forceOption(),
            runLine};
}

} // namespace tb::cli
