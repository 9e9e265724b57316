#pragma once

#include "ui/state/Session.h"

class QWidget;

// The dialogs of the edits that change an array's layers, faces, size or descriptor.

namespace tb::ui {

void askToInsertLayers(QWidget* parent, OpenArray& array);
void askToDeleteLayers(QWidget* parent, OpenArray& array);
void askToMoveLayer(QWidget* parent, OpenArray& array);
void askToSwapFaces(QWidget* parent, OpenArray& array);
void askToCrop(QWidget* parent, OpenArray& array);
void askToResize(QWidget* parent, OpenArray& array);
void askToRedefine(QWidget* parent, OpenArray& array);
void askToCompress(QWidget* parent, OpenArray& array);
void askToGenerateMips(QWidget* parent, OpenArray& array);

} // namespace tb::ui
