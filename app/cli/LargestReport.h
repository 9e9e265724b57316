#pragma once

// The part of `limits` that is about the sizes of arrays.

#include "app/cli/Invocation.h"

namespace tb::cli {

/// The descriptor options, and those that fix single sides.
Options largestOptions();
/// `device` is null for a profile.
Result<void> reportLargest(Invocation& invocation, const Limits& limits, Device* device);

} // namespace tb::cli
