#pragma once

#include "ui/capture/EventModel.h"

#include <QTreeView>

namespace tb::ui {

/// The events of a capture, under the headings of their ranges. A click on a heading, or Space, folds it.
class EventList : public QTreeView {
    Q_OBJECT

public:
    EventList();

    const EventModel& events() const { return m_model; }
    /// Borrows it. Its columns suit the capture, and the folded ranges stay only if `isSameRun`.
    void setCapture(const Capture& capture, bool isSameRun);
    /// Its collapsed ranges are not used.
    void setFilter(EventFilter filter);
    /// Catches up with a timeline, and makes the event's row the current one, if it has any.
    void showEventAt(size_t index);

Q_SIGNALS:
    /// By the user.
    void eventChosen(size_t index);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    void relist();
    void toggleRangeAt(int row);

    EventModel m_model;
    const Capture* m_capture = nullptr;
    EventFilter m_filter;
    size_t m_shown = 0;
    bool m_isShowing = false;  ///< The current row changes, and not by the user's hand.
    bool m_wasCurrent = false; ///< The row under the latest press was the current one already.
};

} // namespace tb::ui
