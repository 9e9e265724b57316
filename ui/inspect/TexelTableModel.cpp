#include "ui/inspect/TexelTableModel.h"

#include "edits/Fill.h"
#include "engine/jobs/ViewJobs.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

bool holdsTexel(const Region& region, const PickedTexel& texel)
{
    const Region at = texel.region();
    return at.level == region.level && at.z == region.z && at.x - region.x < region.size.width &&
           at.y - region.y < region.size.height;
}

} // namespace

TexelTableModel::TexelTableModel(Session& session, QObject* parent) : QAbstractTableModel(parent), m_session(session)
{
    connect(&session, &Session::stateChanged, this, &TexelTableModel::refresh);
}

void TexelTableModel::refresh()
{
    const Pane* pane = m_session.pane();
    const auto region = pane != nullptr ? std::optional(pane->selection().value_or(pane->shownRegion())) : std::nullopt;
    const auto current =
        pane != nullptr ? std::pair(pane->array().id(), pane->array().state().replacements) : decltype(m_array)();
    const size_t writes = pane != nullptr ? pane->array().state().writes : 0;
    if (region != m_region || current != m_array) {
        beginResetModel();
        m_region = region;
        m_array = current;
        m_patch.reset();
        m_isStale = true;
        endResetModel();
    }
    if (std::exchange(m_writes, writes) != writes) {
        m_isStale = true;
        announceChange();
    }
}

void TexelTableModel::announceChange()
{
    if (m_region)
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {Qt::DisplayRole});
}

void TexelTableModel::fetchAround(const QModelIndex& index)
{
    const OpenArray* array = m_session.current();
    if (array == nullptr || std::exchange(m_isFetching, true))
        return;
    // More than any screen shows, in every direction from a cell that is on it.
    constexpr int kRows = 160;
    constexpr int kColumns = 100;
    Region around =
        texelAt(this->index(std::max(index.row() - kRows, 0), std::max(index.column() - kColumns, 0))).region();
    const Region last = texelAt(this->index(std::min(index.row() + kRows, rowCount() - 1),
                                            std::min(index.column() + kColumns, columnCount() - 1)))
                            .region();
    around.size = {last.x - around.x + 1, last.y - around.y + 1, 1};
    m_isStale = false;
    m_session.engine().peek(array->target(), ReadTexels{around}, this,
                            [this, asked = m_array](const Result<TexelPatch>& patch) {
                                m_isFetching = false;
                                if (patch && asked == m_array)
                                    m_patch = *patch;
                                if (patch)
                                    announceChange();
                            });
}

PickedTexel TexelTableModel::texelAt(const QModelIndex& index) const
{
    return {m_region->level, forKernels({m_region->x + index.column(), m_region->y + index.row(), m_region->z})};
}

QModelIndex TexelTableModel::indexOf(const PickedTexel& texel) const
{
    return m_region && holdsTexel(*m_region, texel)
               ? index(texel.place.y - static_cast<int>(m_region->y), texel.place.x - static_cast<int>(m_region->x))
               : QModelIndex();
}

int TexelTableModel::rowCount(const QModelIndex& parent) const
{
    return m_region && !parent.isValid() ? static_cast<int>(m_region->size.height) : 0;
}

int TexelTableModel::columnCount(const QModelIndex& parent) const
{
    return m_region && !parent.isValid() ? static_cast<int>(m_region->size.width) : 0;
}

QVariant TexelTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::EditRole && role != Qt::ToolTipRole))
        return {};
    const bool isKnown = m_patch && holdsTexel(m_patch->region, texelAt(index));
    if (!isKnown || m_isStale)
        const_cast<TexelTableModel*>(this)->fetchAround(index);
    return isKnown ? toQt(m_patch->textAt(texelAt(index).place)) : QVariant();
}

QVariant TexelTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (!m_region || role != Qt::DisplayRole)
        return {};
    return orientation == Qt::Horizontal ? tr("x %1").arg(m_region->x + section)
                                         : tr("y %1").arg(m_region->y + section);
}

Qt::ItemFlags TexelTableModel::flags(const QModelIndex& index) const
{
    return index.isValid() ? QAbstractTableModel::flags(index) | Qt::ItemIsEditable : Qt::NoItemFlags;
}

bool TexelTableModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::EditRole || !index.isValid() || value == data(index, role) || value.toString().isEmpty())
        return false;
    m_session.current()->send(
        ApplyEdit{.edit = SetTexelEdit::at(texelAt(index).region(), value.toString().toStdString()), .isQuiet = true});
    return true;
}

} // namespace tb::ui
