#pragma once

#include "view/AnnotationPainter.h"
#include "view/Composition.h"

#include <QRectF>

#include <functional>

class QPainter;

// What the window paints over a frame besides its annotations.

namespace tb::ui {

class Pane;

/// The array's fetch, seams, selection, line and pin.
void paintMarkers(QPainter& painter, const Composition& shown, const Pane& pane);

constexpr int kCursorReach = 9;
/// The cross that stands for the cursor of another pane.
void paintCursor(QPainter& painter, QPoint center);

/// Draws a shape twice, dark and then light, so that it shows on any picture.
void paintContrasting(QPainter& painter, Qt::PenStyle style, const std::function<void()>& draw);

} // namespace tb::ui
