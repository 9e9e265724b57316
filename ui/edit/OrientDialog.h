#pragma once

#include "ui/state/Pane.h"

class QWidget;

namespace tb::ui {

void askToOrient(QWidget* parent, Pane& pane);
} // namespace tb::ui
