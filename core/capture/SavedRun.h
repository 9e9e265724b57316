#pragma once

#include "capture/Capture.h"
#include "capture/Recording.h"

namespace tb {

/// Writes a timeline's capture into the folder of the request. Its files land together.
Result<void> saveRun(const Capture& capture, const CaptureRequest& request, Progress& progress);

} // namespace tb
