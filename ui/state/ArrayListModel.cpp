#include "ui/state/ArrayListModel.h"

#include "model/DescriptorText.h"
#include "ui/state/Session.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

Pane& ArrayListModel::add(Session& session, const OpenedArray& opened)
{
    auto array = std::make_unique<OpenArray>(session, opened.state, opened.view);
    auto pane = std::make_unique<Pane>(session.engine(), *array, opened.view);
    connect(array.get(), &OpenArray::summaryChanged, this, [this, added = array.get()] {
        if (const QModelIndex changed = index(rowOf(added)); changed.isValid())
            Q_EMIT dataChanged(changed, changed);
    });
    beginInsertRows({}, rowCount(), rowCount());
    Pane& added = *m_rows.emplace_back(Row{std::move(array), std::move(pane)}).pane;
    endInsertRows();
    return added;
}

void ArrayListModel::remove(const OpenArray& array)
{
    const int row = rowOf(&array);
    beginRemoveRows({}, row, row);
    // It goes last, because whoever hears of that may look at the list.
    const Row removed = std::move(m_rows[row]);
    m_rows.erase(m_rows.begin() + row);
    endRemoveRows();
}

OpenArray* ArrayListModel::find(ArrayId id) const
{
    const auto found = std::ranges::find(m_rows, id, [](const Row& row) { return row.array->id(); });
    return found != m_rows.end() ? found->array.get() : nullptr;
}

Pane* ArrayListModel::paneOf(const OpenArray* array) const
{
    const int row = rowOf(array);
    return row >= 0 ? m_rows[row].pane.get() : nullptr;
}

OpenArray* ArrayListModel::at(int row) const
{
    return row >= 0 && row < rowCount() ? m_rows[row].array.get() : nullptr;
}

int ArrayListModel::rowOf(const OpenArray* array) const
{
    const auto found = std::ranges::find(m_rows, array, [](const Row& row) { return row.array.get(); });
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

int ArrayListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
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
            tr("%1\n%2\non %3").arg(array->name(), toQt(summary(descriptor)), toQt(array->device().info.name)));
    case kDetailRole:
        return QStringLiteral("%1 %2\n%3, %4")
            .arg(shapeTitle(descriptor.shape()), toQt(sizeText(descriptor)).replace('x', u'×'),
                 toQt(descriptor.format.name()), toQt(formatBytes(arrayBytes(descriptor))));
    default: return {};
    }
}

} // namespace tb::ui
