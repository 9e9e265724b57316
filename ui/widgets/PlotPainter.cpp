#include "ui/widgets/PlotPainter.h"

#include "base/Csv.h"
#include "base/Ticks.h"
#include "ui/widgets/PlotStrokes.h"
#include "ui/widgets/QtText.h"

#include <QGuiApplication>
#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace tb::ui {
namespace {

constexpr double kPlotGap = 6;
constexpr double kLegendStroke = 28;
/// Where a logarithmic axis begins, so that a count of one has a height.
constexpr long double kLeastLogCount = 0.5;

QColor withAlpha(QColor color, int alpha)
{
    color.setAlpha(alpha);
    return color;
}

} // namespace

PlotPainter::PlotPainter(const PlotData& data, QSizeF size, Look look)
    : m_data(data), m_size(size), m_look(std::move(look)), m_metrics(m_look.font)
{
    findRanges();
    const double line = m_metrics.height();
    const double top = layOutLegend(m_look.showsTitle ? 2 * line : 2) + (m_offset != 0 ? 1.25 : 0.5) * line;
    m_area = {0, top, size.width(), std::max(size.height() - top - 2 * line - kPlotGap, 1.0)};
    double widest = m_metrics.horizontalAdvance("0.00");
    for (const auto& [height, text] : valueTicks())
        widest = std::max(widest, m_metrics.horizontalAdvance(text));
    m_area.setLeft(std::ceil(line + widest + 2.5 * kPlotGap));
    m_area.setRight(std::max(size.width() - 3 * kPlotGap, m_area.left() + 1));
}

void PlotPainter::findRanges()
{
    m_first = m_data.groups.front().places.front();
    m_last = m_first;
    m_low = INFINITY;
    m_high = -INFINITY;
    for (const PlotGroup& group : m_data.groups) {
        m_first = std::min(m_first, group.places.front());
        m_last = std::max(m_last, group.places.back());
        for (const PlotCurve& curve : group.curves) {
            for (const long double value : curve.values) {
                if (!std::isfinite(value))
                    continue;
                m_low = std::min(m_low, value);
                m_high = std::max(m_high, value);
                m_hasWholeValues = m_hasWholeValues && value == std::floor(value);
            }
        }
    }
    if (m_first == m_last)
        std::tie(m_first, m_last) = std::pair(m_first - 1, m_last + 1);
    if (m_low > m_high)
        m_low = m_high = 0;
    if (m_data.isHistogram) {
        m_low = m_data.isLogarithmic ? kLeastLogCount : 0;
        m_high = std::max(m_high, 1.0L) * (m_data.isLogarithmic ? 1.5L : 1.05L);
        return;
    }
    if (m_low < m_high && m_high - m_low < 1e-9L * std::abs(m_low))
        m_offset = m_low;
    const long double margin = m_low < m_high ? (m_high - m_low) / 20 : (m_low != 0 ? std::abs(m_low) / 10 : 1);
    constexpr long double kLargest = std::numeric_limits<double>::max();
    m_low = std::max(m_low - m_offset - margin, -kLargest);
    m_high = std::min(m_high - m_offset + margin, kLargest);
}

double PlotPainter::layOutLegend(double top)
{
    const double line = m_metrics.height();
    const double lowest = top + std::max(m_size.height() / 4, 2 * line);
    QPointF next(kPlotGap, top);
    for (const auto& [name, pen] : m_data.legend) {
        const double width =
            kLegendStroke + kPlotGap + std::min(m_metrics.horizontalAdvance(name) + 1, m_size.width() / 3);
        if (next.x() + width > m_size.width())
            next = {kPlotGap, next.y() + line};
        if (next.y() + line > lowest)
            break;
        m_legend.emplace_back(next, QSizeF(width, line));
        next.rx() += width + 2 * kPlotGap;
    }
    return m_legend.empty() ? top : m_legend.back().bottom();
}

double PlotPainter::acrossOf(double place) const
{
    // In halves, since the span of doubles may overflow.
    return m_area.left() + m_area.width() * ((place / 2 - m_first / 2) / (m_last / 2 - m_first / 2));
}

double PlotPainter::placeAt(double across) const
{
    return std::lerp(m_first, m_last, std::clamp((across - m_area.left()) / m_area.width(), 0.0, 1.0));
}

double PlotPainter::heightOf(long double value) const
{
    const long double share = m_data.isLogarithmic ? std::log(std::max(value, m_low) / m_low) / std::log(m_high / m_low)
                                                   : (value - m_offset - m_low) / (m_high - m_low);
    return m_area.bottom() - m_area.height() * static_cast<double>(share);
}

QColor PlotPainter::colorOf(const PlotPen& pen) const
{
    if (!pen.color.isValid())
        return m_look.ink;
    return m_look.paper.lightness() < 128
               ? pen.color
               : QColor::fromHsv(pen.color.hue(), std::min(pen.color.saturation() * 4 / 3, 255),
                                 pen.color.value() * 3 / 4);
}

QPen PlotPainter::penOf(const PlotPen& pen) const
{
    const std::array<QList<double>, 6> patterns{
        {{}, {5, 3}, {1.3, 2}, {6, 2, 1.3, 2}, {11, 4}, {5, 2, 1.3, 2, 1.3, 2}}};
    QPen result(colorOf(pen), 1.5, Qt::SolidLine, Qt::FlatCap);
    if (pen.dash % patterns.size() != 0)
        result.setDashPattern(patterns[pen.dash % patterns.size()]);
    return result;
}

PlotPainter::Ticks PlotPainter::valueTicks() const
{
    const int most = std::max(static_cast<int>(m_area.height() / (1.6 * m_metrics.height())), 2);
    const auto low = static_cast<double>(m_low);
    const auto high = static_cast<double>(m_high);
    Ticks ticks;
    if (m_data.isLogarithmic) {
        for (const double power : ticksEvery(std::max(tickStep(0, std::log10(high), most), 1.0), 0, std::log10(high))) {
            const double count = std::pow(10, power);
            ticks.emplace_back(heightOf(count), toQt(tickText(count, count)));
        }
        return ticks;
    }
    const bool isWhole = m_hasWholeValues && high - low > 2;
    const double step = std::max(tickStep(low, high, std::min(most, 10)), isWhole ? 1.0 : 0.0);
    for (const double value : ticksEvery(step, low, high))
        ticks.emplace_back(heightOf(value + m_offset), toQt(tickText(value, step)));
    return ticks;
}

PlotPainter::Ticks PlotPainter::placeTicks() const
{
    Ticks ticks;
    for (int most = std::max(static_cast<int>(m_area.width() / 60), 1); most > 0; most = most * 2 / 3) {
        const double step = std::max(tickStep(m_first, m_last, most), m_data.hasWholePlaces ? 1.0 : 0.0);
        double widest = 0;
        ticks.clear();
        for (const double place : ticksEvery(step, m_first, m_last)) {
            ticks.emplace_back(acrossOf(place), toQt(tickText(place, step)));
            widest = std::max(widest, m_metrics.horizontalAdvance(ticks.back().second));
        }
        if (ticks.size() < 2 || widest + 3 * kPlotGap < ticks[1].first - ticks[0].first)
            break;
    }
    return ticks;
}

void PlotPainter::paintAxes(QPainter& painter) const
{
    const double line = m_metrics.height();
    const auto paintTick = [&](const QLineF& grid, const QRectF& box, int alignment, const QString& text) {
        painter.setPen(withAlpha(m_look.ink, 30));
        painter.drawLine(grid);
        painter.setPen(m_look.ink);
        painter.drawText(box, alignment | Qt::TextDontClip, text);
    };
    for (const auto& [y, text] : valueTicks())
        paintTick({m_area.left(), y, m_area.right(), y}, {0, y - line / 2, m_area.left() - kPlotGap, line},
                  Qt::AlignRight | Qt::AlignVCenter, text);
    for (const auto& [x, text] : placeTicks()) {
        const double width = m_metrics.horizontalAdvance(text);
        paintTick({x, m_area.top(), x, m_area.bottom()},
                  {std::min(x - width / 2, m_size.width() - width - 1), m_area.bottom() + 3, width, line},
                  Qt::AlignCenter, text);
    }
    painter.setPen(withAlpha(m_look.ink, 140));
    painter.drawRect(m_area);

    painter.setPen(m_look.ink);
    const auto paintTitle = [&](const QRectF& box, const QString& text) {
        painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine,
                         m_metrics.elidedText(text, Qt::ElideMiddle, box.width()));
    };
    paintTitle({m_area.left(), m_area.bottom() + line + 3, m_area.width(), line}, m_data.xTitle);
    if (m_look.showsTitle)
        paintTitle({kPlotGap, line / 2, m_size.width() - 2 * kPlotGap, line}, m_data.title);
    if (m_offset != 0)
        painter.drawText(m_area.topLeft() - QPointF(0, kPlotGap),
                         (m_offset > 0 ? "+" : "") + toQt(csvNumber(m_offset)));
    painter.save();
    painter.rotate(-90);
    paintTitle({-2 * m_area.center().y(), kPlotGap / 2, 2 * m_area.center().y(), line}, m_data.yTitle);
    painter.restore();
}

void PlotPainter::paintLegend(QPainter& painter) const
{
    for (size_t index = 0; index < m_legend.size(); ++index) {
        const auto& [name, pen] = m_data.legend[index];
        const QRectF box = m_legend[index];
        const QRectF text = box.adjusted(kLegendStroke + kPlotGap, 0, 0, 0);
        painter.setPen(penOf(pen));
        painter.drawLine(QLineF(box.left(), box.center().y(), box.left() + kLegendStroke, box.center().y()));
        painter.setPen(m_look.ink);
        painter.drawText(text, Qt::AlignVCenter | Qt::TextSingleLine,
                         m_metrics.elidedText(name, Qt::ElideMiddle, text.width()));
    }
}

void PlotPainter::paintCurve(QPainter& painter, const std::vector<double>& places, const PlotCurve& curve) const
{
    const bool showsPoints = m_area.width() > 14.0 * static_cast<double>(places.size());
    CurveStrokes strokes;
    QList<QLineF> gaps;
    for (size_t index = 0; index < curve.values.size(); ++index) {
        const double x = acrossOf(places[index]);
        if (std::isfinite(curve.values[index])) {
            const QPointF point(x, heightOf(curve.values[index]));
            strokes.add(point);
            if (showsPoints)
                strokes.lonePoints << point;
            continue;
        }
        strokes.endRun();
        // Among thousands of points, a gap of one would not be seen.
        if (gaps.empty() || x - gaps.back().x1() >= 1)
            gaps << QLineF(x, m_area.bottom(), x, m_area.bottom() - kPlotGap);
    }
    strokes.endRun();
    paintStrokes(painter, strokes.lines, penOf(curve.pen));
    painter.setPen(QPen(colorOf(curve.pen), 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoints(strokes.lonePoints);
    painter.setPen(QPen(QColor(0xff00ff), 2, Qt::SolidLine, Qt::FlatCap));
    painter.drawLines(gaps);
}

void PlotPainter::paintBins(QPainter& painter, const std::vector<double>& edges, const PlotCurve& curve) const
{
    QPolygonF outline{QPointF(acrossOf(edges.front()), m_area.bottom())};
    for (size_t bin = 0; bin < curve.values.size(); ++bin) {
        const double y = heightOf(curve.values[bin]);
        outline << QPointF(acrossOf(edges[bin]), y) << QPointF(acrossOf(edges[bin + 1]), y);
    }
    painter.setPen(QPen(colorOf(curve.pen), 0));
    painter.setBrush(withAlpha(colorOf(curve.pen), 80));
    painter.drawPolygon(outline << QPointF(acrossOf(edges.back()), m_area.bottom()));
}

void PlotPainter::paint(QPainter& painter) const
{
    painter.save();
    painter.setFont(m_look.font);
    painter.fillRect(QRectF({}, m_size), m_look.paper);
    paintAxes(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    paintLegend(painter);
    for (const PlotGroup& group : m_data.groups) {
        for (const PlotCurve& curve : group.curves)
            m_data.isHistogram ? paintBins(painter, group.places, curve) : paintCurve(painter, group.places, curve);
    }
    painter.restore();
}

QImage plotAsPicture(const PlotData& data)
{
    constexpr QSize kSize(800, 450);
    QImage picture(2 * kSize, QImage::Format_RGB32);
    QFont font = QGuiApplication::font();
    font.setPixelSize(15);
    QPainter painter(&picture);
    painter.scale(2, 2);
    PlotPainter(data, kSize, {font, Qt::white, Qt::black, true}).paint(painter);
    painter.end();
    return picture;
}

} // namespace tb::ui
