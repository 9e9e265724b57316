#pragma once

// What is painted over a frame.

#include "workflows/view/Composition.h"

class QPainter;

namespace tb::ui {

/// `pixelRatio` is the frame's pixels for each unit of the painter.
void paintLabels(QPainter& painter, const Composition& composition, double pixelRatio);

} // namespace tb::ui
