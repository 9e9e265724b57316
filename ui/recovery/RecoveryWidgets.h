#pragma once

#include "ui/state/Session.h"

class QAction;

namespace tb::ui {

/// Offers what earlier runs left unsaved, until the user answers or puts it off. It is hidden where there is nothing.
QWidget* makeRecoveryBar(Session& session, QAction* recover);
/// For the status bar: whether the unsaved changes would outlast a crash.
QWidget* makeProtectionLabel(Engine& engine);

} // namespace tb::ui
