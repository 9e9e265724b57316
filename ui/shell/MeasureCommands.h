#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// The commands that open the Plot panel for the line or the pin.
void addMeasureCommands(QMenu* menu, const MenuContext& c);

} // namespace tb::ui
