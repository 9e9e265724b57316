#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// The commands that pin the first, next or previous NaN or marked value.
void addSearchCommands(QMenu* menu, const MenuContext& c);

} // namespace tb::ui
