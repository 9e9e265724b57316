#pragma once

#include "ui/shell/Commands.h"

namespace tb::ui {

class Canvas;

/// What the menus act on. All of it outlives them.
struct MenuContext {
    QWidget* window;
    Session& session;
    Commands& commands;
    Canvas& canvas;

    /// For commands that are enabled only with an array.
    OpenArray& array() const { return *session.current(); }
};

void fillFileMenu(QMenu* menu, const MenuContext& context);
void fillArrayMenu(QMenu* menu, const MenuContext& context);
void fillViewMenu(QMenu* menu, const MenuContext& context);
void fillDeviceMenu(QMenu* menu, const MenuContext& context);

} // namespace tb::ui
