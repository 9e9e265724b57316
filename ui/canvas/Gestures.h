#pragma once

#include "ui/state/Session.h"

#include <QPointF>

namespace tb::ui {

class Canvas;

/// What the mouse does on the canvas from a press to its release. It ends before another array becomes current.
class Gesture {
public:
    Gesture() = default;
    virtual ~Gesture() = default;
    Gesture(const Gesture&) = delete;
    Gesture& operator=(const Gesture&) = delete;

    virtual void moveTo(QPointF position) = 0;
    virtual void finish() {}
};

/// An array must be open. Null where the tool has nothing to work on.
std::unique_ptr<Gesture> beginGesture(Tool tool, Session& session, const Canvas& canvas, QPointF position);
std::unique_ptr<Gesture> beginWipe(Session& session, const Canvas& canvas);

} // namespace tb::ui
