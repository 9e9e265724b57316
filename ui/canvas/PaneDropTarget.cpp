#include "ui/canvas/PaneDropTarget.h"

#include "ui/canvas/Canvas.h"
#include "view/AnnotationPainter.h"

#include <QDropEvent>
#include <QPainter>

namespace tb::ui {

PaneDropTarget::PaneDropTarget(Session& session, Canvas& canvas)
    : QObject(&canvas), m_session(session), m_canvas(canvas)
{
    canvas.installEventFilter(this);
}

std::vector<PaneDropTarget::Area> PaneDropTarget::areasFor(const std::vector<OpenArray*>& arrays) const
{
    QRect rest = m_canvas.rect();
    if (arrays.size() > 1)
        return {{Zone::LayOut, rest, tr("Lay out in %1 panes").arg(std::min(arrays.size(), kMostPanes))}};
    std::vector<Area> areas;
    if (m_session.panes().all().size() < kMostPanes) {
        rest.setWidth(rest.width() * 7 / 10);
        areas.push_back({Zone::Add, QRect(rest.topRight(), m_canvas.rect().bottomRight()), tr("New pane")});
    }
    const OpenArray& below = m_canvas.pane()->array();
    if (arrays.front() != &below && checkOverlay(below.descriptor(), arrays.front()->descriptor())) {
        const QPoint corner = rest.bottomRight();
        rest.setHeight(rest.height() * 3 / 4);
        areas.push_back({Zone::Overlay, QRect(rest.bottomLeft(), corner), tr("Overlay")});
    }
    areas.push_back({Zone::Show, rest, tr("Show here")});
    return areas;
}

bool PaneDropTarget::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::DragLeave && !std::exchange(m_areas, {}).empty())
        m_canvas.update();
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::DragMove && event->type() != QEvent::Drop)
        return false;
    auto* drag = static_cast<QDropEvent*>(event);
    const std::vector<OpenArray*> arrays = m_session.arrays().arraysIn(*drag->mimeData());
    if (arrays.empty() || m_canvas.pane() == nullptr)
        return false;
    m_areas = areasFor(arrays);
    const auto under =
        std::ranges::find_if(m_areas, [&](const Area& area) { return area.rect.contains(drag->position().toPoint()); });
    m_zone = (under != m_areas.end() ? *under : m_areas.back()).zone;
    drag->setDropAction(Qt::CopyAction);
    drag->accept();
    m_canvas.update();
    if (event->type() == QEvent::Drop) {
        m_areas.clear();
        drop(m_zone, arrays);
    }
    return true;
}

void PaneDropTarget::drop(Zone zone, const std::vector<OpenArray*>& arrays)
{
    PaneLayout& layout = m_session.panes();
    OpenArray& array = *arrays.front();
    switch (zone) {
    case Zone::Show: return layout.place(m_canvas.index(), array);
    case Zone::Add: return layout.place(layout.all().size(), array);
    case Zone::LayOut: return layout.layOut(arrays);
    case Zone::Overlay:
        layout.activate(m_canvas.index());
        m_canvas.pane()->setOverlay(PaneOverlay{&array, defaultOverlayLook(array.descriptor(), array.tags())});
    }
}

void PaneDropTarget::paint(QPainter& painter) const
{
    for (const Area& area : m_areas) {
        QColor color = m_canvas.palette().color(QPalette::Highlight);
        painter.setPen(QPen(color, area.zone == m_zone ? 3 : 1));
        color.setAlpha(area.zone == m_zone ? 110 : 25);
        painter.setBrush(color);
        painter.drawRect(area.rect.adjusted(2, 2, -3, -3));
        // In a corner, since the dragged row hides the middle.
        const ScreenPoint corner{area.rect.left() + 8.0, area.rect.top() + 8.0};
        paintAnnotations(painter, {.labels = {{area.text.toStdString(), corner}}}, 1);
    }
}

} // namespace tb::ui
