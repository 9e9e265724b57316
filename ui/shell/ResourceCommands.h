#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// The commands that rename, filter and close the arrays under Resources.
void addResourceCommands(QMenu* menu, const MenuContext& c);

} // namespace tb::ui
