#include "ui/inspect/Histogram.h"

#include "base/Ticks.h"
#include "ui/widgets/QtText.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <span>

namespace tb::ui {
namespace {

/// Three are all that can be told apart in so little room.
std::span<const PlotCurve> drawnHistograms(const PlotData& plot)
{
    if (plot.groups.empty())
        return {};
    const std::vector<PlotCurve>& curves = plot.groups.front().curves;
    return std::span(curves).first(std::min<size_t>(curves.size(), 3));
}

/// Where there are fewer codes than bins, each gets a bin of its own. The empty ones between them would look like a
/// comb.
std::vector<long double> countsOfCodes(const std::vector<size_t>& bins, size_t codes)
{
    std::vector<long double> counts(codes);
    for (size_t bin = 0; bin < bins.size(); ++bin)
        counts[((2 * bin + 1) * (codes - 1) + bins.size()) / (2 * bins.size())] += bins[bin];
    return counts;
}

} // namespace

Histogram::Histogram()
{
    setFixedHeight(120);
    setCursor(Qt::SplitHCursor);
    m_plot.xTitle = tr("value");
    m_plot.yTitle = tr("count");
    m_plot.isHistogram = true;
}

void Histogram::setStatistics(const Statistics& statistics, const std::vector<std::string>& titles, double codeStep)
{
    m_range = statistics.range.value_or(ValueRange{});
    const double codes = codeStep > 0 ? std::round((m_range.white - m_range.black) / codeStep) + 1 : 0;
    const bool countsCodes = codes >= 1 && codes <= texel::kHistogramBins && std::abs(m_range.black) < 0x1p52;
    PlotGroup group;
    m_plot.legend.clear();
    for (size_t c = 0; statistics.range && c < std::min(statistics.channels.size(), titles.size()); ++c) {
        if (const std::vector<size_t>& counts = statistics.channels[c].histogram; !counts.empty()) {
            const QString name = toQt(titles[c]);
            group.curves.push_back({name,
                                    {channelPlotColor(name, c)},
                                    countsCodes ? countsOfCodes(counts, static_cast<size_t>(codes))
                                                : std::vector<long double>(counts.begin(), counts.end())});
            m_plot.legend.emplace_back(name, group.curves.back().pen);
        }
    }
    if (group.curves.size() == 1) {
        group.curves.front().name.clear();
        group.curves.front().pen = {plotColor(0)};
        m_plot.legend.clear();
    }
    const int bins = countsCodes ? static_cast<int>(codes) : texel::kHistogramBins;
    for (int edge = 0; edge <= bins; ++edge)
        group.places.push_back(countsCodes ? m_range.black + (edge - 0.5) * codeStep
                                           : std::lerp(span().black, span().white, 1.0 * edge / bins));
    m_plot.groups.assign(group.curves.empty() ? 0 : 1, group);
    m_tallest = 1;
    for (const PlotCurve& curve : drawnHistograms(m_plot))
        m_tallest = std::max(m_tallest, std::ranges::max(curve.values));
    update();
}

void Histogram::setPoints(ValueRange points)
{
    m_points = points;
    update();
}

void Histogram::setLogarithmic(bool isLogarithmic)
{
    m_plot.isLogarithmic = isLogarithmic;
    update();
}

ValueRange Histogram::span() const
{
    const auto [low, high] = m_range;
    return {low, high > low ? high : low + std::max(1.0, std::abs(low))};
}

double Histogram::positionOf(double value) const
{
    return plotArea().left() +
           plotArea().width() * std::clamp((value - span().black) / (span().white - span().black), 0.0, 1.0);
}

double Histogram::heightOf(long double count) const
{
    const long double share = m_plot.isLogarithmic ? std::log1p(count) / std::log1p(m_tallest) : count / m_tallest;
    return plotArea().bottom() - plotArea().height() * static_cast<double>(share);
}

void Histogram::paintCounts(QPainter& painter) const
{
    const QRectF area = plotArea();
    painter.setPen(Qt::NoPen);
    for (const PlotCurve& curve : drawnHistograms(m_plot)) {
        QPolygonF outline{area.bottomLeft() - QPointF(4, 0)};
        for (size_t bin = 0; bin < curve.values.size(); ++bin) {
            // The first and last bins reach outward, or the two points' lines would hide them.
            for (const size_t edge : {bin, bin + 1}) {
                const double beyond = (edge == curve.values.size() ? 4 : 0) - (edge == 0 ? 4 : 0);
                outline << QPointF(positionOf(m_plot.groups.front().places[edge]) + beyond,
                                   heightOf(curve.values[bin]));
            }
        }
        QColor color = curve.pen.color;
        color.setAlpha(120);
        painter.setBrush(m_plot.legend.empty() ? palette().color(QPalette::PlaceholderText) : color);
        painter.drawPolygon(outline << area.bottomRight() + QPointF(4, 0));
    }
}

void Histogram::paintCountAxis(QPainter& painter) const
{
    const QRectF area = plotArea();
    const auto top = static_cast<double>(m_plot.isLogarithmic ? std::log10(m_tallest) : m_tallest);
    const double step = std::max(tickStep(0, top, 4), 1.0);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    for (const double tick : ticksEvery(step, step, top)) {
        const double count = m_plot.isLogarithmic ? std::pow(10, tick) : tick;
        const QString text = toQt(tickText(count, m_plot.isLogarithmic ? count : step));
        const double y = heightOf(count);
        const QRectF box({area.left() + 3, y + 1}, painter.fontMetrics().size(0, text) + QSize(4, 0));
        QColor faint = palette().color(QPalette::Text);
        faint.setAlpha(45);
        painter.fillRect(QRectF(area.left(), std::round(y), area.width(), 1), faint);
        QColor ground = palette().color(QPalette::Base);
        ground.setAlpha(190);
        painter.fillRect(box, ground);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(box, Qt::AlignCenter, text);
    }
}

QString Histogram::textAt(double position) const
{
    QStringList lines;
    size_t bin = 0;
    for (const PlotGroup& group : m_plot.groups) {
        while (bin + 2 < group.places.size() && positionOf(group.places[bin + 1]) <= position)
            ++bin;
        lines << tr("From %1 to %2").arg(group.places[bin]).arg(group.places[bin + 1]);
    }
    for (const PlotCurve& curve : drawnHistograms(m_plot))
        lines << (curve.name.isEmpty() ? tr("Count") : curve.name) + ": " +
                     locale().toString(static_cast<qulonglong>(curve.values[bin]));
    return (lines << tr("Drag the black and white points.")).join('\n');
}

bool Histogram::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), asPlainTooltip(textAt(help->x())), this);
    return true;
}

void Histogram::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRectF area = plotArea();
    painter.fillRect(area.adjusted(-4, 0, 4, 0), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    paintCounts(painter);
    if (!m_plot.groups.empty())
        paintCountAxis(painter);
    painter.setPen(palette().color(QPalette::Text));
    for (const auto& [value, fill] : {std::pair(m_points.black, Qt::black), std::pair(m_points.white, Qt::white)}) {
        const QPointF tip(positionOf(value), area.bottom());
        painter.drawLine(tip, QPointF(tip.x(), area.top()));
        painter.setBrush(fill);
        painter.drawPolygon(QPolygonF{tip, tip + QPointF(5, 10), tip + QPointF(-5, 10)});
    }
}

void Histogram::mousePressEvent(QMouseEvent* event)
{
    m_draggingWhite = event->position().x() > (positionOf(m_points.black) + positionOf(m_points.white)) / 2;
    mouseMoveEvent(event);
}

void Histogram::mouseMoveEvent(QMouseEvent* event)
{
    const double share = std::clamp((event->position().x() - plotArea().left()) / plotArea().width(), 0.0, 1.0);
    ValueRange points = m_points;
    (m_draggingWhite ? points.white : points.black) = std::lerp(span().black, span().white, share);
    if (points.black < points.white)
        Q_EMIT pointsDragged(points);
}

} // namespace tb::ui
