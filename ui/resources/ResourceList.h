#pragma once

#include "ui/state/Session.h"

class QListView;

namespace tb::ui {

/// A view of the open arrays that brings its current row onto the canvas, and whose rows can be dragged to a pane.
QListView* makeResourceList(Session& session);

} // namespace tb::ui
