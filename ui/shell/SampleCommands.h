#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// The commands that open something to try: generated arrays, and recordings of a GPU that are built into the program.
void addSampleCommands(QMenu* menu, const MenuContext& c);

} // namespace tb::ui
