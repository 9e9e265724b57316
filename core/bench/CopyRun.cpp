#include "bench/CopyRun.h"

#include "base/Checked.h"

#include "bench/Conclusion.h"
#include "io/InputFile.h"
#include "model/ModelFields.h"

#include <algorithm>

namespace tb {

static void listTiming(Fields& field, Timing& timing, size_t bytes)
{
    field.required("seconds", timing.median);
    field.check(timing.median > 1e-12 && timing.median < 1e6, "seconds",
                fmt::format("No copy takes {} seconds.", timing.median));
    if (field.isReading())
        timing.fastest = timing.slowest = timing.median;
    field.derived("gb_per_s", gigabytesPerSecond(bytes, timing.median));
    field("fastest", timing.fastest);
    field("slowest", timing.slowest);
    field("spread", timing.spread);
    field("repeats", timing.repeats);
}

/// Only the fields of the first release are required.
static void listFields(Fields& field, CopyResult& result)
{
    if (field.isReading())
        result.format = Format(Encoding::U8, 4);
    field.at("source").asName(result.route.source, kCopyEndNames);
    field.at("destination").asName(result.route.destination, kCopyEndNames);
    field.required("shape", result.shape);
    field("format", result.format);
    field.required("bytes", result.bytes);
    field.check(result.bytes > 0 && result.bytes <= size_t{1} << 50, "bytes", "No copy has this size.");
    listTiming(field, result.wall, result.bytes);
    field.derived("events", nullptr);
    if (field.has("events"))
        result.events = Timing{};
    if (result.events) {
        Fields events = field.at("events");
        listTiming(events, *result.events, result.bytes);
    }
    field.required("verified", result.verified);
    field("pinning_seconds", result.pinningSeconds);
    field("focus", result.isFocus);
}

static void listFields(Fields& field, StreamsResult& result)
{
    field.at("direction").asName(result.traffic, kTrafficNames);
    field.required("streams", result.streams);
    field.required("bytes", result.bytes);
    field.required("seconds", result.seconds);
    field.derived("gb_per_s", gigabytesPerSecond(result.bytes, result.seconds));
    field.required("gain", result.gain);
    field.required("verified", result.verified);
}

static void listFields(Fields& field, PcieLink& link)
{
    field.required("generation", link.generation);
    field.required("lanes", link.lanes);
    if (!field.isReading())
        field.derived("gb_per_s", link.gigabytesPerSecond());
}

void listFields(Fields& field, CopyRun& run)
{
    field.version("version", kCopyRunVersion, "The run");
    if (field.isReading() && !field.has("results"))
        field.source().refuse("It has no field \"results\", so it is no saved run of the benchmark.");
    field.required("name", run.deviceName);
    field("emulated", run.emulated);
    field("method", run.method);
    field("focus", run.focus);
    field("link", run.link);
    if (!field.isReading())
        field.derived("conclusion", conclude(run).sentences);
    field("results", run.results);
    field("concurrency", run.concurrency);
}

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
    return fieldsToJson(run).dump(2) + "\n";
}

Result<CopyRun> readCopyRun(const Path& path)
{
    return attempting(fmt::format("read the run {}", path.string()),
                      readTextFile(path, 64 * kMiB).and_then(fieldsFromJson<CopyRun>));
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
