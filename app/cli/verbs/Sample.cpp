#include "app/cli/ArrayOptions.h"
#include "app/cli/SamplerOptions.h"
#include "base/Checked.h"
#include "io/SamplerJson.h"
#include "sampler/FetchText.h"
#include "texel/Packing.h"
#include "workflows/sampling/Explanation.h"

#include <fstream>
#include <iostream>

namespace tb::cli {
namespace {

/// One point on each line. Empty lines, and what follows a #, are passed over.
Result<void> readPointLines(std::istream& lines, Shape shape, const FetchPoint& common, std::vector<FetchPoint>& points)
{
    std::string line(4 * kKiB, '\0');
    for (size_t number = 1; lines.getline(line.data(), static_cast<std::streamsize>(line.size())); ++number) {
        std::string_view text(line.data(), line.find('\0'));
        if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
            return fail(ErrorKind::UnsupportedFile, "It is UTF-16. Save it as UTF-8.");
        text.remove_prefix(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
        for (const std::string& piece : split(text, "\r")) {
            const std::string_view numbers = trimmed(std::string_view(piece).substr(0, piece.find('#')));
            if (numbers.find_first_not_of(",; \t") == std::string_view::npos)
                continue;
            const Result<FetchPoint> point = parsePoint(shape, numbers, common);
            if (!point)
                return fail(ErrorKind::BadArgument, "Line {}: {}", number, point.error().cause);
            points.push_back(*point);
        }
    }
    if (!lines.eof())
        return fail(ErrorKind::UnreadableFile, "It is not text with one coordinate on each line.");
    return {};
}

Result<std::vector<FetchPoint>> readPoints(const Arguments& arguments, Shape shape, const FetchPoint& common)
{
    std::vector<FetchPoint> points;
    for (const std::string& text : arguments.all("--at"))
        points.push_back(TB_TRY(attempting("use --at", parsePoint(shape, text, common))));
    if (!arguments.has("--coords"))
        return points;
    const std::string path = arguments.text("--coords");
    std::ifstream file(path == "-" ? "/dev/null" : path);
    if (!file)
        return fail(ErrorKind::UnreadableFile, "The coordinates in {} cannot be read: {}.", path,
                    std::generic_category().message(errno));
    TB_TRY(attempting(fmt::format("read the coordinates in {}", path),
                      readPointLines(path == "-" ? std::cin : file, shape, common, points)));
    return points;
}

Json numbersJson(const texel::Double4& values, bool integers)
{
    Json list = Json::array();
    for (const double value : values.v)
        list.push_back(integers ? Json(static_cast<std::int64_t>(value)) : jsonNumber(value));
    return list;
}

void reportExplanation(const FetchExplanation& fetch, Report& report)
{
    const auto numbers = [&](const texel::Double4& values, int count) {
        std::vector<std::string> texts(count);
        for (int c = 0; c < count; ++c)
            texts[c] = fetch.numberText(values[c]);
        return join(texts, " ");
    };
    Json json{{"call", fetch.call},
              {"exact", numbersJson(fetch.exact, false)},
              {"error", jsonNumber(fetch.error())},
              {"lod", fetch.lod},
              {"texels", Json::array()},
              {"caveat", fetch.caveat}};
    report.line("  {:<8} {}\n  {:<8} {}\n  {:<8} {:.3g}", "call", fetch.call, "exact",
                numbers(fetch.exact, fetch.channels), "error", fetch.error());
    if (fetch.viewed.levelCount() > 1)
        report.line("  {:<8} {:.4g}", "lod", fetch.lod);
    for (const auto& [tap, place, value] : fetch.texels) {
        json["texels"].push_back({{"x", tap.place.x},
                                  {"y", tap.place.y},
                                  {"image", tap.place.z},
                                  {"level", tap.level},
                                  {"border", tap.isBorder},
                                  {"weight", tap.weight / 256},
                                  {"value", numbersJson(value, fetch.integers)}});
        const std::string part = {'.', "xyzw"[(json["texels"].size() - 1) % 4]};
        report.line("  {:<8} {:<22} {}",
                    fetch.sampling.method.call == FetchCall::Gather ? part : weightText(tap.weight), place,
                    numbers(value, fetch.viewed.format.channels()));
    }
    if (!fetch.caveat.empty())
        report.line("  {}", fetch.caveat);
    report.json()["fetches"].push_back(json);
}

Result<Answer> runSample(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    Report& report = invocation.report();
    if (!arguments.has("--coords") && !arguments.has("--at"))
        return fail(ErrorKind::BadArgument,
                    "No coordinate was given. Name a file of them with --coords, or give one with --at.");
    const ImportRequest input = TB_TRY(readInputOptions(arguments));
    const ImportPlan plan = TB_TRY(planInput(invocation, input));
    const SamplingRequest request = TB_TRY(readUsableSampling(arguments, plan.descriptor, report));
    const Sampling& sampling = request.sampling;
    const std::vector<FetchPoint> points = TB_TRY(readPoints(arguments, plan.descriptor.shape(), request.point));
    const Texture texture = TB_TRY(loadInput(invocation, plan));
    Device& device = *TB_TRY(invocation.device());
    if (const std::string why = whyApproximate(plan.descriptor, sampling);
        device.info().computesOnHost() && !why.empty())
        report.notes({why});

    const std::vector<texel::Bits> words = TB_TRY(device.sample(*texture.array, sampling, points));
    const Encoding encoding = wordEncoding(plan.descriptor, sampling);
    const bool integers = !texel::isFloat(encoding);
    report.json()["sampler"] = Json::parse(samplerToJson(sampling.sampler));
    report.json()["values"] = Json::array();
    for (size_t i = 0; i < points.size(); ++i) {
        const texel::Double4 v = texel::unpack<double>(encoding, words[i]);
        const auto text = [&](int c) {
            return integers ? fmt::format("{}", v[c]) : fmt::format("{}", static_cast<float>(v[c]));
        };
        report.json()["values"].push_back(numbersJson(v, integers));
        report.line("{} {} {} {}", text(0), text(1), text(2), text(3));
        if (arguments.has("--explain"))
            reportExplanation(TB_TRY(explainFetch(*texture.array, sampling, points[i], device)), report);
        TB_TRY(invocation.progress().check());
    }
    return Answer::Yes;
}

} // namespace

Verb sampleVerb()
{
    return {
        "sample", "Fetch through a texture object, and tell which texels and weights gave each value",
        "texelbench-cli sample wall.png --filter linear --at 10.3,20.5 --explain",
        inputOptions() +
            Options{{"--coords", "FILE",
                     "One on each line: x, y and z or a direction, then the layer; - for standard input"},
                    {"--at", "X[,Y,Z,LAYER]", "One coordinate", true},
                    {"--explain", "", "Add the call, the texels with their weights, and the full-precision value"}} +
            samplerOptions(),
        runSample};
}

} // namespace tb::cli
