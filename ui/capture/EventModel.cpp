#include "ui/capture/EventModel.h"

#include "capture/KernelSignature.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"

#include <QFont>

namespace tb::ui {
namespace {

enum EventColumn : std::uint8_t { NumberColumn, TitleColumn, ChangesColumn, DetailsColumn, EventColumns };

QString indented(const QString& text, size_t depth)
{
    return QString(static_cast<qsizetype>(4 * depth), ' ') + text;
}

QVariant colorOfEvent(const CaptureEvent& event, int column)
{
    const bool isFailure = event.kind == CaptureEvent::Failure;
    if (column == TitleColumn && (isFailure || !event.problems.empty() || event.kind == CaptureEvent::Unrecorded))
        return severityColor(isFailure ? Severity::Error : Severity::Warning);
    const bool bringsNans =
        std::ranges::any_of(event.snapshots, [](const CapturedSnapshot& s) { return s.nans > s.nansBefore; });
    return column == ChangesColumn && bringsNans ? severityColor(Severity::Error) : QVariant();
}

} // namespace

void EventModel::setCapture(const Capture* capture, EventFilter filter)
{
    beginResetModel();
    m_capture = capture;
    m_filter = capture->isShown ? EventFilter() : std::move(filter);
    m_rows.clear();
    for (const OutlineRow& row : outlineOf(*capture, m_filter))
        m_rows.push_back({capture->events[row.event].number, row.range, row.depth});
    endResetModel();
}

void EventModel::follow()
{
    if (!m_capture->isShown)
        return;
    for (int last = rowCount() - 1; last >= 0; --last) {
        int first = last + 1;
        while (first > 0 && !eventAt(first - 1))
            --first;
        if (first > last)
            continue;
        beginRemoveRows({}, first, last);
        m_rows.erase(m_rows.begin() + first, m_rows.begin() + last + 1);
        endRemoveRows();
        last = first;
    }
    const std::vector<CaptureEvent>& events = m_capture->events;
    if (events.size() == m_rows.size())
        return;
    beginInsertRows({}, rowCount(), static_cast<int>(events.size()) - 1);
    for (size_t index = m_rows.size(); index < events.size(); ++index)
        m_rows.push_back({events[index].number});
    endInsertRows();
}

std::optional<size_t> EventModel::eventAt(int row) const
{
    if (row < 0 || row >= rowCount() || m_capture->events.empty() || m_rows[row].range)
        return std::nullopt;
    const size_t index = m_capture->indexOf(m_rows[row].number);
    return m_capture->events[index].number == m_rows[row].number ? std::optional(index) : std::nullopt;
}

std::optional<size_t> EventModel::rangeAt(int row) const
{
    return row >= 0 && row < rowCount() ? m_rows[row].range : std::nullopt;
}

QModelIndex EventModel::indexOfEvent(size_t event) const
{
    if (event >= m_capture->events.size())
        return {};
    const auto after = std::ranges::upper_bound(m_rows, m_capture->events[event].number, {}, &Row::number);
    const int row = static_cast<int>(after - m_rows.begin()) - 1;
    return eventAt(row) == event ? index(row, 0) : QModelIndex();
}

std::optional<size_t> EventModel::eventBeside(size_t event, int direction) const
{
    const size_t number = m_capture->events[event].number + (direction > 0 ? 1 : 0);
    int row = static_cast<int>(std::ranges::lower_bound(m_rows, number, {}, &Row::number) - m_rows.begin());
    for (row -= direction > 0 ? 0 : 1; rangeAt(row);)
        row += direction;
    return eventAt(row);
}

int EventModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int EventModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : EventColumns;
}

QVariant EventModel::headingData(const Row& row, int column, int role) const
{
    if (column == TitleColumn && role == Qt::FontRole) {
        QFont bold;
        bold.setBold(true);
        return bold;
    }
    const QString name = toQt(m_capture->ranges[*row.range].name);
    if (column == TitleColumn && role == Qt::DisplayRole)
        return indented((m_filter.collapsed.contains(*row.range) ? "▸ " : "▾ ") + name, row.depth);
    return column == TitleColumn && role == Qt::ToolTipRole ? asPlainTooltip(name) : QVariant();
}

QVariant EventModel::data(const QModelIndex& index, int role) const
{
    if (rangeAt(index.row()))
        return headingData(m_rows[index.row()], index.column(), role);
    const std::optional<size_t> at = eventAt(index.row());
    if (!at)
        return {};
    const CaptureEvent& event = m_capture->events[*at];
    if (role == Qt::ForegroundRole)
        return colorOfEvent(event, index.column());
    if (role == Qt::ToolTipRole && index.column() != NumberColumn)
        return asPlainTooltip(index.column() == TitleColumn ? toQt(event.title)
                                                            : data(index, Qt::DisplayRole).toString());
    if (role != Qt::DisplayRole)
        return {};
    const bool isLaunch = event.kind == CaptureEvent::Launch && !event.arguments.empty();
    switch (index.column()) {
    case NumberColumn: return QString::number(event.number);
    case TitleColumn:
        return indented(toQt(isLaunch ? shortKernelName(event.title) : event.title), m_rows[index.row()].depth);
    case ChangesColumn: return toQt(m_capture->changesText(event));
    default: return toQt(isLaunch ? argumentsText(event.arguments) : event.details);
    }
}

QVariant EventModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    const bool isShown = m_capture != nullptr && m_capture->isShown;
    return (isShown ? QStringList{tr("#"), tr("Name"), tr("Values"), tr("Version")}
                    : QStringList{tr("#"), tr("Event"), tr("Changes"), tr("Arguments")})
        .value(section);
}

} // namespace tb::ui
