#include "ui/capture/EventList.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QScrollBar>
#include <QShortcut>

namespace tb::ui {

EventList::EventList()
{
    named(this, "captureEvents", tr("Events"));
    setModel(&m_model);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    addCopyAction(this);
    connect(this, &QTreeView::clicked, this, [this](const QModelIndex& index) {
        // Its array may have given way to another since it was chosen.
        if (const std::optional<size_t> event = m_model.eventAt(index.row()); event && m_wasCurrent)
            Q_EMIT eventChosen(*event);
        toggleRangeAt(index.row());
    });
    auto* toggle = new QShortcut(Qt::Key_Space, this, nullptr, nullptr, Qt::WidgetShortcut);
    connect(toggle, &QShortcut::activated, this, [this] { toggleRangeAt(currentIndex().row()); });
}

void EventList::setCapture(const Capture& capture, bool isSameRun)
{
    m_capture = &capture;
    if (!isSameRun)
        m_filter = {};
    relist();
    // What is shown has its step before its values. The last column takes what is left.
    const bool isShown = capture.isShown;
    header()->moveSection(header()->visualIndex(3), isShown ? 2 : 3);
    const int digits = static_cast<int>(std::to_string(capture.events.size()).size());
    const int titleEms = isShown ? 8 : capture.ranges.empty() ? 11 : 14;
    for (const auto& [column, ems] : {std::pair(0, std::max(isShown ? 4 : 3, digits)),
                                      {1, titleEms},
                                      {2, isShown ? 17 : 15},
                                      {3, isShown ? 15 : 6}})
        header()->resizeSection(column, ems * fontMetrics().horizontalAdvance('m'));
}

void EventList::setFilter(EventFilter filter)
{
    filter.collapsed = m_filter.collapsed;
    m_filter = std::move(filter);
    relist();
}

void EventList::relist()
{
    m_isShowing = true;
    m_model.setCapture(m_capture, m_filter);
    showEventAt(m_shown);
}

void EventList::showEventAt(size_t index)
{
    m_shown = index;
    m_isShowing = true;
    m_model.follow();
    if (const QModelIndex row = m_model.indexOfEvent(index); row.row() != currentIndex().row())
        selectionModel()->setCurrentIndex(row, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    m_isShowing = false;
}

void EventList::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTreeView::currentChanged(current, previous);
    if (const std::optional<size_t> index = m_model.eventAt(current.row());
        index && current.row() != previous.row() && !m_isShowing)
        Q_EMIT eventChosen(*index);
}

void EventList::toggleRangeAt(int row)
{
    const std::optional<size_t> range = m_model.rangeAt(row);
    if (!range)
        return;
    const int scrolled = verticalScrollBar()->value();
    if (m_filter.collapsed.erase(*range) == 0)
        m_filter.collapsed.insert(*range);
    relist();
    if (m_model.rangeAt(row) == range)
        setCurrentIndex(m_model.index(row, 0));
    verticalScrollBar()->setValue(scrolled);
}

void EventList::mousePressEvent(QMouseEvent* event)
{
    m_wasCurrent = indexAt(event->position().toPoint()).row() == currentIndex().row();
    QTreeView::mousePressEvent(event);
}

} // namespace tb::ui
