#pragma once

#include "app/cli/Verb.h"
#include "io/OutputSet.h"
#include "io/Series.h"

namespace tb::cli {

/// By --force.
IfExists ifExistsOf(const Arguments& arguments);

/// The images that the command may write.
OutputNames outputNamesOf(const Arguments& arguments);

/// For options that name a report, a picture or a program to write. Fails if such a file cannot be written, is named by
/// two of them, or is one that the command reads.
Result<void> checkReportFiles(const Arguments& arguments, const std::vector<std::string>& options);
/// The same for the numbered pictures of a series.
Result<void> checkSeriesFiles(const Arguments& arguments, const std::vector<Path>& files);

} // namespace tb::cli
