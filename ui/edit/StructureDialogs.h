#pragma once

#include "ui/state/OpenArray.h"

class QWidget;

// The dialogs about an array's size and descriptor, which need more than ParameterDialog.h gives.

namespace tb::ui {

void askToCrop(QWidget* parent, OpenArray& array);
void askToResize(QWidget* parent, OpenArray& array);
void askToRedefine(QWidget* parent, OpenArray& array);
void askToCompress(QWidget* parent, OpenArray& array);

} // namespace tb::ui
