#pragma once

#include "import/ArraySource.h"
#include "import/ImportPlan.h"

namespace tb {

/// Creates the planned array and fills it from the files. On failure nothing is left on the device.
Result<LoadedArray> runImport(const ImportPlan& plan, Device& device, Progress& progress,
                              const RegionLoaded& loaded = {});

/// Only the values tell whether a tensor's 64-bit integers are shown as floats. This reads them, for a caller that
/// needs the final format before, or without, loading.
Result<void> settleFormat(ImportPlan& plan, Progress& progress);

} // namespace tb
