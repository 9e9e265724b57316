#pragma once

// What the agent and its kernels in Checks.cu agree on.

#include <cstddef>
#include <cstdint>

namespace tb::agent {

/// The kernels take memory in pieces of this size. Each has a byte in a mask, with a bit for each word that was
/// written.
constexpr size_t kGranuleBytes = 16;
constexpr unsigned kAllWordsWritten = 0xf;
constexpr unsigned kCheckThreads = 256;

enum class FloatKind : std::uint8_t { None, F16, BF16, F32, F64 };

/// One run of a buffer, and its shadow.
struct CheckJob {
    const char* now;
    char* kept;
    std::uint8_t* written; ///< Null where all of it has been.
    size_t bytes;          ///< Of the whole that both begin with.
    size_t firstGranule, endGranule;
    FloatKind kind;
    bool isKindGuessed = false;
};

/// All zero where a pass has found nothing.
struct Finding {
    unsigned long long changedEnd; ///< The byte after the last granule that changed.
    unsigned long long nans;
    unsigned long long fillers; ///< Those of the NaNs that have all bits set, as after a memset with 0xff.
    unsigned long long infinities;
    // The complements of offsets in bytes, so that the largest is the first.
    unsigned long long firstNan, firstInfinity;
};

struct CheckBatch {
    static constexpr size_t kMostJobs = 8;

    CheckJob jobs[kMostJobs];
    Finding* findings; ///< One for each job.
    // A pass that finds anything sets both. The first is on the device, and the second on the host.
    unsigned* gate;
    unsigned* signal;
};

/// Rows of bytes that a copy or a memset wrote.
struct ByteBox {
    size_t offset = 0;
    size_t width = 0, height = 1, depth = 1;
    size_t pitch = 0, imageBytes = 0;

    size_t bytes() const { return width * height * depth; }
    size_t end() const { return offset + (depth - 1) * imageBytes + (height - 1) * pitch + width; }
};

} // namespace tb::agent
