#pragma once

// For the tests of several panes.

#include "Workbench.h"

namespace tb::test {

/// One channel of floats: `offset`, plus 100 for each layer, plus the column.
void openRamp(Workbench& bench, const QString& name, size_t side, float offset = 0, size_t layers = 1);
ui::Pane& paneAt(Workbench& bench, size_t index);
ui::Canvas& canvasAt(Workbench& bench, size_t index);
QStringList paneTitles(Workbench& bench);
QPoint placeIn(const ui::Canvas& canvas, int x, int y, double within = 0.5);
QColor colorIn(ui::Canvas& canvas, int x, int y);
/// At a place given in shares of the canvas's width and height.
void dropRow(Workbench& bench, int row, ui::Canvas& canvas, QPointF share);

} // namespace tb::test
