#include "ui/state/TransferModel.h"

#include "base/Text.h"
#include "model/DescriptorText.h"
#include "ui/state/ArrayListModel.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

QVariant transferAlignment(int column)
{
    const bool isNumber = column >= TransferModel::BytesColumn && column <= TransferModel::RateColumn;
    return static_cast<int>((isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

/// The rectangle within each image. Its corner is named unless it is all of the image.
QString rectangleText(const TransferRecord& transfer)
{
    const Region& region = transfer.region;
    const Extent level = transfer.descriptor.levelExtent(region.level);
    const bool isRow = isOneDimensional(transfer.descriptor.shape());
    const QString size = isRow ? QString::number(region.size.width)
                               : QStringLiteral("%1×%2").arg(region.size.width).arg(region.size.height);
    const QString format = toQt(transfer.descriptor.format.name());
    if (region.size.width == level.width && region.size.height == level.height)
        return size + ' ' + format;
    const QString corner = isRow ? QString::number(region.x) : QStringLiteral("(%1, %2)").arg(region.x).arg(region.y);
    return TransferModel::tr("%1 at %2 %3").arg(size, corner, format);
}

QString directionTitle(Direction direction)
{
    switch (direction) {
    case Direction::Upload: return TransferModel::tr("Upload");
    case Direction::ReadBack: return TransferModel::tr("Readback");
    case Direction::PeerToPeer: return TransferModel::tr("Peer to peer");
    default: return TransferModel::tr("Array to array");
    }
}

} // namespace

void TransferModel::follow(const Engine& engine, const ArrayListModel& arrays)
{
    connect(&engine, &Engine::transferred, this, &TransferModel::add);
    connect(&arrays, &ArrayListModel::rowsInserted, this,
            [this, &arrays](const QModelIndex&, int first, int last) { takeNames(arrays, first, last); });
    connect(&arrays, &ArrayListModel::dataChanged, this,
            [this, &arrays](const QModelIndex& first, const QModelIndex& last) {
                takeNames(arrays, first.row(), last.row());
            });
}

void TransferModel::takeNames(const ArrayListModel& arrays, int first, int last)
{
    for (int row = first; row <= last; ++row) {
        const OpenArray& array = *arrays.at(row);
        if (std::exchange(m_names[array.id()], array.name()) != array.name() && !m_entries.empty())
            Q_EMIT dataChanged(index(0, ArrayColumn), index(rowCount() - 1, ArrayColumn));
    }
}

void TransferModel::add(const std::vector<LoggedTransfer>& transfers)
{
    constexpr int kMostEntries = 10'000;
    const int added = static_cast<int>(std::min<size_t>(transfers.size(), kMostEntries));
    if (const int surplus = rowCount() + added - kMostEntries; surplus > 0) {
        beginRemoveRows({}, 0, surplus - 1);
        m_entries.erase(m_entries.begin(), m_entries.begin() + surplus);
        endRemoveRows();
    }
    beginInsertRows({}, rowCount(), rowCount() + added - 1);
    m_entries.insert(m_entries.end(), transfers.end() - added, transfers.end());
    endInsertRows();
    // The engine also opens arrays that the list never has.
    for (const LoggedTransfer& transfer : transfers) {
        if (transfer.array != ArrayId::None && !transfer.openedAs.empty())
            m_names.try_emplace(transfer.array, toQt(transfer.openedAs));
    }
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

QString TransferModel::arrayText(const LoggedTransfer& entry) const
{
    const auto known = m_names.find(entry.array);
    if (known == m_names.end())
        return entry.openedAs.empty() ? tr("temporary") : tr("%1 (not opened)").arg(toQt(entry.openedAs));
    return entry.isTemporary ? tr("temporary for %1").arg(known->second) : known->second;
}

QString TransferModel::cellText(const LoggedTransfer& entry, int column) const
{
    const TransferRecord& t = entry.record;
    switch (column) {
    case DirectionColumn: return directionTitle(t.direction);
    case ArrayColumn: return arrayText(entry);
    case PlaceColumn: {
        const std::string place = placeText(t.descriptor, t.region);
        return place.empty() ? tr("the only image") : toQt(place);
    }
    case TexelsColumn: return rectangleText(t);
    case BytesColumn: return toQt(formatBytes(t.bytes));
    case TimeColumn: return toQt(formatSeconds(t.seconds));
    case RateColumn: return QString::number(gigabytesPerSecond(t.bytes, t.seconds), 'f', 2);
    default:
        return toQt(t.direction >= Direction::ArrayToArray ? entry.device
                                                           : fmt::format("{}, {}", entry.device, copyPathName(t.path)));
    }
}

QString TransferModel::toolTip(const LoggedTransfer& entry) const
{
    QStringList lines{tr("%1: %2").arg(arrayText(entry), toQt(summary(entry.record.descriptor))),
                      tr("%1: %2").arg(cellText(entry, PlaceColumn), cellText(entry, TexelsColumn))};
    if (entry.device == "cpu")
        lines << tr("A copy within the host, not a GPU's.");
    return asPlainTooltip(lines.join('\n'));
}

QVariant TransferModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    switch (role) {
    case Qt::TextAlignmentRole: return transferAlignment(index.column());
    case Qt::DisplayRole: return cellText(m_entries[index.row()], index.column());
    case Qt::ToolTipRole: return toolTip(m_entries[index.row()]);
    default: return {};
    }
}

QVariant TransferModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return transferAlignment(section);
    const QStringList titles{tr("Direction"), tr("Array"), tr("Level, layer, face"), tr("Texels"), tr("Bytes"),
                             tr("Time"),      tr("GB/s"),  tr("Device, path")};
    return role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace tb::ui
