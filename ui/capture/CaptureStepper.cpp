#include "ui/capture/CaptureStepper.h"

#include "sampler/SamplerRules.h"
#include "texel/view/Tone.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

void CaptureStepper::setCapture(Capture capture)
{
    m_capture = std::move(capture);
    m_resource = 0;
    m_hasMarkedNans = false;
    const std::vector<CaptureEvent>& events = m_capture.events;
    size_t start = 0;
    for (size_t index = 0; index < events.size(); ++index)
        start = events[index].snapshots.empty() ? start : index;
    goTo(start);
}

void CaptureStepper::goTo(size_t event, std::optional<size_t> resource)
{
    m_event = std::min(event, std::max<size_t>(m_capture.events.size(), 1) - 1);
    if (!resource && !m_capture.events.empty()) {
        const CaptureEvent& at = m_capture.events[m_event];
        const bool keepsResource =
            at.snapshots.empty() || std::ranges::count(at.snapshots, m_resource, &CapturedSnapshot::resource) > 0;
        resource = at.resource.value_or(keepsResource ? m_resource : at.snapshots.front().resource);
    }
    m_resource = resource.value_or(0);
    Q_EMIT moved();
    reconcile();
}

void CaptureStepper::goToFirstNan()
{
    if (const auto nan = m_capture.firstNan()) {
        m_seeksNan = true;
        goTo(nan->first, nan->second);
    }
}

void CaptureStepper::setShowsChanges(bool shows)
{
    m_showsChanges = shows;
    reconcile();
}

QString CaptureStepper::whyNotShown() const
{
    if (m_capture.resources.empty())
        return {};
    const QString name = toQt(m_capture.resources[m_resource].name);
    const CapturedSnapshot* snapshot = m_capture.snapshotAmong(m_event + 1, m_resource);
    if (snapshot == nullptr)
        return tr("%1 has no snapshot up to this event.").arg(name);
    return snapshot->file.empty() ? tr("The snapshot of %1 was skipped, because %2.").arg(name, toQt(snapshot->skipped))
                                  : QString();
}

bool CaptureStepper::bringUpToDate(Slot& slot, const CapturedSnapshot* snapshot, const QString& name)
{
    if (slot.array && (slot.array->isModified() || !slot.array->history().steps.empty() || !slot.array->isIdle()))
        slot = {};
    if (snapshot == nullptr || snapshot->file.empty()) {
        if (OpenArray* array = std::exchange(slot, {}).array)
            m_session.close(*array);
        return false;
    }
    const ArraySource source = ImportRequest{{snapshot->file}};
    const bool isSameFile = std::exchange(slot.file, snapshot->file) == snapshot->file;
    const bool isSameName = std::exchange(slot.name, name) == name;
    if (isSameFile && slot.array)
        m_session.engine().setSource(slot.array->id(), name.toStdString(), source);
    // A file that did not open is tried again only at another step.
    if (isSameFile && (slot.array || isSameName))
        return false;

    m_isLoading = true;
    const auto adopt = [stepper = QPointer(this), &slot](OpenArray* array) {
        if (!stepper)
            return;
        slot.array = array;
        stepper->m_isLoading = false;
        stepper->m_appliedSampler.reset();
        stepper->reconcile();
    };
    if (!slot.array) {
        m_session.open(name, source, {.opened = adopt, .isUsersFile = false});
        return true;
    }
    m_session.engine().setSource(slot.array->id(), name.toStdString(), source);
    auto* waiting = new QObject(slot.array);
    connect(waiting, &QObject::destroyed, this, [adopt, &slot] { adopt(slot.array); }, Qt::QueuedConnection);
    connect(slot.array, &OpenArray::contentsChanged, waiting, &QObject::deleteLater);
    slot.array->send(Reload());
    return true;
}

void CaptureStepper::reconcile()
{
    if (m_isLoading || m_capture.resources.empty() || m_session.device() == nullptr)
        return;
    const QString name = toQt(m_capture.resources[m_resource].name);
    const CapturedSnapshot* now = m_capture.snapshotAmong(m_event + 1, m_resource);
    const CapturedSnapshot* before = m_showsChanges ? m_capture.snapshotAmong(m_event, m_resource) : nullptr;
    if (bringUpToDate(m_before, before, tr("Before event %2: %1").arg(name).arg(m_event + 1)) ||
        bringUpToDate(m_now, now, tr("After event %2: %1").arg(name).arg(m_event + 1)))
        return;
    const bool seeksNan = std::exchange(m_seeksNan, false);
    if (!m_now.array) {
        if (m_session.current() != nullptr && !whyNotShown().isEmpty())
            m_session.tell({Severity::Note, tr("%1 The canvas shows another array.").arg(whyNotShown())});
        return;
    }

    m_session.setCurrent(m_now.array);
    Pane& pane = *m_session.pane();
    if (const Sampler* sampler = m_capture.samplerAt(m_event, m_resource);
        sampler != nullptr && std::exchange(m_appliedSampler, *sampler) != *sampler)
        pane.setView(withSampling(pane.descriptor(), pane.view(),
                                  fittedTo(pane.descriptor(), Sampling{*sampler, pane.view().sampling.method})));
    if (Comparer& comparer = m_session.comparer(); m_before.array && comparer.second() != m_before.array) {
        comparer.start(*m_now.array, *m_before.array);
        comparer.setMode(Comparer::Mode::HeatMap);
    }
    if (const bool isFirstNan = now->nans > 0 && !std::exchange(m_hasMarkedNans, true); isFirstNan || seeksNan)
        pane.changeView([](ViewSettings& view) { view.marks |= texel::mark::kNan; });
    if (seeksNan)
        Q_EMIT reachedNan();
}

} // namespace tb::ui
