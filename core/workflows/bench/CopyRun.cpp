#include "workflows/bench/CopyRun.h"

#include "base/Checked.h"
#include "io/InputFile.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "workflows/bench/Conclusion.h"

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

Result<Timing> timingFrom(const RunJson& json)
{
    const double median = json.at("seconds");
    if (!(median > 1e-12 && median < 1e6))
        return fail(ErrorKind::DamagedFile, "No copy takes {} seconds.", median);
    return Timing{median, json.value("fastest", median), json.value("slowest", median), json.value("spread", 0.0),
                  json.value("repeats", size_t{0})};
}

/// Throws where a field is missing or of the wrong type. Only the fields of the first release are required.
Result<CopyResult> resultFrom(const RunJson& row)
{
    CopyResult result;
    result.route.source = TB_TRY(parseEnum<CopyEnd>(row.at("source").get<std::string>(), kCopyEndNames));
    result.route.destination = TB_TRY(parseEnum<CopyEnd>(row.at("destination").get<std::string>(), kCopyEndNames));
    result.shape = TB_TRY(parseShape(row.at("shape").get<std::string>()));
    result.format = TB_TRY(parseFormat(row.value("format", "u8x4")));
    result.bytes = std::clamp<size_t>(row.at("bytes"), 1, size_t{1} << 50);
    result.wall = TB_TRY(timingFrom(row));
    if (row.contains("events") && !row["events"].is_null())
        result.events = TB_TRY(timingFrom(row["events"]));
    result.verified = row.at("verified");
    result.pinningSeconds = row.value("pinning_seconds", 0.0);
    result.isFocus = row.value("focus", false);
    return result;
}

Result<CopyRun> copyRunFromJson(const std::string& text)
try {
    const RunJson root = RunJson::parse(text);
    if (root.at("version").get<int>() > kCopyRunVersion)
        return fail(ErrorKind::UnsupportedFile, "The run has version {}, and this Texelbench reads version {}.",
                    root["version"].dump(), kCopyRunVersion);
    CopyRun run{root.at("name"), root.value("emulated", false), {}, root.value("method", ""), root.value("focus", "")};
    if (root.contains("link") && !root["link"].is_null())
        run.link = PcieLink{root["link"].at("generation"), root["link"].at("lanes")};
    for (const RunJson& row : root.at("results")) {
        const auto result = resultFrom(row);
        if (!result)
            return fail(ErrorKind::DamagedFile, "{}", result.error().cause);
        run.results.push_back(*result);
    }
    for (const RunJson& row : root.value("concurrency", RunJson::array())) {
        const Traffic traffic = TB_TRY(parseEnum<Traffic>(row.at("direction").get<std::string>(), kTrafficNames));
        run.concurrency.push_back(
            {traffic, row.at("streams"), row.at("bytes"), row.at("seconds"), row.at("gain"), row.at("verified")});
    }
    return run;
} catch (const RunJson::exception&) {
    return fail(ErrorKind::DamagedFile,
                "It is not a run of the copy benchmark. Write one with \"bench --json\", or Export.");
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
    return attempting(fmt::format("read the run {}", path.string()),
                      readTextFile(path, 64 * kMiB).and_then(copyRunFromJson));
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
