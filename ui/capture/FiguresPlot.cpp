#include "ui/capture/FiguresPlot.h"

#include "ui/widgets/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace tb::ui {
namespace {

struct PlottedCurve {
    const char* name;
    double StepStatistics::* value;
    Severity color;
};

constexpr std::array kPlottedCurves{PlottedCurve{QT_TR_NOOP("min"), &StepStatistics::lowest, Severity::Note},
                                    PlottedCurve{QT_TR_NOOP("max"), &StepStatistics::highest, Severity::Warning},
                                    PlottedCurve{QT_TR_NOOP("mean"), &StepStatistics::mean, Severity::Success}};

QString plotNumber(double value)
{
    return std::isnan(value) ? QString("–") : QString::number(value, 'g', 4);
}

} // namespace

FiguresPlot::FiguresPlot()
{
    setToolTip(tr("Click to go to the nearest step that is kept"));
}

void FiguresPlot::setFigures(const std::vector<StepStatistics>& figures, const std::optional<StepStatistics>& chosen)
{
    constexpr double kColumns = 1024;
    m_chosen = chosen;
    m_points.clear();
    m_lowest = m_highest = NAN;
    m_mostNans = 0;
    if (figures.empty())
        return update();
    const auto [first, last] = std::ranges::minmax(figures, {}, &StepStatistics::step);
    std::tie(m_firstStep, m_lastStep) = std::tie(first.step, last.step);
    const double steps = std::max(static_cast<double>(m_lastStep) - static_cast<double>(m_firstStep), 1.0);
    std::vector<std::pair<StepStatistics, double>> columns(static_cast<size_t>(kColumns) + 1, {{}, -1});
    for (const StepStatistics& each : figures) {
        auto& [merged, means] = columns[static_cast<size_t>(
            (static_cast<double>(each.step) - static_cast<double>(m_firstStep)) / steps * kColumns)];
        means = std::max(means, 0.0) + (std::isnan(each.mean) ? 0 : 1);
        const double mean = std::isnan(merged.mean) ? each.mean : merged.mean * (1 - 1 / means) + each.mean / means;
        merged = {each.step, std::fmin(merged.lowest, each.lowest), std::fmax(merged.highest, each.highest),
                  std::isnan(each.mean) ? merged.mean : mean, std::max(merged.nans, each.nans)};
    }
    for (const auto& [merged, means] : columns) {
        if (means >= 0)
            m_points.push_back(merged);
        m_lowest = std::fmin(m_lowest, merged.lowest);
        m_highest = std::fmax(m_highest, merged.highest);
        m_mostNans = std::max(m_mostNans, merged.nans);
    }
    update();
}

QRectF FiguresPlot::plotArea() const
{
    const QFontMetrics metrics = fontMetrics();
    const int labels =
        std::max(metrics.horizontalAdvance(plotNumber(m_lowest)), metrics.horizontalAdvance(plotNumber(m_highest)));
    return QRectF(rect()).adjusted(std::max(labels, metrics.horizontalAdvance("-0.0000")) + 8, metrics.height() + 6, -6,
                                   -metrics.height() - 2);
}

double FiguresPlot::xOf(std::int64_t step) const
{
    const double steps = static_cast<double>(m_lastStep) - static_cast<double>(m_firstStep);
    return steps > 0 ? (static_cast<double>(step) - static_cast<double>(m_firstStep)) / steps : 0.5;
}

double FiguresPlot::yOf(double value) const
{
    // In halves, since the span of doubles may overflow.
    return m_highest > m_lowest ? (value / 2 - m_lowest / 2) / (m_highest / 2 - m_lowest / 2) : 0.5;
}

void FiguresPlot::paintLegend(QPainter& painter) const
{
    int left = 4;
    const auto write = [&](const QString& text, const QColor& color) {
        painter.setPen(color);
        painter.drawText(left, fontMetrics().ascent() + 2, text);
        left += fontMetrics().horizontalAdvance(text + "  ");
    };
    const StepStatistics figures = m_chosen.value_or(StepStatistics());
    for (const PlottedCurve& curve : kPlottedCurves)
        write(tr(curve.name) + ' ' + plotNumber(figures.*curve.value), severityColor(curve.color));
    write(tr("NaN %1").arg(m_chosen ? QString::number(figures.nans) : plotNumber(NAN)), severityColor(Severity::Error));
}

void FiguresPlot::paintAxes(QPainter& painter) const
{
    const QRectF area = plotArea();
    painter.fillRect(area, palette().base());
    painter.setPen(palette().color(QPalette::Text));
    const QRectF beside(0, area.top(), area.left() - 4, area.height());
    painter.drawText(beside, Qt::AlignRight | (m_highest > m_lowest ? Qt::AlignTop : Qt::AlignVCenter),
                     plotNumber(m_highest));
    if (m_highest > m_lowest)
        painter.drawText(beside, Qt::AlignRight | Qt::AlignBottom, plotNumber(m_lowest));
    const QRectF below(area.left(), area.bottom(), area.width(), height() - area.bottom());
    if (m_lastStep > m_firstStep) {
        painter.drawText(below, Qt::AlignLeft | Qt::AlignVCenter, QString::number(m_firstStep));
        painter.drawText(below, Qt::AlignRight | Qt::AlignVCenter, QString::number(m_lastStep));
    }
    painter.drawText(below, Qt::AlignCenter, m_chosen ? tr("step %1").arg(m_chosen->step) : tr("step"));
}

void FiguresPlot::paintCurves(QPainter& painter) const
{
    const QRectF area = plotArea().adjusted(3, 3, -3, -3);
    const auto at = [&](std::int64_t step, double share) {
        return QPointF(area.left() + xOf(step) * area.width(), area.bottom() - share * area.height());
    };
    // The bars have a scale of their own, on which one NaN still shows.
    QPainterPath bars;
    bars.setFillRule(Qt::WindingFill);
    // They overlap or stand well apart, since a chance gap of one pixel would look like a step without NaNs.
    const double spacing = area.width() / static_cast<double>(std::max<size_t>(m_points.size(), 1));
    const double half = spacing > 9 ? 3 : std::max(spacing / 2 + 0.5, 1.0);
    for (const StepStatistics& point : m_points) {
        const double share = 0.1 + 0.4 * static_cast<double>(point.nans) / static_cast<double>(m_mostNans + 1);
        if (point.nans > 0)
            bars.addRect({at(point.step, share) - QPointF(half, 0), at(point.step, 0) + QPointF(half, 0)});
    }
    painter.fillPath(bars, severityTint(Severity::Error, 150));
    if (m_chosen && m_chosen->step >= m_firstStep && m_chosen->step <= m_lastStep) {
        painter.setPen(QPen(palette().color(QPalette::Text), 1, Qt::DotLine));
        painter.drawLine(at(m_chosen->step, 0), at(m_chosen->step, 1));
    }
    if (m_lowest < 0 && m_highest > 0) {
        painter.setPen(palette().color(QPalette::Disabled, QPalette::Text));
        painter.drawLine(at(m_firstStep, yOf(0)), at(m_lastStep, yOf(0)));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const PlottedCurve& curve : kPlottedCurves) {
        QList<QPointF> points;
        QList<QLineF> lines;
        bool isJoined = false;
        for (const StepStatistics& point : m_points) {
            const bool followsOn = std::exchange(isJoined, !std::isnan(point.*curve.value));
            if (isJoined)
                points << at(point.step, yOf(point.*curve.value));
            if (isJoined && followsOn)
                lines << QLineF(points[points.size() - 2], points.back());
        }
        painter.setPen(QPen(severityColor(curve.color), 1));
        painter.drawLines(lines);
        painter.setPen(QPen(severityColor(curve.color), points.size() < 50 ? 3 : 1, Qt::SolidLine, Qt::RoundCap));
        painter.drawPoints(points);
    }
}

void FiguresPlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintLegend(painter);
    paintAxes(painter);
    paintCurves(painter);
}

void FiguresPlot::mouseMoveEvent(QMouseEvent* event)
{
    const QRectF area = plotArea();
    const double share = std::clamp((event->position().x() - area.left()) / area.width(), 0.0, 1.0);
    if (event->buttons().testFlag(Qt::LeftButton) && !m_points.empty())
        Q_EMIT stepPicked(std::lerp(static_cast<double>(m_firstStep), static_cast<double>(m_lastStep), share));
}

} // namespace tb::ui
