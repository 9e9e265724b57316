#pragma once

#include "ui/common/Navigator.h"

// The dialogs of the edits that change texels where they are.

namespace tb::ui {

void askToFill(QWidget* parent, OpenArray& array);
void askForPattern(QWidget* parent, OpenArray& array);
void askToOrient(QWidget* parent, OpenArray& array);
void askToSwizzle(QWidget* parent, OpenArray& array);
void askToScaleAndBias(QWidget* parent, OpenArray& array);
void askToReplaceNan(QWidget* parent, OpenArray& array);
/// Replaces one face, layer or slice of the shown mip level with the picture in a file.
void askToLoadImage(QWidget* parent, OpenArray& array, const Path& path);
void askForTexel(QWidget* parent, OpenArray& array, const Navigator& navigator);

} // namespace tb::ui
