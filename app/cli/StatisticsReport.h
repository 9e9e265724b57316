#pragma once

// What `stats` says of arrays and of tensors.

#include "app/cli/Invocation.h"
#include "import/TensorInput.h"
#include "measure/Statistics.h"

namespace tb::cli {

Json channelsJson(const Statistics& statistics);

/// "channels", with "histogram" and "labels" where there are any. `names` has one for each channel.
void reportStatistics(Report& report, const Statistics& statistics, const std::vector<std::string>& names);

/// The table of that alone.
void printStatistics(Report& report, const Statistics& statistics, const std::vector<std::string>& names);

/// One item of "entries".
void reportEntryStatistics(Report& report, const EntryInfo& entry, const Statistics& statistics,
                           const std::optional<Index>& firstNan);

} // namespace tb::cli
