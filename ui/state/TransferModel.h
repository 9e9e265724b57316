#pragma once

#include "engine/LoggedTransfer.h"

#include <QAbstractTableModel>
#include <QCoreApplication>

#include <deque>

namespace tb {
class Engine;
}

namespace tb::ui {

class ArrayListModel;

/// The copies that the user caused, oldest first. Only the latest 10,000 are kept.
class TransferModel : public QAbstractTableModel {
    Q_DECLARE_TR_FUNCTIONS(TransferModel)

public:
    enum Column : std::uint8_t {
        DirectionColumn,
        ArrayColumn,
        PlaceColumn,
        TexelsColumn,
        BytesColumn,
        TimeColumn,
        RateColumn,
        PathColumn,
        ColumnCount
    };

    /// Logs the engine's copies from now on, under the names that the arrays have in the list, or last had there.
    void follow(const Engine& engine, const ArrayListModel& arrays);
    void clear();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void add(const std::vector<LoggedTransfer>& transfers);
    void takeNames(const ArrayListModel& arrays, int first, int last);
    QString arrayText(const LoggedTransfer& entry) const;
    QString cellText(const LoggedTransfer& entry, int column) const;
    QString toolTip(const LoggedTransfer& entry) const;

    std::deque<LoggedTransfer> m_entries;
    std::map<ArrayId, QString> m_names; ///< Also of those that have been closed.
};

} // namespace tb::ui
