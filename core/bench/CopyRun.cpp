#include "bench/CopyRun.h"

#include "base/Checked.h"
#include "base/JsonReader.h"
#include "bench/Conclusion.h"
#include "io/InputFile.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tb {
namespace {

using RunJson = nlohmann::ordered_json;

RunJson timingJson(const Timing& timing, size_t bytes)
{
    return {{"seconds", timing.median},  {"gb_per_s", gigabytesPerSecond(bytes, timing.median)},
            {"fastest", timing.fastest}, {"slowest", timing.slowest},
            {"spread", timing.spread},   {"repeats", timing.repeats}};
}

Timing timingFrom(const JsonField& json)
{
    const auto median = json.at("seconds").get<double>();
    if (!(median > 1e-12 && median < 1e6))
        json.at("seconds").refuse(fmt::format("No copy takes {} seconds.", median));
    return Timing{median, json.value("fastest", median), json.value("slowest", median), json.value("spread", 0.0),
                  json.value("repeats", size_t{0})};
}

/// Only the fields of the first release are required.
CopyResult resultFrom(const JsonField& row)
{
    const auto parseEnd = [](std::string_view text) { return parseEnum<CopyEnd>(text, kCopyEndNames); };
    CopyResult result;
    result.route.source = row.at("source").parsed(parseEnd);
    result.route.destination = row.at("destination").parsed(parseEnd);
    result.shape = row.at("shape").parsed(parseShape);
    result.format = row.parsed("format", "u8x4", [](std::string_view text) { return parseFormat(text); });
    result.bytes = row.at("bytes").count(1, size_t{1} << 50);
    result.wall = timingFrom(row);
    if (row.contains("events"))
        result.events = timingFrom(row.at("events"));
    result.verified = row.at("verified").get<bool>();
    result.pinningSeconds = row.value("pinning_seconds", 0.0);
    result.isFocus = row.value("focus", false);
    return result;
}

StreamsResult streamsResultFrom(const JsonField& row)
{
    return {row.at("direction").parsed([](std::string_view text) { return parseEnum<Traffic>(text, kTrafficNames); }),
            row.at("streams").get<size_t>(),
            row.at("bytes").get<size_t>(),
            row.at("seconds").get<double>(),
            row.at("gain").get<double>(),
            row.at("verified").get<bool>()};
}

Result<CopyRun> copyRunFrom(const JsonField& root)
{
    if (root.at("version").get<int>() > kCopyRunVersion)
        return fail(ErrorKind::UnsupportedFile, "The run has version {}, and this Texelbench reads version {}.",
                    root.at("version").dump(), kCopyRunVersion);
    if (!root.contains("results"))
        root.refuse("It has no field \"results\", so it is no saved run of the benchmark.");
    CopyRun run{root.at("name").get<std::string>(), root.value("emulated", false)};
    run.method = root.value("method", "");
    run.focus = root.value("focus", "");
    if (root.contains("link"))
        run.link = PcieLink{root.at("link").at("generation").get<int>(), root.at("link").at("lanes").get<int>()};
    std::ranges::transform(root.at("results").items(), std::back_inserter(run.results), resultFrom);
    if (root.contains("concurrency"))
        std::ranges::transform(root.at("concurrency").items(), std::back_inserter(run.concurrency), streamsResultFrom);
    return run;
}

} // namespace

Timing timingOf(std::vector<double> seconds)
{
    std::ranges::sort(seconds);
    const size_t count = seconds.size();
    // Events cannot tell a very short copy from none.
    const double median = std::max(seconds[count / 2], 1e-9);
    return {median, seconds.front(), seconds.back(), (seconds[count * 3 / 4] - seconds[count / 4]) / median, count};
}

const CopyResult* CopyRun::atFocus(Route route) const
{
    const auto found =
        std::ranges::find_if(results, [&](const CopyResult& each) { return each.isFocus && each.route == route; });
    return found != results.end() ? &*found : nullptr;
}

bool CopyRun::isVerified() const
{
    return std::ranges::all_of(results, &CopyResult::verified) &&
           std::ranges::all_of(concurrency, &StreamsResult::verified);
}

std::pair<std::set<CopyEnd>, std::set<CopyEnd>> matrixEnds(const CopyRun& run)
{
    std::pair<std::set<CopyEnd>, std::set<CopyEnd>> ends;
    for (const CopyResult& result : run.results) {
        if (result.isFocus) {
            ends.first.insert(result.route.source);
            ends.second.insert(result.route.destination);
        }
    }
    return ends;
}

std::string copyRunToJson(const CopyRun& run)
{
    RunJson root{{"version", kCopyRunVersion},
                 {"name", run.deviceName},
                 {"emulated", run.emulated},
                 {"method", run.method},
                 {"focus", run.focus},
                 {"link", nullptr},
                 {"conclusion", conclude(run).sentences},
                 {"results", RunJson::array()},
                 {"concurrency", RunJson::array()}};
    if (run.link)
        root["link"] = {{"generation", run.link->generation},
                        {"lanes", run.link->lanes},
                        {"gb_per_s", run.link->gigabytesPerSecond()}};
    for (const CopyResult& r : run.results) {
        RunJson row{{"source", copyEndName(r.route.source)},
                    {"destination", copyEndName(r.route.destination)},
                    {"shape", shapeName(r.shape)},
                    {"format", r.format.name()},
                    {"bytes", r.bytes}};
        row.update(timingJson(r.wall, r.bytes));
        row.update({{"events", r.events ? timingJson(*r.events, r.bytes) : RunJson()},
                    {"verified", r.verified},
                    {"pinning_seconds", r.pinningSeconds},
                    {"focus", r.isFocus}});
        root["results"].push_back(row);
    }
    for (const StreamsResult& r : run.concurrency)
        root["concurrency"].push_back({{"direction", kTrafficNames[static_cast<size_t>(r.traffic)]},
                                       {"streams", r.streams},
                                       {"bytes", r.bytes},
                                       {"seconds", r.seconds},
                                       {"gb_per_s", gigabytesPerSecond(r.bytes, r.seconds)},
                                       {"gain", r.gain},
                                       {"verified", r.verified}});
    return root.dump(2, ' ', false, RunJson::error_handler_t::replace) + "\n";
}

Result<CopyRun> readCopyRun(const Path& path)
{
    return attempting(
        fmt::format("read the run {}", path.string()),
        readTextFile(path, 64 * kMiB).and_then([](const std::string& text) { return readJson(text, copyRunFrom); }));
}

std::string copyRunToCsv(const CopyRun& run)
{
    std::string csv = "source,destination,shape,bytes,seconds,gb_per_s,verified,format,fastest,slowest,spread,repeats,"
                      "event_seconds\n";
    for (const CopyResult& r : run.results)
        csv += fmt::format("{},{},{},{},{:.9f},{:.4f},{},{},{:.9f},{:.9f},{:.4f},{},{}\n", copyEndName(r.route.source),
                           copyEndName(r.route.destination), shapeName(r.shape), r.bytes, r.wall.median, r.rate(),
                           r.verified, r.format.name(), r.wall.fastest, r.wall.slowest, r.wall.spread, r.wall.repeats,
                           r.events ? fmt::format("{:.9f}", r.events->median) : "");
    return csv;
}

} // namespace tb
