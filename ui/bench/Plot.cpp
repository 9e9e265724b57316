#include "ui/bench/Plot.h"

#include "ui/widgets/QtText.h"
#include "view/AnnotationPainter.h"

#include <QMouseEvent>
#include <QPainter>

namespace tb::ui {
namespace {

const Chart::Point* chartPointNear(const Chart& chart, QPointF position)
{
    const auto distance = [&](const Chart::Point& point) {
        return QLineF({point.at.x, point.at.y}, position).length();
    };
    const auto nearest = std::ranges::min_element(chart.points, {}, distance);
    return nearest != chart.points.end() && distance(*nearest) < 40 ? &*nearest : nullptr;
}

} // namespace

Plot::Plot()
{
    setMouseTracking(true);
    setMinimumSize(440, 160);
}

void Plot::plot(const CopyRun& run, const CopyRun& overlay, const ChartSettings& settings)
{
    m_run = &run;
    m_overlay = &overlay;
    m_settings = settings;
    update();
}

Chart Plot::chart() const
{
    ChartSettings settings = m_settings;
    settings.width = width();
    settings.height = height();
    settings.lineHeight = fontMetrics().height();
    settings.letterWidth = fontMetrics().horizontalAdvance("pinned to array") / 15.0;
    settings.ink = palette().color(QPalette::Text).rgba();
    return m_run != nullptr ? composeChart(*m_run, *m_overlay, settings) : Chart();
}

void Plot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    const Chart shown = chart();
    if (shown.points.empty()) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(
            rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
            m_run != nullptr && !m_run->results.empty()
                ? tr("No such copy was timed.")
                : tr("Run the benchmark to see what copies between host memory and arrays cost on this machine."));
        return;
    }
    paintAnnotations(painter, shown.annotations, 1);
    if (const Chart::Point* point = m_cursor ? chartPointNear(shown, *m_cursor) : nullptr) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawEllipse(QPointF(point->at.x, point->at.y), 6, 6);
        const double half = fontMetrics().horizontalAdvance(toQt(point->text)) / 2.0 + 6;
        const ScreenPoint above{std::max(half, std::min(point->at.x, width() - half)),
                                point->at.y - 1.3 * fontMetrics().height()};
        paintAnnotations(painter, {.labels = {{point->text, above, Annotations::Label::Center}}}, 1);
    }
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
