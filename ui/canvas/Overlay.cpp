#include "ui/canvas/Overlay.h"

#include "ui/state/Pane.h"
#include "view/FetchMarks.h"
#include "view/SeamMarks.h"

#include <QPainter>

namespace tb::ui {

void paintContrasting(QPainter& painter, Qt::PenStyle style, const std::function<void()>& draw)
{
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 200), style == Qt::SolidLine ? 3 : 1), QPen(Qt::white, 1, style)}) {
        painter.setPen(pen);
        draw();
    }
}

void paintMarkers(QPainter& painter, const Composition& shown, const Pane& pane)
{
    if (pane.fetch())
        paintAnnotations(painter, fetchAnnotations(shown, *pane.fetch()), shown.pixelRatio);
    if (pane.seams())
        paintAnnotations(painter, seamAnnotations(shown, pane.descriptor(), *pane.seams()), shown.pixelRatio);
    for (const ScreenRect& area : pane.selection() ? shown.outline(*pane.selection()) : std::vector<ScreenRect>())
        paintContrasting(painter, Qt::DashLine, [&] {
            painter.drawRect(toPainterUnits(area, shown.pixelRatio).toRect().adjusted(0, 0, -1, -1));
        });
    if (!pane.pin())
        return;
    std::vector<ScreenRect> places = shown.outline(pane.pin()->region());
    if (const auto point = shown.locate(*pane.pin()); places.empty() && point)
        places.push_back({point->x, point->y, point->x, point->y});
    for (const ScreenRect& place : places) {
        QRectF box = toPainterUnits(place, shown.pixelRatio);
        const QPointF center = box.center();
        box.setSize(box.size().expandedTo({9, 9}));
        box.moveCenter(center);
        paintContrasting(painter, Qt::SolidLine, [&] { painter.drawRect(box.toRect()); });
    }
}

} // namespace tb::ui
