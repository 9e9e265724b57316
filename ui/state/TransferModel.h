#pragma once

#include "device/TransferRecord.h"

#include <QAbstractTableModel>

#include <QCoreApplication>
#include <deque>

namespace tb::ui {

/// The copies that the user caused, oldest first. Only the latest 10,000 are kept.
class TransferModel : public QAbstractTableModel {
    Q_DECLARE_TR_FUNCTIONS(TransferModel)

public:
    enum Column : std::uint8_t {
        DirectionColumn,
        BytesColumn,
        TimeColumn,
        RateColumn,
        PathColumn,
        DeviceColumn,
        RegionColumn,
        ColumnCount
    };

    void add(const QString& deviceId, const TransferRecord& transfer);
    void clear();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Entry {
        QString deviceId;
        TransferRecord transfer;
    };

    static QString cellText(const Entry& entry, int column);

    std::deque<Entry> m_entries;
};

QString directionTitle(Direction direction);

} // namespace tb::ui
