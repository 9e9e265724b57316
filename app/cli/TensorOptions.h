#pragma once

// The options that the verbs share for tensors.

#include "app/cli/Invocation.h"
#include "import/TensorInput.h"

namespace tb::cli {

/// --entry, --axes, --index, --pick-channels and --part.
Options tensorOptions();
Result<void> readTensorOptions(const Arguments& arguments, ReadOptions& reading);

/// For the verbs that need one array: a tensor gives its first slice, unless the options pick another.
ImportRequest withOneSlice(ImportRequest request);
/// Coordinates mean something else in an array that has only a part of an axis.
Result<void> checkSliceIsUncut(const ImportPlan& plan);

} // namespace tb::cli
