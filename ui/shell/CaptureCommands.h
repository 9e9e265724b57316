#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// Those of captures and of running programs.
void addCaptureCommands(QMenu* menu, const MenuContext& c);

} // namespace tb::ui
