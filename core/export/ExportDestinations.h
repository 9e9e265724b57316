#pragma once

#include "export/ExportPlan.h"
#include "io/OutputSet.h"

namespace tb {

/// Files of an earlier save that would spoil this one if they stayed: the rest of a longer series, and descriptions
/// of raw data that is gone.
Result<std::vector<Path>> outdatedPaths(const ExportPlan& plan);

/// Fails if the plan's files cannot be written, or not without leave. A save checks too; this saves loading first.
Result<void> checkDestinations(const ExportPlan& plan);

/// Checks the destinations, and starts the set that the plan's files go into. It removes the outdated files when they
/// land, which `notes` is told.
Result<OutputSet> beginSave(const ExportPlan& plan, Notes& notes);

} // namespace tb
