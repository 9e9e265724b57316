#pragma once

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tb::ui {

/// The strokes of a curve. They join the first points of the columns of pixels. Where a column's other points stray
/// from that, an upright stroke spans them, so no spike is lost.
class CurveStrokes {
public:
    void add(QPointF point)
    {
        if (m_run == 0 || point.x() - m_first.x() >= 1) {
            if (m_run > 0)
                endColumn(point);
            m_first = point;
            m_top = m_bottom = point.y();
            ++m_run;
        }
        m_top = std::min(m_top, point.y());
        m_bottom = std::max(m_bottom, point.y());
        m_last = point;
    }

    void endRun()
    {
        if (m_run > 0)
            endColumn(m_last);
        if (m_run == 1)
            lonePoints << m_last;
        m_run = 0;
    }

    QList<QLineF> lines;
    QList<QPointF> lonePoints; ///< With a gap on both sides.

private:
    void endColumn(QPointF next)
    {
        if (m_top < std::min(m_first.y(), next.y()) - 1 || m_bottom > std::max(m_first.y(), next.y()) + 1)
            lines << QLineF(m_first.x(), m_top, m_first.x(), m_bottom);
        if (next != m_first)
            lines << QLineF(m_first, next);
    }

    QPointF m_first; ///< Of the column.
    QPointF m_last;
    double m_top = 0;
    double m_bottom = 0;
    size_t m_run = 0; ///< The columns since the last gap.
};

/// Qt fills the outline of a wide polyline, which takes seconds for noise. Single lines are quick, but each begins its
/// dashes anew.
inline void paintStrokes(QPainter& painter, const QList<QLineF>& lines, QPen pen)
{
    painter.setPen(pen);
    if (pen.style() == Qt::SolidLine)
        return painter.drawLines(lines);
    const QList<double> pattern = pen.dashPattern();
    const double period = std::accumulate(pattern.begin(), pattern.end(), 0.0);
    for (const QLineF& line : lines) {
        painter.drawLine(line);
        pen.setDashOffset(std::fmod(pen.dashOffset() + line.length() / pen.widthF(), period));
        painter.setPen(pen);
    }
}

} // namespace tb::ui
