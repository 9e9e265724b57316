#pragma once

#include "ui/common/Navigator.h"

// The dialogs about texels that need more than ParameterDialog.h gives.

namespace tb::ui {

void askToOrient(QWidget* parent, Pane& pane);
/// Replaces one face, layer or slice of the shown mip level with the picture in a file.
void askToLoadImage(QWidget* parent, Pane& pane, const Path& path);
void askForTexel(QWidget* parent, Pane& pane, const Navigator& navigator);

} // namespace tb::ui
