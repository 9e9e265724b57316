#pragma once

#include "ui/state/Session.h"

namespace tb::ui {

/// The line that draws what a pane shows. It fails with the reason where no line does.
Result<std::string> commandForPane(Session& session, const Pane& pane, const Viewport& viewport);

} // namespace tb::ui
