#include "ui/widgets/Plot.h"

#include "base/Text.h"
#include "ui/widgets/QtText.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace tb::ui {

Plot::Plot()
{
    setMouseTracking(true);
    setMinimumSize(360, 180);
}

void Plot::setSeries(QList<PlotSeries> series)
{
    m_series = std::move(series);
    m_lowestPower = 64;
    m_highestPower = 0;
    double highest = 1e-3;
    for (const PlotSeries& each : m_series) {
        for (const QPointF& point : each.points) {
            m_lowestPower = std::min(m_lowestPower, std::log2(point.x()));
            m_highestPower = std::max(m_highestPower, std::log2(point.x()));
            highest = std::max(highest, point.y());
        }
    }
    m_highestPower = std::max(m_highestPower, m_lowestPower + 2);
    // The step of 1, 2 or 5 times a power of ten that gives at most six lines.
    const double decade = std::pow(10, std::floor(std::log10(highest / 6)));
    for (const double factor : {10, 5, 2, 1})
        m_step = factor * decade * 6 >= highest ? factor * decade : m_step;
    m_top = std::ceil(highest / m_step) * m_step;
    update();
}

void Plot::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    update();
}

QRectF Plot::plotArea() const
{
    const double line = fontMetrics().height();
    return QRectF(rect()).adjusted(3.2 * line, 2.2 * line, -2 * line, -2 * line);
}

QPointF Plot::toScreen(QPointF point) const
{
    const QRectF area = plotArea();
    return {area.left() + area.width() * (std::log2(point.x()) - m_lowestPower) / (m_highestPower - m_lowestPower),
            area.bottom() - area.height() * point.y() / m_top};
}

void Plot::paintAxes(QPainter& painter) const
{
    const QRectF area = plotArea();
    const double line = fontMetrics().height();
    const QColor text = palette().color(QPalette::PlaceholderText);
    const QColor grid(text.red(), text.green(), text.blue(), 50);
    for (int tick = 0; tick * m_step <= m_top * 1.001; ++tick) {
        const double y = toScreen({1, tick * m_step}).y();
        painter.setPen(grid);
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
        painter.setPen(text);
        painter.drawText(QRectF(0, y - line, area.left() - 6, 2 * line), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(tick * m_step));
    }
    painter.drawText(QRectF(0, 0, area.left(), area.top() - line / 2), Qt::AlignRight | Qt::AlignVCenter, tr("GB/s"));
    const int stride = area.width() / (m_highestPower - m_lowestPower) > 2 * line ? 2 : 4;
    for (auto power = static_cast<int>(std::ceil(m_lowestPower)); power <= m_highestPower; power += stride) {
        const double x = toScreen({std::exp2(power), 0}).x();
        painter.setPen(grid);
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
        painter.setPen(text);
        painter.drawText(QRectF(x - 50, area.bottom() + 4, 100, line), Qt::AlignCenter,
                         toQt(formatBytes(size_t{1} << power)));
    }
}

void Plot::paintLegend(QPainter& painter) const
{
    const double line = fontMetrics().height();
    QPointF at = plotArea().topLeft() + QPointF(line, line);
    for (const PlotSeries& series : m_series) {
        painter.setPen(QPen(series.color, 2, series.style));
        painter.drawLine(at, at + QPointF(1.8 * line, 0));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(at + QPointF(2.3 * line, 0.3 * line), series.name);
        at.ry() += 1.15 * line;
    }
}

void Plot::paintHover(QPainter& painter) const
{
    double nearest = 40;
    QString text;
    QPointF mark;
    for (const PlotSeries& series : m_series) {
        for (const QPointF& point : series.points) {
            if (const double distance = m_cursor ? QLineF(toScreen(point), *m_cursor).length() : nearest;
                distance < nearest) {
                nearest = distance;
                mark = toScreen(point);
                text = tr("%1, %2: %3 GB/s")
                           .arg(series.name, toQt(formatBytes(static_cast<size_t>(point.x()))))
                           .arg(point.y(), 0, 'f', 2);
            }
        }
    }
    if (text.isEmpty())
        return;
    painter.setPen(palette().color(QPalette::Text));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(mark, 6, 6);
    painter.drawText(QRectF(0, 0, plotArea().right(), plotArea().top()), Qt::AlignRight | Qt::AlignVCenter, text);
}

void Plot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (m_series.isEmpty()) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
        return;
    }
    paintAxes(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const PlotSeries& series : m_series) {
        QPolygonF line;
        for (const QPointF& point : series.points)
            line << toScreen(point);
        painter.setPen(QPen(series.color, 2, series.style));
        painter.drawPolyline(line);
        painter.setPen(QPen(series.color, 6, Qt::SolidLine, Qt::RoundCap));
        painter.drawPoints(line);
    }
    paintLegend(painter);
    paintHover(painter);
}

void Plot::mouseMoveEvent(QMouseEvent* event)
{
    m_cursor = event->position();
    update();
}

void Plot::leaveEvent(QEvent* /*event*/)
{
    m_cursor.reset();
    update();
}

} // namespace tb::ui
