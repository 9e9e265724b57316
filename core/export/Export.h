#pragma once

#include "export/ExportDestinations.h"

namespace tb {

class Device;
class Progress;
struct Texture;

Result<ValueSpan> measureSpan(const Texture& texture, const Region& texels, Device& device, Progress& progress);

/// The final plan, with the span of the values measured where it depends on that.
Result<ExportPlan> planExport(const Texture& texture, const ExportRequest& request, Device& device, Progress& progress);

/// Reads the array back from the device and writes the planned files. None gets its name until all are on the disk.
/// The caller has settled the plan's losses. Returns notes on the values that were clamped.
Result<Notes> runExport(const ExportPlan& plan, const Texture& texture, Device& device, Progress& progress);

} // namespace tb
