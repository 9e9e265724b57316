#pragma once

#include "import/ArraySource.h"
#include "import/ImportPlan.h"

namespace tb {

/// Creates the planned array and fills it from the files. On failure nothing is left on the device.
Result<LoadedArray> runImport(const ImportPlan& plan, Device& device, Progress& progress,
                              const RegionLoaded& loaded = {});

} // namespace tb
