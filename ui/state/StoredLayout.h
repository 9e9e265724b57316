#pragma once

#include "ui/state/OpenArray.h"

#include <map>

namespace tb::ui {

/// Adds the panes, their links and the reference to a workspace.
void storeLayout(Session& session, Workspace& workspace);

/// Brings those back, as far as `arrays` has the ones that they name by their keys.
void restoreLayout(Session& session, const Workspace& workspace,
                   const std::map<std::string, QPointer<OpenArray>>& arrays);

} // namespace tb::ui
