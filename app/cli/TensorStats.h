#pragma once

// What `stats` does with a file of tensors.

#include "app/cli/Invocation.h"
#include "import/TensorInput.h"
#include "pixels/ArrayPart.h"

namespace tb::cli {

/// Measures the tensors' own values, on the host.
Result<void> measureTensors(Invocation& invocation, const TensorInput& input, const ImportRequest& request,
                            const ArrayPart& part);

} // namespace tb::cli
