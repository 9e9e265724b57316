#pragma once

#include "ui/canvas/Canvas.h"
#include "ui/canvas/CanvasGrid.h"
#include "ui/shell/Commands.h"
#include "ui/state/Frames.h"

#include <QMenu>

class QMenuBar;

namespace tb::ui {

/// What the menus act on. All of it outlives them.
struct MenuContext {
    QWidget* window;
    Session& session;
    Commands& commands;
    CanvasGrid& canvases;

    Canvas& canvas() const { return canvases.active(); }
    /// All panes have the same.
    Viewport viewport() const { return canvasViewport(canvas().size(), canvas().devicePixelRatioF()); }
    /// For commands that are enabled only with an array.
    OpenArray& array() const { return *session.current(); }
    Pane& pane() const { return *session.pane(); }
    /// A command that changes how the current array is looked at.
    std::function<void()> changingView(const std::function<void(ViewSettings&)>& change) const
    {
        return [c = *this, change] { c.pane().changeView(change); };
    }
    /// A command that opens a dialog about the current array.
    std::function<void()> asking(void (*ask)(QWidget*, Pane&)) const
    {
        return [c = *this, ask] { ask(c.window, c.pane()); };
    }
};

void fillFileMenu(QMenu* menu, const MenuContext& c);
void fillEditMenu(QMenu* menu, const MenuContext& c);
void fillArrayMenu(QMenu* menu, const MenuContext& c);
void fillViewMenu(QMenu* menu, const MenuContext& c);
/// How values become colors: channels, range, exposure, color maps and marks.
void fillDisplayMenu(QMenu* menu, const MenuContext& c);
void fillSamplerMenu(QMenu* menu, const MenuContext& c);
void fillDeviceMenu(QMenu* menu, const MenuContext& c);

/// Opens a window that lists the shortcuts of every menu, and what the mouse does.
void showKeyList(QWidget* parent, const QMenuBar& menus);

} // namespace tb::ui
