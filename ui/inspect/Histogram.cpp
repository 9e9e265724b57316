#include "ui/inspect/Histogram.h"

#include <QMouseEvent>
#include <QPainter>

namespace tb::ui {

Histogram::Histogram()
{
    setFixedHeight(120);
    setCursor(Qt::SplitHCursor);
    setToolTip(tr("Drag the black and white points. Counts are drawn on a logarithmic scale."));
}

void Histogram::setStatistics(Statistics statistics)
{
    m_statistics = std::move(statistics);
    update();
}

void Histogram::setPoints(ValueRange points)
{
    m_points = points;
    update();
}

ValueRange Histogram::span() const
{
    const ValueRange range = m_statistics.range.value_or(ValueRange{});
    return {range.black, range.white > range.black ? range.white : range.black + std::max(1.0, std::abs(range.black))};
}

double Histogram::positionOf(double value) const
{
    return plotArea().left() +
           plotArea().width() * std::clamp((value - span().black) / (span().white - span().black), 0.0, 1.0);
}

void Histogram::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRectF area = plotArea();
    painter.fillRect(area.adjusted(-4, 0, 4, 0), palette().base());
    size_t tallest = 1;
    for (const ChannelStatistics& channel : m_statistics.channels)
        tallest = channel.histogram.empty() ? tallest : std::max(tallest, std::ranges::max(channel.histogram));
    const bool isGray = m_statistics.channels.size() < 2 || m_statistics.channels[1].histogram.empty();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (size_t c = 0; c < std::min<size_t>(m_statistics.channels.size(), 3); ++c) {
        constexpr std::array<QRgb, 3> kColors{0x80f05040, 0x7040c060, 0x704080f0};
        const std::vector<size_t>& counts = m_statistics.channels[c].histogram;
        QPolygonF outline{area.bottomLeft() - QPointF(4, 0)};
        for (size_t bin = 0; bin < counts.size(); ++bin) {
            const double y = area.bottom() - area.height() * std::log1p(counts[bin]) / std::log1p(tallest);
            // The first and last bins reach outward, or the two points' lines would hide them.
            for (const size_t edge : {bin, bin + 1}) {
                const double beyond = (edge == counts.size() ? 4 : 0) - (edge == 0 ? 4 : 0);
                outline << QPointF(
                    area.left() + area.width() * static_cast<double>(edge) / texel::kHistogramBins + beyond, y);
            }
        }
        painter.setBrush(isGray ? palette().color(QPalette::PlaceholderText) : QColor::fromRgba(kColors[c]));
        painter.drawPolygon(outline << area.bottomRight() + QPointF(4, 0));
    }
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
