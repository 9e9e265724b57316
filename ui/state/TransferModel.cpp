#include "ui/state/TransferModel.h"

#include "base/Text.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

QVariant transferAlignment(int column)
{
    const bool isNumber = column >= TransferModel::BytesColumn && column <= TransferModel::RateColumn;
    return static_cast<int>((isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

} // namespace

QString directionTitle(Direction direction)
{
    switch (direction) {
    case Direction::Upload: return TransferModel::tr("Upload");
    case Direction::ReadBack: return TransferModel::tr("Readback");
    case Direction::PeerToPeer: return TransferModel::tr("Peer to peer");
    default: return TransferModel::tr("Array to array");
    }
}

void TransferModel::add(const QString& deviceId, const TransferRecord& transfer)
{
    constexpr size_t kMostEntries = 10'000;
    if (m_entries.size() == kMostEntries) {
        beginRemoveRows({}, 0, 0);
        m_entries.pop_front();
        endRemoveRows();
    }
    beginInsertRows({}, rowCount(), rowCount());
    m_entries.push_back({deviceId, transfer});
    endInsertRows();
}

void TransferModel::clear()
{
    beginResetModel();
    m_entries.clear();
    endResetModel();
}

int TransferModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

int TransferModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QString TransferModel::cellText(const Entry& entry, int column)
{
    const TransferRecord& t = entry.transfer;
    switch (column) {
    case DirectionColumn: return directionTitle(t.direction);
    case BytesColumn: return toQt(formatBytes(t.bytes));
    case TimeColumn: return toQt(formatSeconds(t.seconds));
    case RateColumn: return QString::number(gigabytesPerSecond(t.bytes, t.seconds), 'f', 2);
    case PathColumn: return t.direction >= Direction::ArrayToArray ? tr("on the device") : toQt(copyPathName(t.path));
    case DeviceColumn: return entry.deviceId == "cpu" ? tr("cpu (host copy)") : entry.deviceId;
    default:
        return tr("%1 × %2 × %3 %4, %5")
            .arg(t.size.width)
            .arg(t.size.height)
            .arg(t.size.depth)
            .arg(toQt(t.format.name()), shapeTitle(t.shape));
    }
}

QVariant TransferModel::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return transferAlignment(index.column());
    return role == Qt::DisplayRole && index.isValid() ? cellText(m_entries[index.row()], index.column()) : QVariant();
}

QVariant TransferModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return transferAlignment(section);
    const QStringList titles{tr("Direction"), tr("Bytes"),  tr("Time"),  tr("GB/s"),
                             tr("Path"),      tr("Device"), tr("Region")};
    return role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace tb::ui
