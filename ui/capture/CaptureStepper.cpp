#include "ui/capture/CaptureStepper.h"

#include "import/Import.h"
#include "sampler/SamplerRules.h"
#include "ui/widgets/QtText.h"

#include "import/Recipe.h"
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
    if (slot.array &&
        (slot.array->isModified() || !slot.array->edits().state().steps.empty() || !slot.array->edits().isIdle()))
        slot = {};
    if (snapshot == nullptr || snapshot->file.empty()) {
        if (OpenArray* array = std::exchange(slot, {}).array)
            m_session.close(*array);
        return false;
    }
    const Recipe recipe = importRecipe({{snapshot->file}});
    const bool isSameFile = std::exchange(slot.file, snapshot->file) == snapshot->file;
    const bool isSameName = std::exchange(slot.name, name) == name;
    if (isSameFile && slot.array)
        slot.array->setSource(name, recipe, slot.array->edits().state().version);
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
        m_session.openOn(*m_session.devices().current(), name, recipe, {}, {}, adopt);
        return true;
    }
    slot.array->setSource(name, recipe, slot.array->edits().state().version);
    auto* waiting = new QObject(slot.array);
    connect(waiting, &QObject::destroyed, this, [adopt, &slot] { adopt(slot.array); }, Qt::QueuedConnection);
    connect(&slot.array->edits(), &EditQueue::ended, waiting, &QObject::deleteLater);
    m_session.reload(*slot.array);
    return true;
}

void CaptureStepper::reconcile()
{
    if (m_isLoading || m_capture.resources.empty() || m_session.devices().current() == nullptr)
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

    OpenArray& array = *m_now.array;
    m_session.setCurrent(&array);
    if (const Sampler* sampler = m_capture.samplerAt(m_event, m_resource);
        sampler != nullptr && std::exchange(m_appliedSampler, *sampler) != *sampler)
        array.setView(withSampling(array.descriptor(), array.view(),
                                   fittedTo(array.descriptor(), Sampling{*sampler, array.view().sampling.method})));
    if (Comparer& comparer = m_session.comparer(); m_before.array && comparer.second() != m_before.array) {
        comparer.start(array, *m_before.array);
        comparer.setMode(Comparer::Mode::HeatMap);
    }
    if (const bool isFirstNan = now->nans > 0 && !std::exchange(m_hasMarkedNans, true); isFirstNan || seeksNan)
        array.changeView([](ViewSettings& view) { view.marks |= texel::mark::kNan; });
    if (seeksNan)
        Q_EMIT reachedNan();
}

} // namespace tb::ui
