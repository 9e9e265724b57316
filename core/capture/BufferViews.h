#pragma once

// The files through which a capture's buffers open as tensors.

#include "capture/Capture.h"

namespace tb {

/// Gives each snapshot of a buffer its layout, its counts and its file. It writes the views that are missing. Where it
/// cannot, a snapshot's file is that of its bytes, and a note says so.
void applyLayouts(Capture& capture);

} // namespace tb
