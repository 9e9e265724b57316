#pragma once

#include "capture/Capture.h"

#include <QString>

namespace tb::ui {

/// All that is known of an event, on several lines.
QString eventDetails(const Capture& capture, const CaptureEvent& event);
/// For the list of arrays: "Buffer 2: f32 (480, 640), guessed".
QString resourceTitle(const CapturedResource& resource);
/// The sentence on where a buffer's layout comes from. Empty for an array.
QString layoutOrigin(const CapturedResource& resource);

} // namespace tb::ui
