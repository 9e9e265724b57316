#pragma once

#include "capture/Capture.h"

#include <QAbstractTableModel>

namespace tb::ui {

/// A row for each event of a capture. The rows of a timeline trail it, until follow() is called.
class EventModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Borrows it.
    void setCapture(const Capture* capture);
    /// Removes the rows of dropped events and adds those of new ones, so that a view keeps its place.
    void follow();

    /// Empty where a timeline has dropped the row's event.
    std::optional<size_t> eventAt(int row) const;
    /// Not valid where it has no row yet.
    QModelIndex indexOfEvent(size_t event) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const Capture* m_capture = nullptr;
    std::vector<size_t> m_numbers;
};

} // namespace tb::ui
