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

/// Everything that one run of the benchmark has found, so far.
struct CopyRun {
    std::string deviceName;
    bool emulated = false;
    std::optional<PcieLink> link;
    std::string method; ///< The plan's settings, in words.
    std::string focus;  ///< That array, in words.
    std::vector<CopyResult> results;
    std::vector<StreamsResult> concurrency;

    /// Of the focus array, or null.
    const CopyResult* atFocus(Route route) const;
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
