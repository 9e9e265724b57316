#include "ui/state/ArrayListModel.h"

#include "model/DescriptorText.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

void ArrayListModel::add(std::unique_ptr<OpenArray> array)
{
    connect(array.get(), &OpenArray::summaryChanged, this, [this, added = array.get()] {
        if (const QModelIndex changed = index(rowOf(added)); changed.isValid())
            Q_EMIT dataChanged(changed, changed);
    });
    beginInsertRows({}, rowCount(), rowCount());
    m_arrays.push_back(std::move(array));
    endInsertRows();
}

std::unique_ptr<OpenArray> ArrayListModel::take(const OpenArray* array)
{
    const int row = rowOf(array);
    if (row < 0)
        return nullptr;
    beginRemoveRows({}, row, row);
    std::unique_ptr<OpenArray> taken = std::move(m_arrays[row]);
    m_arrays.erase(m_arrays.begin() + row);
    endRemoveRows();
    return taken;
}

OpenArray* ArrayListModel::at(int row) const
{
    return row >= 0 && row < rowCount() ? m_arrays[row].get() : nullptr;
}

int ArrayListModel::rowOf(const OpenArray* array) const
{
    const auto found = std::ranges::find(m_arrays, array, &std::unique_ptr<OpenArray>::get);
    return found == m_arrays.end() ? -1 : static_cast<int>(found - m_arrays.begin());
}

int ArrayListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_arrays.size());
}

QVariant ArrayListModel::data(const QModelIndex& index, int role) const
{
    const OpenArray* array = at(index.row());
    if (array == nullptr)
        return {};
    const Descriptor& descriptor = array->descriptor();
    switch (role) {
    case Qt::DisplayRole: return array->isModified() ? array->name() + " *" : array->name();
    case Qt::DecorationRole: return array->thumbnail();
    case Qt::ToolTipRole:
        return asPlainTooltip(
            tr("%1\n%2\non %3").arg(array->name(), toQt(summary(descriptor)), toQt(array->worker().info().name)));
    case kDetailRole:
        return QStringLiteral("%1 %2\n%3, %4")
            .arg(shapeTitle(descriptor.shape()), toQt(sizeText(descriptor)).replace('x', u'×'),
                 toQt(descriptor.format.name()), toQt(formatBytes(arrayBytes(descriptor))));
    default: return {};
    }
}

} // namespace tb::ui
