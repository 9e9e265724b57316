#pragma once

// Painting with no display.

#include "base/Error.h"
#include "view/Annotations.h"

#include <memory>
#include <span>

class QFont;

namespace tb {

/// Text can be painted with no display while the result lives. Unless a GUI is running, call it on the main thread: it
/// then runs Qt's on the offscreen platform. It fails where that plugin or every font is missing.
Result<std::shared_ptr<void>> startText();
/// The same on every machine that has it. Without a size, it has that of labels.
QFont offscreenFont(int pixels = 0);

/// Paints over rows of `width` pixels, with no display. For labels, and only for them, it calls startText().
Result<void> paintOffscreen(const Annotations& annotations, std::span<texel::Pixel> pixels, int width,
                            double pixelRatio);

} // namespace tb
