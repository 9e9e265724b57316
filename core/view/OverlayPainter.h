#pragma once

#include "base/Error.h"
#include "view/Annotations.h"

#include <span>

class QPainter;
class QRectF;

namespace tb {

/// `pixelRatio` is the frame's pixels for each unit of the painter. Tags and text get the painter's font.
void paintAnnotations(QPainter& painter, const Annotations& annotations, double pixelRatio);

/// A rectangle of the frame in the painter's units, cut to a size that Qt can paint.
QRectF toPainterUnits(const ScreenRect& area, double pixelRatio);

/// Paints over rows of `width` pixels, with no display. Call it on the main thread: for labels, and only for them, it
/// runs Qt's GUI on the offscreen platform unless a GUI is running. It fails where that plugin or every font is
/// missing.
Result<void> paintOffscreen(const Annotations& annotations, std::span<texel::Pixel> pixels, int width,
                            double pixelRatio);

} // namespace tb
