#pragma once

#include "view/Annotations.h"

class QPainter;
class QRectF;

namespace tb {

constexpr int kSmallFontPixels = 11;

/// `pixelRatio` is the frame's pixels for each unit of the painter. Tags and text get the painter's font.
void paintAnnotations(QPainter& painter, const Annotations& annotations, double pixelRatio);

/// A rectangle of the frame in the painter's units, cut to a size that Qt can paint.
QRectF toPainterUnits(const ScreenRect& area, double pixelRatio);

} // namespace tb
