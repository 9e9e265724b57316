#pragma once

#include "capture/EventOutline.h"

#include <QAbstractTableModel>

namespace tb::ui {

/// A row for each event of a capture that passes the filter, and for the headings of its ranges. The rows of a timeline
/// trail it, until follow() is called.
class EventModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Borrows it. The filter holds for what the agent has recorded.
    void setCapture(const Capture* capture, EventFilter filter);
    /// Removes the rows of a timeline's dropped events and adds those of new ones, so that a view keeps its place.
    void follow();

    /// Empty for a heading, and where a timeline has dropped the row's event.
    std::optional<size_t> eventAt(int row) const;
    /// Empty unless the row is a heading.
    std::optional<size_t> rangeAt(int row) const;
    /// Not valid where it has no row.
    QModelIndex indexOfEvent(size_t event) const;
    /// The nearest event that has a row, before or after this one.
    std::optional<size_t> eventBeside(size_t event, int direction) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row {
        size_t number; ///< Of its event, or of the first under its heading.
        std::optional<size_t> range;
        size_t depth = 0;
    };

    QVariant headingData(const Row& row, int column, int role) const;

    const Capture* m_capture = nullptr;
    EventFilter m_filter;
    std::vector<Row> m_rows;
};

} // namespace tb::ui
