#include "ui/canvas/Markers.h"

#include "ui/state/Pane.h"
#include "view/FetchMarks.h"
#include "view/SeamMarks.h"

#include <QPainter>

namespace tb::ui {
namespace {

void paintLine(QPainter& painter, const Composition& shown, const ProfileLine& line)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const texel::Panel& panel : shown.layer().panels) {
        const auto cutOf = [&](texel::Int3 place) { return alongAxes(panel.axes, place).z; };
        if (!shown.showsStoredTexels || panel.projection != texel::Projection::Flat ||
            static_cast<size_t>(panel.level) != line.level || cutOf(line.from) != panel.image ||
            cutOf(line.to) != panel.image)
            continue;
        const auto pointOf = [&](texel::Int3 place) {
            const ScreenPoint at =
                pointAt(panel, {static_cast<float>(place.x) + 0.5F, static_cast<float>(place.y) + 0.5F,
                                static_cast<float>(place.z) + 0.5F});
            return QPointF(at.x, shown.plot ? (panel.area.top + panel.area.bottom) / 2.0 : at.y) / shown.pixelRatio;
        };
        paintContrasting(painter, Qt::SolidLine, [&] {
            painter.drawLine(pointOf(line.from), pointOf(line.to));
            // The profile starts at the ring.
            painter.drawEllipse(pointOf(line.from), 3.5, 3.5);
            painter.drawEllipse(pointOf(line.to), 1.0, 1.0);
        });
    }
    painter.restore();
}

} // namespace

void paintCursor(QPainter& painter, QPoint center)
{
    paintContrasting(painter, Qt::SolidLine, [&] {
        for (const QPoint way : {QPoint(1, 0), QPoint(-1, 0), QPoint(0, 1), QPoint(0, -1)})
            painter.drawLine(center + way * 3, center + way * kCursorReach);
    });
}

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
    if (pane.line())
        paintLine(painter, shown, *pane.line());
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
