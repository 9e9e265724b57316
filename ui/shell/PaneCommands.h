#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// Splitting, laying out and linking panes, and stepping through the arrays in one.
void addPaneCommands(QMenu* menu, const MenuContext& c);

} // namespace tb::ui
