#pragma once

#include "document/Texture.h"
#include "workflows/ExportPlan.h"

namespace tb {

/// Fails if the plan would replace a file without permission. runExport() checks too; this saves loading first.
Result<void> checkDestinations(const ExportPlan& plan);

/// Reads the array back from the device and writes the planned files. None gets its name until all are on the disk.
/// Returns notes on the values that were clamped.
Result<Notes> runExport(const ExportPlan& plan, const Texture& texture, Device& device, Progress& progress);

} // namespace tb
