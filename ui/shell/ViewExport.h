#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// Opens the dialog of Export View.
void exportView(const MenuContext& c);
} // namespace tb::ui
