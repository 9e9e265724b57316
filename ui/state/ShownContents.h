#pragma once

#include "engine/Engine.h"
#include "view/PaneContents.h"

namespace tb::ui {

class Pane;
class PaneLayout;
class Session;

/// What a pane shows, with the arrays that a DrawFrame of it needs.
struct ShownContents {
    PaneContents contents;
    JobTarget sources;
    bool isOnHost = false; ///< Its device computes on the host.
};

/// The array's name, what is shown of it, and where in it if the other panes are elsewhere.
QString paneTitle(const PaneLayout& layout, const Pane& pane);

ShownContents contentsOf(Session& session, const Pane& pane);

} // namespace tb::ui
