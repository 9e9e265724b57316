#pragma once

#include "ui/state/Session.h"
#include "view/Composition.h"

#include <QWidget>

namespace tb::ui {

/// Moves a pane's view within a widget, whose units all positions are in. Without a pane it does nothing.
class Navigator {
public:
    Navigator(Session& session, const QWidget& widget, std::function<Pane*()> pane)
        : m_session(session), m_widget(widget), m_pane(std::move(pane))
    {
    }

    /// Keeps the picture still under `anchor`.
    void zoomBy(double factor, QPointF anchor) const;
    void zoomToActualSize() const;
    void dragBy(QPointF distance) const;

    /// Pins a texel, and zooms in on it until its numbers show.
    void goTo(const PickedTexel& texel) const;
    /// The same for an element of the tensor, in the slice that has it.
    void goToElement(const Index& index) const;
    /// Either of the two, for the largest difference of a comparison.
    void goToWorst(const WorstValue& worst) const;
    /// Pins a texel, and moves the view only if it is out of sight.
    void reveal(const PickedTexel& texel) const;
    /// Moves the pin by one texel, on a cube across its edges too.
    void nudgePin(int across, int down) const;

private:
    Composition composed(const ViewSettings& view) const;

    Session& m_session;
    const QWidget& m_widget;
    std::function<Pane*()> m_pane;
};

} // namespace tb::ui
