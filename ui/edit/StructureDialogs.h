#pragma once

#include "ui/state/Pane.h"

class QWidget;

// The dialogs about an array's size and descriptor, which need more than ParameterDialog.h gives.

namespace tb::ui {

void askToCrop(QWidget* parent, Pane& pane);
void askToResize(QWidget* parent, Pane& pane);
void askToRedefine(QWidget* parent, Pane& pane);
void askToCompress(QWidget* parent, Pane& pane);

} // namespace tb::ui
