#include "app/cli/ArrayOptions.h"
#include "app/cli/SamplerOptions.h"
#include "app/cli/TensorOptions.h"
#include "base/Checked.h"

#include "app/cli/LoadAndSave.h"
#include "base/Fields.h"
#include "measure/FetchExplanation.h"
#include "sampler/FetchText.h"
#include "sampler/PointTable.h"
#include "sampler/SamplerRules.h"
#include "texel/Packing.h"

#include <fstream>
#include <iostream>

namespace tb::cli {
namespace {

/// Unlike readTextFile(), it reads pipes too, and standard input for "-".
Result<std::string> readTextStream(const std::string& path)
{
    constexpr size_t kLargest = 512 * kMiB;
    std::ifstream file(path == "-" ? "/dev/null" : path, std::ios::binary);
    std::istream& stream = path == "-" ? std::cin : file;
    std::string bytes;
    for (std::string piece(64 * kKiB, '\0'); stream && bytes.size() <= kLargest;)
        bytes.append(piece, 0, stream.read(piece.data(), std::ssize(piece)).gcount());
    if (bytes.size() > kLargest)
        return fail(ErrorKind::UnsupportedFile, "It has more than {}. Split it.", formatBytes(kLargest));
    if (!stream.eof())
        return fail(ErrorKind::UnreadableFile, "{}.", std::generic_category().message(errno));
    return decodeText(bytes);
}

Result<std::vector<FetchPoint>> readPoints(const Arguments& arguments, Shape shape, const FetchPoint& common,
                                           Report& report)
{
    std::vector<FetchPoint> points;
    for (const std::string& text : arguments.all("--at"))
        points.push_back(TB_TRY(attempting("use --at", parsePoint(shape, text, common))));
    if (!arguments.has("--coords"))
        return points;
    const std::string path = arguments.text("--coords");
    Notes notes;
    const auto parse = [&](const std::string& text) { return parsePointTable(shape, text, common, notes); };
    const std::vector<FetchPoint> listed =
        TB_TRY(attempting(fmt::format("read the coordinates in {}", path == "-" ? "standard input" : path),
                          readTextStream(path).and_then(parse)));
    report.notes(notes);
    points.insert(points.end(), listed.begin(), listed.end());
    return points;
}

Json numbersJson(const texel::Double4& values, bool integers)
{
    Json list = Json::array();
    for (const double value : values.v)
        list.push_back(integers ? Json(static_cast<std::int64_t>(value)) : jsonNumber(value));
    return list;
}

Json blockJson(const BlockReadout& block)
{
    Json json{{"mode", block.mode}};
    if (!block.secondMode.empty())
        json["second_mode"] = block.secondMode;
    for (const auto& [key, value] :
         {std::pair("partition", block.partition), std::pair("subset", block.subset),
          std::pair("rotation", block.rotation), std::pair("index_selection", block.indexSelection)}) {
        if (value)
            json[key] = *value;
    }
    const bool areCodes = !texel::isFloat(block.format.decoded().encoding());
    json["endpoints"] = Json::array();
    for (const std::vector<double>& endpoint : block.endpoints) {
        Json numbers = Json::array();
        for (const double number : endpoint)
            numbers.push_back(areCodes ? Json(static_cast<int>(number)) : jsonNumber(number));
        json["endpoints"].push_back(numbers);
    }
    return json;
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
    for (const auto& [tap, place, value, block] : fetch.texels) {
        Json entry{{"x", tap.place.x},
                   {"y", tap.place.y},
                   {"image", tap.place.z},
                   {"level", tap.level},
                   {"border", tap.isBorder},
                   {"weight", tap.weight / 256},
                   {"value", numbersJson(value, fetch.integers)}};
        if (block)
            entry["block"] = blockJson(*block);
        json["texels"].push_back(entry);
        const std::string part = {'.', "xyzw"[(json["texels"].size() - 1) % 4]};
        report.line("  {:<8} {:<22} {}",
                    fetch.sampling.method.call == FetchCall::Gather ? part : weightText(tap.weight), place,
                    numbers(value, fetch.viewed.format.channels()));
        if (block)
            report.line("  {:<8} {}", "", trimmed(block->heading() + " " + block->endpointsText()));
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
    const ImportRequest input = withOneSlice(TB_TRY(readInputOptions(arguments)));
    const ImportPlan plan = TB_TRY(planInput(invocation, input));
    TB_TRY(checkSliceIsUncut(plan));
    const SamplingRequest request = TB_TRY(readUsableSampling(arguments, plan.descriptor, report));
    const Sampling& sampling = request.sampling;
    const std::vector<FetchPoint> points =
        TB_TRY(readPoints(arguments, plan.descriptor.shape(), request.point, report));
    reportWarnings(report, pointWarnings(plan.descriptor, sampling, points));
    const Texture texture = TB_TRY(loadInput(invocation, plan));
    Device& device = *TB_TRY(invocation.device());
    if (const std::string why = whyApproximate(plan.descriptor, sampling);
        device.info().computesOnHost() && !why.empty())
        report.notes({why});

    const std::vector<texel::Bits> words = TB_TRY(device.sample(*texture.array, sampling, points));
    const Encoding encoding = resultEncoding(plan.descriptor, sampling);
    const bool integers = !texel::isFloat(encoding);
    report.json()["sampler"] = fieldsToJson(sampling.sampler);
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
