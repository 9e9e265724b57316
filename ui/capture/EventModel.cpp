#include "ui/capture/EventModel.h"

#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"

namespace tb::ui {
namespace {

enum EventColumn : std::uint8_t { NumberColumn, TitleColumn, ChangesColumn, DetailsColumn, EventColumns };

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

void EventModel::setCapture(const Capture* capture)
{
    beginResetModel();
    m_capture = capture;
    m_numbers.clear();
    endResetModel();
    follow();
}

void EventModel::follow()
{
    for (int last = rowCount() - 1; last >= 0; --last) {
        int first = last + 1;
        while (first > 0 && !eventAt(first - 1))
            --first;
        if (first > last)
            continue;
        beginRemoveRows({}, first, last);
        m_numbers.erase(m_numbers.begin() + first, m_numbers.begin() + last + 1);
        endRemoveRows();
        last = first;
    }
    const std::vector<CaptureEvent>& events = m_capture->events;
    if (events.size() == m_numbers.size())
        return;
    beginInsertRows({}, rowCount(), static_cast<int>(events.size()) - 1);
    for (size_t index = m_numbers.size(); index < events.size(); ++index)
        m_numbers.push_back(events[index].number);
    endInsertRows();
}

std::optional<size_t> EventModel::eventAt(int row) const
{
    if (row < 0 || row >= rowCount() || m_capture->events.empty())
        return std::nullopt;
    const size_t index = m_capture->indexOf(m_numbers[row]);
    return m_capture->events[index].number == m_numbers[row] ? std::optional(index) : std::nullopt;
}

QModelIndex EventModel::indexOfEvent(size_t event) const
{
    if (event >= m_capture->events.size())
        return {};
    return index(
        static_cast<int>(std::ranges::lower_bound(m_numbers, m_capture->events[event].number) - m_numbers.begin()), 0);
}

int EventModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_numbers.size());
}

int EventModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : EventColumns;
}

QVariant EventModel::data(const QModelIndex& index, int role) const
{
    const std::optional<size_t> at = eventAt(index.row());
    if (!at)
        return {};
    const CaptureEvent& event = m_capture->events[*at];
    if (role == Qt::ForegroundRole)
        return colorOfEvent(event, index.column());
    if (role == Qt::ToolTipRole && index.column() != NumberColumn)
        return asPlainTooltip(data(index, Qt::DisplayRole).toString());
    if (role != Qt::DisplayRole)
        return {};
    switch (index.column()) {
    case NumberColumn: return QString::number(event.number);
    case TitleColumn: return toQt(event.title);
    case ChangesColumn: return toQt(m_capture->changesText(event));
    default: return toQt(event.details);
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
