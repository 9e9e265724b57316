#pragma once

#include "ui/state/Session.h"

#include <QPointF>

namespace tb::ui {

class Canvas;

/// What the mouse does on the canvas from a press to its release. It ends before the canvas gets another pane.
class Gesture {
public:
    Gesture() = default;
    virtual ~Gesture() = default;
    Gesture(const Gesture&) = delete;
    Gesture& operator=(const Gesture&) = delete;

    virtual void moveTo(QPointF position) = 0;
    virtual void finish() {}
};

/// The canvas's pane must be the active one. Null where the tool has nothing to work on.
std::unique_ptr<Gesture> beginGesture(Tool tool, Session& session, const Canvas& canvas, QPointF position);
std::unique_ptr<Gesture> beginWipe(const Canvas& canvas);

} // namespace tb::ui
