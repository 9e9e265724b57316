#pragma once

// The files in a journal's folder, for its writer and its replay.

#include "recovery/Journal.h"

namespace tb {

constexpr const char* kJournalHeaderName = "journal.json";
constexpr const char* kJournalBaseName = "base";

/// Level, x, y, z, width, height and depth.
using RegionRecord = std::array<std::uint64_t, 7>;

Region regionOf(const RegionRecord& at);

Path changesPath(const Path& folder, size_t number);
size_t changeNumber(const Path& changes);
/// Those of the files that hold changes.
std::vector<Path> changeFiles(std::vector<Path> files);

/// Makes the folder too.
Result<void> writeJournalHeader(const Path& folder, const JournalHeader& header);

} // namespace tb
