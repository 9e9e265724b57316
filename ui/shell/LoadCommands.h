#pragma once

// The ways into the dialog that loads whole cubes, layers, faces and slices.

#include "ui/shell/Menus.h"

namespace tb::ui {

/// Files that are dropped on a face or layer of the canvas lead there too.
void addLoadCommand(QMenu* menu, const MenuContext& c);
void addInsertCommands(QMenu* menu, const MenuContext& c);
void addPasteAsLayerCommand(QMenu* menu, const MenuContext& c);
/// Pastes at once where the clipboard fits in only one way.
void pasteOrAsk(const MenuContext& c);

} // namespace tb::ui
