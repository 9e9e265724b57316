#pragma once

#include "app/cli/Verb.h"
#include "import/ImportRequest.h"

namespace tb::cli {

/// Reads --face-file and --face-from. What names a cube holds for that cube, on top of what names none.
Result<void> readFaceOptions(const Arguments& arguments, ImportRequest& request);

} // namespace tb::cli
