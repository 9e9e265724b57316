#pragma once

#include "bench/CopyPlan.h"
#include "device/PcieLink.h"

#include <filesystem>
#include <set>

namespace tb {

/// In seconds.
struct Timing {
    double median = 0;
    double fastest = 0;
    double slowest = 0;
    double spread = 0; ///< The distance between the quartiles, as a share of the median.
    size_t repeats = 0;
};

/// There must be at least one.
Timing timingOf(std::vector<double> seconds);

struct CopyResult {
    Route route;
    Shape shape = Shape::TwoD;
    Format format;
    size_t bytes = 0;
    Timing wall;
    std::optional<Timing> events; ///< Between two events on a stream, where the path runs on one.
    bool verified = false;
    double pinningSeconds = 0; ///< What it took to page-lock the host's end.
    bool isFocus = false;
    std::optional<Descriptor> array; ///< Runs that the first releases saved lack it.
    size_t levels = 1;               ///< The mip levels that were copied, from the first on.

    double rate() const { return gigabytesPerSecond(bytes, wall.median); }
};

enum class Traffic : std::uint8_t { Upload, ReadBack, Both };
inline constexpr std::array kTrafficNames{"upload", "readback", "both"};

/// The focus array from and to the fastest host memory, split among streams.
struct StreamsResult {
    Traffic traffic = Traffic::Upload;
    size_t streams = 1;
    size_t bytes = 0;
    double seconds = 0;
    double gain = 1; ///< Over the same copies one after another on one stream.
    bool verified = false;
};

/// The plan's settings that decide which calls a copy makes.
struct CopyManner {
    bool asynchronous = false;
    bool infersDirection = false;
    bool byRegion = false;
    Scheduling scheduling{};
};

/// Everything that one run of the benchmark has found, so far.
struct CopyRun {
    std::string deviceName;
    bool emulated = false;
    std::optional<PcieLink> link;
    std::string method;              ///< The plan's settings, in words.
    std::string focus;               ///< That array, in words.
    std::vector<CopyResult> results; ///< Of level 0 alone.
    std::vector<StreamsResult> concurrency;
    std::vector<CopyResult> chains; ///< Of all levels of the arrays that have several.
    std::string deviceId;           ///< Runs that the first releases saved lack this and the rest.
    std::string started;            ///< In UTC, as "2026-01-31T12:00:00Z".
    std::string arrayName;          ///< Of the focus array, where it has one.
    CopyManner manner;
    bool quick = false;
    bool isComplete = true; ///< False until it has ended, and if it was stopped or failed.

    /// These four give null where there is none. The first three are of the focus array.
    const CopyResult* atFocus(Route route) const;
    const CopyResult* chainAtFocus(Route route) const;
    /// Between the host and where the array lives.
    const CopyResult* hostCopy(CopyEnd host, Traffic traffic) const;
    /// The copy of the same array and path as a chain's.
    const CopyResult* levelZeroOf(const CopyResult& chain) const;
    /// This run's counterpart of another's copy, or null.
    const CopyResult* matching(const CopyResult& other) const;
    bool isOnCuda() const { return deviceId.starts_with("cuda"); }
    bool isVerified() const;
};

/// The sources and the destinations that the focus array was timed with.
std::pair<std::set<CopyEnd>, std::set<CopyEnd>> matrixEnds(const CopyRun& run);

constexpr int kCopyRunVersion = 1;

class Fields;
void listFields(Fields& field, CopyRun& run);

std::string copyRunToJson(const CopyRun& run);
Result<CopyRun> readCopyRun(const std::filesystem::path& path);
std::string copyRunToCsv(const CopyRun& run);

} // namespace tb
