#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// Comparing the current array with another, and laying one over it.
void addCompareCommands(QMenu* menu, const MenuContext& c);

} // namespace tb::ui
