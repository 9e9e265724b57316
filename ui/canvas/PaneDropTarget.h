#pragma once

#include "ui/state/Session.h"

#include <QCoreApplication>

class QPainter;

namespace tb::ui {

class Canvas;

/// Takes the arrays that are dragged from the list over a canvas. One goes into that pane, into a new one at the right
/// edge, or over the picture at the bottom edge. Several are laid out.
class PaneDropTarget : public QObject {
    Q_DECLARE_TR_FUNCTIONS(PaneDropTarget)

public:
    PaneDropTarget(Session& session, Canvas& canvas);

    void paint(QPainter& painter) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Zone : std::uint8_t { Show, Add, Overlay, LayOut };
    struct Area {
        Zone zone;
        QRect rect;
        QString text;
    };

    std::vector<Area> areasFor(const std::vector<OpenArray*>& arrays) const;
    void drop(Zone zone, const std::vector<OpenArray*>& arrays);

    Session& m_session;
    Canvas& m_canvas;
    std::vector<Area> m_areas; ///< Empty while nothing is dragged over it.
    Zone m_zone = Zone::Show;
};

} // namespace tb::ui
