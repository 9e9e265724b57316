#pragma once

#include "view/Composition.h"

#include <QRectF>

#include <functional>

class QPainter;

// What is painted over a frame. `pixelRatio` is the frame's pixels for each unit of the painter.

namespace tb::ui {

class OpenArray;

void paintAnnotations(QPainter& painter, const Annotations& annotations, double pixelRatio);

/// The array's fetch, seams, selection and pin.
void paintMarkers(QPainter& painter, const Composition& shown, const OpenArray& array);

/// Draws a shape twice, dark and then light, so that it shows on any picture.
void paintContrasting(QPainter& painter, Qt::PenStyle style, const std::function<void()>& draw);

} // namespace tb::ui
