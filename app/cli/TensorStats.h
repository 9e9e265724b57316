#pragma once

// What `stats` does with a file of tensors.

#include "app/cli/Invocation.h"
#include "import/TensorInput.h"
#include "measure/Statistics.h"
#include "pixels/ArrayPart.h"

namespace tb::cli {

/// Measures the tensors' own values, on the host.
Result<void> measureTensors(Invocation& invocation, const TensorInput& input, const ImportRequest& request,
                            const ArrayPart& part);

/// "first_nan" and a line for it, where the statistics of the whole tensor count any.
Result<void> reportFirstNan(Invocation& invocation, const Tensor& tensor, const Statistics& statistics);

} // namespace tb::cli
