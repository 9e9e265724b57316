#include "ui/canvas/CanvasGrid.h"

#include "ui/canvas/PaneTitle.h"

#include <QPainter>

namespace tb::ui {
namespace {

constexpr int kPaneGap = 2;

std::vector<Canvas*> makeCanvases(Session& session, QWidget* parent)
{
    std::vector<Canvas*> canvases(kMostPanes);
    for (size_t index = 0; index < kMostPanes; ++index)
        canvases[index] = new Canvas(session, index, parent);
    return canvases;
}

QSize cellSize(QSize room, int count, int columns)
{
    const int rows = (count + columns - 1) / columns;
    return {(room.width() + kPaneGap) / columns - kPaneGap, (room.height() + kPaneGap) / rows - kPaneGap};
}

/// Those that show pictures of these proportions largest. An empty cell counts against them.
int bestColumns(QSize room, int count, double aspect, int titleHeight)
{
    int best = 1;
    double largest = 0;
    for (int columns = 1; columns <= count; ++columns) {
        const QSize cell = cellSize(room, count, columns);
        const int empty = (columns - count % columns) % columns;
        const double size = std::min(cell.width() / aspect, 1.0 * cell.height() - titleHeight) * (1 - 0.1 * empty);
        if (size >= largest)
            std::tie(best, largest) = std::pair(columns, size);
    }
    return best;
}

} // namespace

CanvasGrid::CanvasGrid(Session& session)
    : m_session(session), m_canvases(makeCanvases(session, this)),
      m_navigator(session, *m_canvases.front(), [&session] { return session.pane(); })
{
    setObjectName("canvases");
    setMinimumSize(200, 120);
    for (size_t index = 0; index < m_canvases.size(); ++index) {
        m_titles.push_back(new PaneTitle(session, index, this));
        connect(m_canvases[index], &Canvas::hoverChanged, this, &CanvasGrid::echoCursor);
    }
    connect(&session.panes(), &PaneLayout::changed, this, &CanvasGrid::followLayout);
    followLayout();
}

Canvas& CanvasGrid::pointed() const
{
    const auto found = std::ranges::find_if(
        m_canvases, [](const Canvas* canvas) { return canvas->pane() != nullptr && canvas->cursorPosition(); });
    return found != m_canvases.end() ? **found : active();
}

bool CanvasGrid::isSettled() const
{
    return std::ranges::all_of(m_canvases, &Canvas::isSettled);
}

double CanvasGrid::frameSeconds() const
{
    double seconds = 0;
    for (const Canvas* canvas : m_canvases)
        seconds += canvas->pane() != nullptr ? canvas->frameSeconds() : 0;
    return seconds;
}

void CanvasGrid::followLayout()
{
    const std::vector<Pane*>& panes = m_session.panes().all();
    const bool hadFocus = isAncestorOf(window()->focusWidget());
    arrange();
    for (size_t index = 0; index < m_canvases.size(); ++index) {
        m_canvases[index]->setPane(index < panes.size() ? panes[index] : nullptr);
        m_canvases[index]->setVisible(index < panes.size() || index == 0);
        m_titles[index]->setVisible(index < panes.size() && panes.size() > 1);
    }
    setFocusProxy(&active());
    if (hadFocus && !active().isAncestorOf(window()->focusWidget()))
        active().setFocus();
    echoCursor();
}

void CanvasGrid::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void CanvasGrid::arrange()
{
    const std::vector<Pane*>& panes = m_session.panes().all();
    const int count = std::max(static_cast<int>(panes.size()), 1);
    const int titleHeight = count > 1 ? m_titles.front()->sizeHint().height() : 0;
    const Extent image = panes.empty() ? Extent() : panes.front()->descriptor().levelExtent(0);
    const double aspect = std::clamp(static_cast<double>(image.width) / static_cast<double>(image.height), 0.5, 2.0);
    m_columns = bestColumns(size(), count, aspect, titleHeight);
    const QSize cell = cellSize(size(), count, m_columns);
    for (int index = 0; index < count; ++index) {
        const QPoint corner(index % m_columns * (cell.width() + kPaneGap),
                            index / m_columns * (cell.height() + kPaneGap));
        m_titles[index]->setGeometry({corner, QSize(cell.width(), titleHeight)});
        m_canvases[index]->setGeometry(
            {corner + QPoint(0, titleHeight), (cell - QSize(0, titleHeight)).expandedTo({1, 1})});
    }
}

void CanvasGrid::echoCursor()
{
    const Canvas& leader = pointed();
    const std::optional<PickedTexel> hovered = leader.hovered();
    for (Canvas* canvas : m_canvases) {
        const bool echoes = hovered && canvas != &leader && canvas->pane() != nullptr;
        canvas->setEcho(echoes ? std::optional(sameTexel(leader.pane()->viewed(), *hovered, canvas->pane()->viewed(),
                                                         m_session.panes().links().slice))
                               : std::nullopt);
    }
    Q_EMIT hoverChanged();
}

QImage CanvasGrid::picture() const
{
    const size_t count = m_session.panes().all().size();
    if (count < 2)
        return active().picture();
    QImage image(size() * devicePixelRatioF(), QImage::Format_RGB32);
    image.setDevicePixelRatio(devicePixelRatioF());
    image.fill(palette().color(QPalette::Window));
    QPainter painter(&image);
    painter.setPen(palette().color(QPalette::WindowText));
    for (size_t index = 0; index < count; ++index) {
        const QRect area = m_titles[index]->geometry().adjusted(6, 0, -6, 0);
        painter.drawText(area, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(m_titles[index]->title(), Qt::ElideMiddle, area.width()));
        painter.drawImage(m_canvases[index]->pos(), m_canvases[index]->picture());
    }
    return image;
}

} // namespace tb::ui
