#pragma once

#include "ui/common/Navigator.h"

// The dialogs about texels that need more than ParameterDialog.h gives.

namespace tb::ui {

void askToOrient(QWidget* parent, OpenArray& array);
/// Replaces one face, layer or slice of the shown mip level with the picture in a file.
void askToLoadImage(QWidget* parent, OpenArray& array, const Path& path);
void askForTexel(QWidget* parent, OpenArray& array, const Navigator& navigator);

} // namespace tb::ui
