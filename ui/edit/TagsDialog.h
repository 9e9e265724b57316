#pragma once

#include "ui/state/Pane.h"

class QWidget;

namespace tb::ui {

/// Says anew what the array's values mean, with or without converting them.
void askToChangeTags(QWidget* parent, Pane& pane);

} // namespace tb::ui
