#include "ui/capture/HistoryOfPin.h"

#include "capture/KernelSignature.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>

namespace tb::ui {
namespace {

/// Of a texel of an array, without its channel.
Index indexOfTexel(const BufferLayout& layout, texel::Int3 place)
{
    const bool hasFaces = layout.axes.find(role::kFace) != std::string::npos;
    const auto image = static_cast<size_t>(place.z);
    Index index;
    for (const char axis : layout.axes) {
        if (axis != role::kChannel)
            index.push_back(axis == role::kX      ? place.x
                            : axis == role::kY    ? place.y
                            : axis == role::kFace ? image % kFaces
                                                  : image / (hasFaces ? kFaces : 1));
    }
    return index;
}

} // namespace

HistoryOfPin::HistoryOfPin(Session& session, CaptureStepper& stepper) : m_session(session), m_stepper(stepper)
{
    named(this, "captureHistory", tr("Values of the pinned element"));
    setColumnCount(3);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    addCopyAction(this);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(2, QHeaderView::Stretch);
    hide();
    connect(&session, &Session::markersChanged, this, &HistoryOfPin::followPin);
    connect(&session, &Session::shownChanged, this, &HistoryOfPin::followPin);
    connect(&stepper, &CaptureStepper::arrived, this, &HistoryOfPin::followPin);
    connect(&stepper, &CaptureStepper::moved, this, &HistoryOfPin::markPresent);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item != nullptr && !m_isMarking && m_listed->capture == m_stepper.opened().capture)
            m_stepper.goTo(m_events[indexOfTopLevelItem(item)], m_listed->resource);
    });
}

std::optional<FindElementHistory> HistoryOfPin::wanted() const
{
    const Capture& capture = m_stepper.capture();
    const SnapshotArray* shown = capture.isShown ? nullptr : m_stepper.arrays().find(0);
    const Pane* pane = m_session.pane();
    if (shown == nullptr || pane == nullptr || &pane->array() != shown->array() || !pane->pin() || shown->isUsers() ||
        !m_stepper.whyNotShown().isEmpty())
        return std::nullopt;
    const CapturedResource& resource = capture.resources[m_stepper.resource()];
    const texel::Int3 place = pane->pin()->place;
    FindElementHistory request{m_stepper.opened().capture, m_stepper.resource(), {}, pane->pin()->level};
    if (const std::optional<SliceInfo>& slice = pane->array().slice(); slice && resource.buffer) {
        request.index = slice->indexOf(place.x, place.y, place.z);
        if (slice->slicing.axes.ends_with(role::kChannel) && resource.buffer->layout().axes.ends_with(role::kChannel))
            request.index.pop_back();
        return slice->tensor.shape == resource.buffer->layout().shape ? std::optional(request) : std::nullopt;
    }
    const std::optional<BufferLayout> layout = resource.buffer ? resource.buffer->layout() : layoutOfArray(resource);
    request.index = layout ? indexOfTexel(*layout, place) : Index();
    return layout ? std::optional(request) : std::nullopt;
}

void HistoryOfPin::followPin()
{
    // The array is between two snapshots.
    if (m_stepper.isBehind())
        return;
    const std::optional<FindElementHistory> request = wanted();
    const auto parts = [](const FindElementHistory& r) { return std::tie(r.capture, r.resource, r.index, r.level); };
    if (request ? m_listed && parts(*request) == parts(*m_listed) : !m_listed)
        return;
    m_listed = request;
    m_job.cancel();
    list({});
    setVisible(request.has_value());
    if (!request)
        return;
    setHeaderLabels({tr("#"), toQt(indexText(request->index)), tr("Event")});
    m_job.run({}, *request, [this](const Result<ElementHistory>& history) {
        history ? list(*history) : m_session.tell(history.error());
    });
}

void HistoryOfPin::list(const ElementHistory& history)
{
    m_isMarking = true;
    clear();
    m_events.clear();
    QList<QTreeWidgetItem*> items;
    for (const ElementHistory::Entry& entry : history.entries) {
        const CaptureEvent& event = m_listed->capture->events[entry.event];
        m_events.push_back(entry.event);
        items << new QTreeWidgetItem(
            {QString::number(event.number), toQt(entry.text), toQt(shortKernelName(event.title))});
    }
    addTopLevelItems(items);
    resizeColumnToContents(0);
    resizeColumnToContents(1);
    markPresent();
}

void HistoryOfPin::markPresent()
{
    m_isMarking = true;
    const auto after = std::ranges::upper_bound(m_events, m_stepper.eventIndex());
    setCurrentItem(topLevelItem(static_cast<int>(after - m_events.begin()) - 1));
    m_isMarking = false;
}

} // namespace tb::ui
