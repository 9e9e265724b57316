#include "ui/canvas/Overlay.h"

#include "ui/state/OpenArray.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"

#include "view/FetchMarks.h"
#include "view/SeamMarks.h"
#include <QPainter>

namespace tb::ui {
namespace {

QRectF toWidget(const ScreenRect& area, double pixelRatio)
{
    // Qt is slow on, or fails at, shapes that reach millions of pixels beyond the window.
    const auto near = [&](double position) { return std::clamp(position / pixelRatio, -100.0, 20000.0); };
    return {QPointF(near(area.left), near(area.top)), QPointF(near(area.right), near(area.bottom))};
}

void paintLabel(QPainter& painter, const Annotations::Label& label, QPointF at)
{
    const QString text =
        label.style == Annotations::Label::Tag ? toQt(label.text).replace('-', u'−') : toQt(label.text);
    QRectF box(at + QPointF(3, 3),
               QSizeF(painter.fontMetrics().horizontalAdvance(text), painter.fontMetrics().height()));
    if (label.style == Annotations::Label::Tag)
        box.adjust(0, 0, 8, 2);
    if (label.anchor != Annotations::Label::TopLeft)
        box.moveCenter(at + QPointF(label.anchor == Annotations::Label::Center
                                        ? 0
                                        : box.width() / (label.anchor == Annotations::Label::Left ? 2 : -2),
                                    0));
    if (label.style == Annotations::Label::Tag) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0, 0, 0, 200));
        painter.drawRoundedRect(box, 3, 3);
    }
    painter.setPen(QColor::fromRgba(label.color));
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
}

} // namespace

void paintAnnotations(QPainter& painter, const Annotations& annotations, double pixelRatio)
{
    painter.save();
    for (const Annotations::Swatch& swatch : annotations.swatches)
        painter.fillRect(toWidget(swatch.area, pixelRatio), QColor::fromRgba(swatch.color));
    for (const Annotations::Line& line : annotations.lines) {
        QPolygonF points;
        for (const ScreenPoint& point : line.points)
            points << QPointF(point.x, point.y) / pixelRatio;
        // Smoothing a curve of thousands of steep strokes would take seconds, as would joining them.
        painter.setRenderHint(QPainter::Antialiasing, points.size() < 600);
        painter.setPen(QPen(QColor::fromRgba(line.color), points.size() < 600 ? line.width : 0,
                            line.isDashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
        painter.drawPolyline(points);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = numberFont();
    small.setPixelSize(11);
    const QFont usual = painter.font();
    for (const Annotations::Label& label : annotations.labels) {
        painter.setFont(label.style == Annotations::Label::Number ? small : usual);
        paintLabel(painter, label, QPointF(label.at.x, label.at.y) / pixelRatio);
    }
    painter.restore();
}

void paintContrasting(QPainter& painter, Qt::PenStyle style, const std::function<void()>& draw)
{
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 200), style == Qt::SolidLine ? 3 : 1), QPen(Qt::white, 1, style)}) {
        painter.setPen(pen);
        draw();
    }
}

void paintMarkers(QPainter& painter, const Composition& shown, const OpenArray& array)
{
    if (array.fetch())
        paintAnnotations(painter, fetchAnnotations(shown, *array.fetch()), shown.pixelRatio);
    if (array.seams())
        paintAnnotations(painter, seamAnnotations(shown, array.descriptor(), *array.seams()), shown.pixelRatio);
    for (const ScreenRect& area : array.selection() ? shown.outline(*array.selection()) : std::vector<ScreenRect>())
        paintContrasting(painter, Qt::DashLine,
                         [&] { painter.drawRect(toWidget(area, shown.pixelRatio).toRect().adjusted(0, 0, -1, -1)); });
    if (!array.pin())
        return;
    std::vector<ScreenRect> places = shown.outline(array.pin()->region());
    if (const auto point = shown.locate(*array.pin()); places.empty() && point)
        places.push_back({point->x, point->y, point->x, point->y});
    for (const ScreenRect& place : places) {
        QRectF box = toWidget(place, shown.pixelRatio);
        const QPointF center = box.center();
        box.setSize(box.size().expandedTo({9, 9}));
        box.moveCenter(center);
        paintContrasting(painter, Qt::SolidLine, [&] { painter.drawRect(box.toRect()); });
    }
}

} // namespace tb::ui
