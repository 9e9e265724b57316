#pragma once

#include "base/HostBuffer.h"
#include "capture/KernelSignature.h"

namespace tb {

/// The type that a few KiB of a buffer look like, for where no kernel declares one. Empty if they are all zero. The
/// agent compiles this too.
std::optional<ValueType> guessTypeOf(Bytes sample);

} // namespace tb
