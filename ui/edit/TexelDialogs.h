#pragma once

#include "ui/common/Navigator.h"

// The dialogs about texels that need more than ParameterDialog.h gives.

namespace tb::ui {

void askToOrient(QWidget* parent, Pane& pane);
void askForTexel(QWidget* parent, Pane& pane, const Navigator& navigator);

} // namespace tb::ui
