#pragma once

#include "view/Composition.h"

#include <QImage>

namespace tb::ui {

/// For a widget of this size in its own units, of which each has `pixelRatio` pixels.
Viewport canvasViewport(QSize size, double pixelRatio);
/// Shares the frame's memory.
QImage toImage(const Frame& frame);

} // namespace tb::ui
