#pragma once

#include "import/ArraySource.h"

namespace tb {

/// Computes the texels on the host and uploads them, as loading a file would.
Result<LoadedArray> makeSample(Sample sample, Device& device, Progress& progress);

} // namespace tb
