#pragma once

// Which drivers and GPUs go with the toolkit of this build. The capture agent compiles this too.

#include <string>

namespace tb::cuda {

/// Why the loaded libcuda is too old for this build and what would do, or nothing. It need not be initialized.
std::string whyDriverIsTooOld(void* library);

/// The toolkits that compile for a compute capability such as 61, to follow "CUDA Toolkit": "12.0 to 12.9". Empty for
/// one that is older than Texelbench's oldest. cmake/GpuArchitectures.cmake says the same while configuring.
std::string toolkitsFor(int capability);

} // namespace tb::cuda
