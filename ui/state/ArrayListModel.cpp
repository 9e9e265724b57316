#include "ui/state/ArrayListModel.h"

#include "model/DescriptorText.h"
#include "ui/state/Session.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QCoreApplication>
#include <QMimeData>

namespace tb::ui {
namespace {

NameAndFolder originOf(const ArrayState& state)
{
    const std::vector<Path> inputs = inputsOf(state.source);
    const Path first = inputs.empty() ? Path() : absolutePath(inputs.front());
    return {toQt(state.name), (first.has_filename() ? first : first.parent_path()).parent_path()};
}

} // namespace

Pane& ArrayListModel::add(Session& session, const OpenedArray& opened)
{
    auto array = std::make_unique<OpenArray>(session, opened.state, opened.view);
    std::vector<std::unique_ptr<Pane>> panes;
    Pane& pane = *panes.emplace_back(makePane(*array, opened.view));
    connect(array.get(), &OpenArray::summaryChanged, this, [this, added = array.get()] { noteChange(*added); });
    connect(array.get(), &OpenArray::thumbnailChanged, this, [this, added = array.get()] {
        if (const QModelIndex row = index(rowOf(added)); row.isValid())
            Q_EMIT dataChanged(row, row, {Qt::DecorationRole});
    });
    beginInsertRows({}, rowCount(), rowCount());
    m_rows.push_back({std::move(array), std::move(panes), originOf(opened.state)});
    endInsertRows();
    tellApart();
    return pane;
}

void ArrayListModel::remove(const OpenArray& array, const std::function<void()>& release)
{
    const int row = rowOf(&array);
    beginRemoveRows({}, row, row);
    // It goes last, because whoever hears of that may look at the list.
    const Row removed = std::move(m_rows[row]);
    m_rows.erase(m_rows.begin() + row);
    endRemoveRows();
    release();
    tellApart();
}

void ArrayListModel::noteChange(const OpenArray& array)
{
    const QModelIndex changed = index(rowOf(&array));
    if (!changed.isValid())
        return;
    Row& row = m_rows[changed.row()];
    if (const NameAndFolder origin = originOf(array.state()); std::exchange(row.origin, origin) != origin)
        tellApart();
    const QString text = changed.data().toString() + changed.data(kDetailRole).toString();
    if (std::exchange(row.text, text) == text)
        return;
    Q_EMIT dataChanged(changed, changed);
    Q_EMIT textsChanged();
}

void ArrayListModel::tellApart()
{
    std::vector<NameAndFolder> origins;
    std::ranges::transform(m_rows, std::back_inserter(origins), &Row::origin);
    const QStringList names = distinctNames(origins);
    for (int row = 0; row < rowCount(); ++row)
        at(row)->setName(names[row]);
}

OpenArray* ArrayListModel::find(ArrayId id) const
{
    const auto found = std::ranges::find(m_rows, id, [](const Row& row) { return row.array->id(); });
    return found != m_rows.end() ? found->array.get() : nullptr;
}

Pane* ArrayListModel::paneOf(const OpenArray* array) const
{
    const int row = rowOf(array);
    return row >= 0 ? m_rows[row].panes.front().get() : nullptr;
}

void ArrayListModel::makeOwn(const Pane& pane)
{
    auto& panes = m_rows[rowOf(&pane.array())].panes;
    std::swap(panes.front(), *std::ranges::find(panes, &pane, &std::unique_ptr<Pane>::get));
}

Pane& ArrayListModel::idlePaneOf(OpenArray& array, const std::vector<Pane*>& taken)
{
    auto& panes = m_rows[rowOf(&array)].panes;
    auto idle =
        std::ranges::find_if(panes, [&](const auto& pane) { return std::ranges::count(taken, pane.get()) == 0; });
    if (idle == panes.end())
        idle = panes.insert(idle, makePane(array, defaultView(array.descriptor())));
    if (idle != panes.begin()) {
        putAside(**idle);
        (*idle)->restoreView(panes.front()->valueView());
    }
    return **idle;
}

void ArrayListModel::putAside(Pane& pane) const
{
    if (&pane == paneOf(&pane.array()))
        return;
    pane.dropChoice();
    pane.setOverlay(std::nullopt);
    pane.changeView([](ViewSettings& view) { view.autoRange = view.rangesEachImage = false; });
}

std::unique_ptr<Pane> ArrayListModel::makePane(OpenArray& array, const ViewSettings& view)
{
    auto pane = std::make_unique<Pane>(m_engine, array, view);
    connect(pane.get(), &Pane::viewChanged, this,
            [this, &array] { forEachPane([&](Pane& each) { each.noteViewOf(array); }); });
    return pane;
}

void ArrayListModel::forEachPane(const std::function<void(Pane&)>& visit) const
{
    for (const Row& row : m_rows) {
        for (const std::unique_ptr<Pane>& pane : row.panes)
            visit(*pane);
    }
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
    case Qt::EditRole: return toQt(array->state().name);
    case Qt::DecorationRole: return array->thumbnail();
    case Qt::ToolTipRole: {
        const std::vector<Path> inputs = inputsOf(array->state().source);
        return asPlainTooltip(tr("%1\non %2\n%3")
                                  .arg(toQt(summary(descriptor)), toQt(array->device().info.name),
                                       inputs.empty() ? QString() : fromPath(absolutePath(inputs.front())))
                                  .trimmed());
    }
    case kDetailRole:
        return QStringLiteral("%1, %2\n%3, %4")
            .arg(shapeTitle(descriptor.shape()), toQt(descriptor.format.name()), extentTitle(descriptor),
                 toQt(formatBytes(arrayBytes(descriptor))));
    default: return {};
    }
}

Qt::ItemFlags ArrayListModel::flags(const QModelIndex& index) const
{
    return QAbstractListModel::flags(index)
        .setFlag(Qt::ItemIsEditable, index.isValid())
        .setFlag(Qt::ItemIsDragEnabled, index.isValid());
}

QStringList ArrayListModel::mimeTypes() const
{
    // Ids mean nothing to another window's process.
    return {QStringLiteral("application/x-texelbench-arrays-%1").arg(QCoreApplication::applicationPid())};
}

QMimeData* ArrayListModel::mimeData(const QModelIndexList& indexes) const
{
    QModelIndexList sorted = indexes;
    std::ranges::sort(sorted, {}, &QModelIndex::row);
    QByteArrayList ids;
    for (const QModelIndex& index : sorted)
        ids << QByteArray::number(static_cast<std::uint32_t>(at(index.row())->id()));
    auto* data = new QMimeData;
    data->setData(mimeTypes().front(), ids.join(' '));
    return data;
}

std::vector<OpenArray*> ArrayListModel::arraysIn(const QMimeData& data) const
{
    std::vector<OpenArray*> arrays;
    for (const QByteArray& id : data.data(mimeTypes().front()).split(' ')) {
        if (OpenArray* array = find(ArrayId{id.toUInt()}))
            arrays.push_back(array);
    }
    return arrays;
}

bool ArrayListModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    const OpenArray* array = at(index.row());
    const std::string name = value.toString().simplified().toStdString();
    if (array == nullptr || role != Qt::EditRole || name.empty() || name == array->state().name)
        return false;
    m_engine.rename(array->id(), name);
    return true;
}

} // namespace tb::ui
