#pragma once

#include "ui/common/Navigator.h"

namespace tb::ui {

void askForTexel(QWidget* parent, Pane& pane, const Navigator& navigator);

} // namespace tb::ui
