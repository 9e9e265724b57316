#pragma once

#include "ui/shell/Menus.h"

namespace tb::ui {

/// Opens the dialog of Export View.
void exportView(const MenuContext& c);
/// The line that draws what the active pane shows. It fails with the reason where no line does.
Result<std::string> commandForPane(const MenuContext& c);

} // namespace tb::ui
