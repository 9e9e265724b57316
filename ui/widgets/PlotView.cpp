#include "ui/widgets/PlotView.h"

#include "base/Csv.h"
#include "ui/widgets/QtText.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace tb::ui {
namespace {

size_t indexNearest(const std::vector<double>& places, double place)
{
    const auto after = static_cast<size_t>(std::ranges::lower_bound(places, place) - places.begin());
    const bool isBefore = after == places.size() || (after > 0 && place - places[after - 1] < places[after] - place);
    return isBefore ? after - 1 : after;
}

/// Empty beyond the group's ends.
std::optional<size_t> indexUnder(const PlotGroup& group, double place)
{
    const std::vector<double>& places = group.places;
    const double reach = places.size() > 1 ? (places[1] - places[0]) / 2 : 0;
    if (place < places.front() - reach || place > places.back() + reach)
        return std::nullopt;
    return indexNearest(places, place);
}

QString plottedNumber(long double value, int digits)
{
    const bool isWhole = value == std::floor(value) && std::abs(value) < 0x1p64;
    return isWhole ? toQt(csvNumber(value)) : QString::number(static_cast<double>(value), 'g', digits);
}

bool isKeyOfPlot(int key)
{
    return key == Qt::Key_Left || key == Qt::Key_Right || key == Qt::Key_Home || key == Qt::Key_End ||
           key == Qt::Key_Return || key == Qt::Key_Enter;
}

} // namespace

PlotView::PlotView()
{
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void PlotView::plot(PlotData shown, const QString& hint)
{
    m_layout.reset();
    m_painted = {};
    if (shown.groups.empty() || shown.xTitle != m_data.xTitle)
        m_cursor.reset();
    m_data = std::move(shown);
    m_hint = hint;
    moveCursor(m_cursor);
}

void PlotView::setMarker(std::optional<double> place)
{
    if (std::exchange(m_marker, place) != place)
        update();
}

const PlotPainter& PlotView::layOut() const
{
    if (!m_layout)
        m_layout.emplace(m_data, size(),
                         PlotPainter::Look{font(), palette().color(QPalette::Base), palette().color(QPalette::Text)});
    return *m_layout;
}

QPointF PlotView::positionOf(double place) const
{
    return m_data.groups.empty() ? QPointF() : QPointF(layOut().acrossOf(place), layOut().area().center().y());
}

void PlotView::moveCursor(std::optional<double> place)
{
    m_cursor.reset();
    for (const PlotGroup& group : m_data.groups) {
        const double nearest = place ? group.places[indexNearest(group.places, *place)] : 0;
        if (place && (!m_cursor || std::abs(nearest - *place) < std::abs(*m_cursor - *place)))
            m_cursor = nearest;
    }
    setAccessibleDescription(m_data.groups.empty() ? m_hint : readout().join('\n'));
    update();
}

QStringList PlotView::readout() const
{
    if (!m_cursor)
        return {};
    QStringList lines{m_data.xTitle + ": " + plottedNumber(*m_cursor, 6)};
    for (const PlotGroup& group : m_data.groups) {
        const std::optional<size_t> index = indexUnder(group, *m_cursor);
        if (!index)
            continue;
        QStringList parts;
        if (m_data.groups.size() > 1)
            parts << fontMetrics().elidedText(group.name, Qt::ElideMiddle, 200) + ':';
        for (const PlotCurve& curve : group.curves)
            parts << (curve.name + ' ' + plottedNumber(curve.values[*index], 6)).trimmed();
        lines << parts.join("  ");
    }
    return lines;
}

void PlotView::paintReadout(QPainter& painter) const
{
    const PlotPainter& plot = layOut();
    const QRectF area = plot.area();
    const double x = plot.acrossOf(*m_cursor);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(palette().color(QPalette::Base));
    for (const PlotGroup& group : m_data.groups) {
        const std::optional<size_t> index = indexUnder(group, *m_cursor);
        for (const PlotCurve& curve : group.curves) {
            painter.setBrush(plot.colorOf(curve.pen));
            if (index && std::isfinite(curve.values[*index]))
                painter.drawEllipse({plot.acrossOf(group.places[*index]), plot.heightOf(curve.values[*index])}, 4.0,
                                    4.0);
        }
    }
    const QString text = readout().join('\n');
    QRectF box({}, fontMetrics().size(0, text) + QSize(12, 6));
    box.moveTop(std::max(std::min(area.top() + 4, height() - box.height()), 0.0));
    box.moveLeft(std::max(x + 10 + box.width() < width() ? x + 10 : x - 10 - box.width(), 0.0));
    QColor ground = palette().color(QPalette::ToolTipBase);
    ground.setAlpha(235);
    painter.setBrush(ground);
    painter.setPen(palette().color(QPalette::Disabled, QPalette::Text));
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(palette().color(QPalette::ToolTipText));
    painter.drawText(box.adjusted(6, 3, 0, 0), Qt::TextDontClip, text);
}

void PlotView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (m_data.groups.empty()) {
        painter.fillRect(rect(), palette().base());
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, m_hint);
        return;
    }
    if (m_painted.isNull() || m_painted.devicePixelRatio() != devicePixelRatioF()) {
        m_painted = QImage(size() * devicePixelRatioF(), QImage::Format_RGB32);
        m_painted.setDevicePixelRatio(devicePixelRatioF());
        m_painted.setDotsPerMeterX(qRound(logicalDpiX() / 0.0254));
        m_painted.setDotsPerMeterY(qRound(logicalDpiY() / 0.0254));
        QPainter onImage(&m_painted);
        layOut().paint(onImage);
    }
    painter.drawImage(0, 0, m_painted);
    const QRectF area = layOut().area();
    if (const double x = m_marker ? layOut().acrossOf(*m_marker) : -1; x >= area.left() && x <= area.right() + 0.5) {
        painter.setPen(QPen(palette().color(QPalette::Text), 1, Qt::DashLine));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette().text());
        painter.drawPolygon(QPolygonF{{x - 5, area.top() - 6}, {x + 6, area.top() - 6}, {x + 0.5, area.top() + 1}});
    }
    if (m_cursor)
        paintReadout(painter);
}

bool PlotView::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::Resize:
    case QEvent::PaletteChange:
    case QEvent::FontChange:
        m_layout.reset();
        m_painted = {};
        break;
    case QEvent::Leave:
    case QEvent::FocusOut: moveCursor({}); break;
    case QEvent::FocusIn:
        if (!m_data.groups.empty())
            moveCursor(m_marker.value_or(m_data.groups.front().places.front()));
        break;
    case QEvent::ShortcutOverride:
        if (isKeyOfPlot(static_cast<QKeyEvent*>(event)->key()) && !m_data.groups.empty()) {
            event->accept();
            return true;
        }
        break;
    default: break;
    }
    return QWidget::event(event);
}

void PlotView::mousePressEvent(QMouseEvent* event)
{
    m_cursor.reset();
    mouseMoveEvent(event);
}

void PlotView::mouseMoveEvent(QMouseEvent* event)
{
    if (m_data.groups.empty())
        return;
    const std::optional<double> before = m_cursor;
    moveCursor(layOut().placeAt(event->position().x()));
    if (event->buttons().testFlag(Qt::LeftButton) && m_cursor != before)
        Q_EMIT picked(*m_cursor);
}

void PlotView::keyPressEvent(QKeyEvent* event)
{
    if (m_data.groups.empty() || !isKeyOfPlot(event->key()))
        return QWidget::keyPressEvent(event);
    const std::vector<double>& places = m_data.groups.front().places;
    const size_t index = indexNearest(places, m_cursor.value_or(m_marker.value_or(places.front())));
    const size_t stride = event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
    switch (event->key()) {
    case Qt::Key_Left: return moveCursor(places[index - std::min(index, stride)]);
    case Qt::Key_Right: return moveCursor(places[std::min(index + stride, places.size() - 1)]);
    case Qt::Key_Home: return moveCursor(places.front());
    case Qt::Key_End: return moveCursor(places.back());
    default: Q_EMIT picked(places[index]);
    }
}

} // namespace tb::ui
