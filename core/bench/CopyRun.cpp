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

/// As the driver's fields. The shape and the format are the result's.
static void listTimedArray(Fields& field, const CopyResult& result, Descriptor& array)
{
    if (field.isReading())
        array = Descriptor::of(result.shape, {}, 1, result.format);
    field.required("width", array.width);
    field.required("height", array.height);
    field.required("depth", array.depth);
    field.at("flags").asText(array.flags, flagsText, parseFlags);
    field.required("mip_levels", array.mipLevels);
    field.check(array.width > 0 && array.shape() == result.shape && array.format.hasLegalChannels(), "width",
                "No array of this shape and format has this size and these flags.");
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
    if (field.has("array"))
        result.array = Descriptor{};
    if (result.array) {
        Fields array = field.at("array");
        listTimedArray(array, result, *result.array);
    }
    field("levels", result.levels);
    if (field.has("levels"))
        field.check(result.levels > 0 && (!result.array || result.levels <= result.array->levelCount()), "levels",
                    "The array does not have so many mip levels.");
}

static void listFields(Fields& field, CopyManner& manner)
{
    field("async", manner.asynchronous);
    field("infer_direction", manner.infersDirection);
    field("region", manner.byRegion);
    field.at("scheduling").asName(manner.scheduling, kSchedulingNames);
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
    field("mip_chains", run.chains);
    field("device", run.deviceId);
    field("started", run.started);
    field("array_name", run.arrayName);
    field("settings", run.manner);
    field("quick", run.quick);
    field("complete", run.isComplete);
}

template <class Predicate>
static const CopyResult* findCopy(const std::vector<CopyResult>& copies, const Predicate& isWanted)
{
    const auto found = std::ranges::find_if(copies, isWanted);
    return found != copies.end() ? &*found : nullptr;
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
    return findCopy(results, [&](const CopyResult& each) { return each.isFocus && each.route == route; });
}

const CopyResult* CopyRun::chainAtFocus(Route route) const
{
    return findCopy(chains, [&](const CopyResult& each) { return each.isFocus && each.route == route; });
}

const CopyResult* CopyRun::hostCopy(CopyEnd host, Traffic traffic) const
{
    for (const CopyEnd home : {CopyEnd::Array, CopyEnd::Pitched, CopyEnd::Linear}) {
        if (const CopyResult* found = atFocus(traffic == Traffic::Upload ? Route{host, home} : Route{home, host}))
            return found;
    }
    return nullptr;
}

const CopyResult* CopyRun::levelZeroOf(const CopyResult& chain) const
{
    return findCopy(results,
                    [&](const CopyResult& each) { return each.route == chain.route && each.array == chain.array; });
}

const CopyResult* CopyRun::matching(const CopyResult& other) const
{
    const auto key = [](const CopyResult& r) { return std::tie(r.route, r.shape, r.format, r.bytes, r.levels); };
    return findCopy(other.levels > 1 ? chains : results,
                    [&](const CopyResult& each) { return key(each) == key(other); });
}

bool CopyRun::isVerified() const
{
    return std::ranges::all_of(results, &CopyResult::verified) && std::ranges::all_of(chains, &CopyResult::verified) &&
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
                      "event_seconds,levels\n";
    std::vector<CopyResult> copies = run.results;
    copies.insert(copies.end(), run.chains.begin(), run.chains.end());
    for (const CopyResult& r : copies)
        csv +=
            fmt::format("{},{},{},{},{:.9f},{:.4f},{},{},{:.9f},{:.9f},{:.4f},{},{},{}\n", copyEndName(r.route.source),
                        copyEndName(r.route.destination), shapeName(r.shape), r.bytes, r.wall.median, r.rate(),
                        r.verified, r.format.name(), r.wall.fastest, r.wall.slowest, r.wall.spread, r.wall.repeats,
                        r.events ? fmt::format("{:.9f}", r.events->median) : "", r.levels);
    return csv;
}

} // namespace tb
