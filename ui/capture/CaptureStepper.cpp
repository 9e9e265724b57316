#include "ui/capture/CaptureStepper.h"

#include "sampler/SamplerRules.h"
#include "texel/view/Tone.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

CaptureStepper::CaptureStepper(Session& session, LiveRun* live)
    : m_session(session), m_live(live), m_arrays(session, capture(), live), m_pace(session.engine())
{
    connect(&m_arrays, &CaptureArrays::changed, this, [this] { m_appliedSampler.reset(); });
    connect(&m_arrays, &CaptureArrays::chosenReady, this, [this](bool hasLoaded) {
        if (hasLoaded)
            m_pace.noteShown();
        arrange();
    });
    connect(&m_arrays, &CaptureArrays::roundEnded, &m_pace, &UpdatePace::noteLoaded);
    connect(&session, &Session::currentChanged, this, &CaptureStepper::followCurrentArray, Qt::QueuedConnection);
    if (live == nullptr)
        return;
    connect(live, &LiveRun::changed, this, &CaptureStepper::followLiveRun);
    connect(&m_pace, &UpdatePace::due, this, &CaptureStepper::beginRound);
    m_othersTimer.setSingleShot(true);
    m_othersTimer.setTimerType(Qt::PreciseTimer);
    connect(&m_othersTimer, &QTimer::timeout, this, &CaptureStepper::followLiveRun);
    const auto goToPause = [this] {
        if (m_live->pausedAt())
            goToNanAt(eventIndex(), *capture().events[eventIndex()].resource);
    };
    connect(
        live, &LiveRun::pausedAtNan, this, [this, goToPause] { m_pace.whenUserIsDone(goToPause); },
        Qt::QueuedConnection);
    connect(live, &LiveRun::breakpointEnded, this, [this](const ShownPtr& breakpoint, bool isEdited) {
        if (isEdited)
            m_arrays.of(breakpoint->resource).noteEditsDelivered();
    });
}

void CaptureStepper::updateCapture(OpenedCapture opened)
{
    m_opened = std::move(opened);
    m_arrays.setCapture(capture());
    // The other run's buffers have their layouts from before.
    m_otherRun.reset();
    goTo(eventIndex(), m_resource < capture().resources.size() ? m_resource : 0);
}

void CaptureStepper::setCapture(OpenedCapture opened)
{
    // The names of one capture say nothing about those of the next.
    if (capture().isShown || opened.capture->isShown)
        m_arrays.forgetAll();
    m_opened = std::move(opened);
    m_arrays.setCapture(capture());
    m_otherRun.reset();
    m_resource = 0;
    const std::vector<CaptureEvent>& events = capture().events;
    if (capture().madeNan)
        return goToFirstNan();
    if (const std::optional<size_t> fault = capture().firstFault())
        return goTo(*fault);
    size_t start = 0;
    for (size_t index = 0; index < events.size(); ++index)
        start = events[index].snapshots.empty() ? start : index;
    goTo(start, capture().isShown && !events.empty() ? events.front().resource : std::nullopt);
}

size_t CaptureStepper::eventIndex() const
{
    return capture().indexOf(m_live != nullptr ? m_live->pausedAt().value_or(SIZE_MAX) : m_place);
}

size_t CaptureStepper::indexOnShow() const
{
    const SnapshotArray* array = m_arrays.find(m_resource);
    const std::vector<CaptureEvent>& events = capture().events;
    const auto found = std::ranges::find_if(events, [&](const CaptureEvent& event) {
        return array != nullptr && !event.snapshots.empty() && array->isAt(event.snapshots.front());
    });
    return found != events.end() ? found - events.begin() : eventIndex();
}

OpenArray* CaptureStepper::arrayAt(const ShownPtr& breakpoint) const
{
    const SnapshotArray* found = m_arrays.find(breakpoint->resource);
    return found != nullptr && !found->isLoading() && found->shown() == breakpoint ? found->array() : nullptr;
}

size_t CaptureStepper::resourceToShowAt(size_t event) const
{
    const CaptureEvent& at = capture().events[event];
    if (at.resource)
        return *at.resource;
    if (!at.snapshots.empty())
        return std::ranges::count(at.snapshots, m_resource, &CapturedSnapshot::resource) > 0
                   ? m_resource
                   : at.snapshots.front().resource;
    // What a kernel was given when it faulted.
    const auto given = std::ranges::find_if(
        at.reached, [&](size_t each) { return at.isFault && capture().snapshotAt(event, each) != nullptr; });
    return given != at.reached.end() ? *given : m_resource;
}

void CaptureStepper::goTo(size_t event, std::optional<size_t> resource)
{
    const std::vector<CaptureEvent>& events = capture().events;
    if (!events.empty()) {
        const CaptureEvent& at = events[std::min(event, events.size() - 1)];
        resource = resource ? resource : resourceToShowAt(&at - events.data());
        m_place = at.number;
        if (m_live != nullptr)
            m_live->pauseAt(at.number);
    }
    turnTo(resource.value_or(0));
}

void CaptureStepper::turnTo(size_t resource)
{
    m_resource = resource;
    m_choosesArray = true;
    Q_EMIT moved();
    beginRound();
}

std::optional<std::pair<size_t, size_t>> CaptureStepper::firstNan() const
{
    if (m_live == nullptr || !m_live->firstNan())
        return m_live == nullptr ? m_opened.firstNan : std::nullopt;
    const size_t index = capture().indexOf(*m_live->firstNan());
    return std::pair(index, *capture().events[index].resource);
}

void CaptureStepper::goToFirstNan()
{
    const auto nan = firstNan();
    if (!nan)
        return;
    // Its inputs' NaNs or leftovers may come before it.
    if (capture().madeNan && capture().resources[nan->second].buffer)
        m_soughtElement = capture().indexOfMadeNan();
    goToNanAt(nan->first, nan->second);
}

void CaptureStepper::goToNanAt(size_t event, size_t resource)
{
    m_seeksNan = true;
    goTo(event, resource);
}

void CaptureStepper::setShowsChanges(bool shows)
{
    m_showsChanges = shows;
    m_hasCompared = false;
    m_otherRun.reset();
    turnTo(m_resource);
}

void CaptureStepper::compareWith(std::shared_ptr<const ComparedRun> run)
{
    m_otherRun = std::move(run);
    m_showsChanges = m_hasCompared = false;
    if (!m_otherRun || !m_otherRun->comparison.first)
        return turnTo(m_resource);
    const RunDifference& first = *m_otherRun->comparison.first;
    if (first.resource && capture().resources[*first.resource].buffer)
        m_soughtElement = first.index;
    goTo(first.event, first.resource);
}

const CapturedSnapshot* CaptureStepper::comparedAt(size_t event, size_t resource) const
{
    if (m_otherRun)
        return m_otherRun->comparison.alignment.counterpart(capture(), *m_otherRun->second, event, resource);
    return m_showsChanges ? capture().snapshotBefore(event, resource) : nullptr;
}

QString CaptureStepper::whyNotShown() const
{
    if (capture().resources.empty() || capture().events.empty())
        return {};
    const QString name = toQt(capture().resources[m_resource].name);
    const CapturedSnapshot* snapshot = capture().snapshotAt(eventIndex(), m_resource);
    if (snapshot == nullptr && capture().isUntilNan)
        return tr("%1 has no snapshot here: only the launch that makes a NaN has any.").arg(name);
    if (snapshot == nullptr)
        return tr("%1 has no snapshot up to this event.").arg(name);
    if (!snapshot->hasContents())
        return tr("The snapshot of %1 was skipped, because %2.").arg(name, toQt(snapshot->skipped));
    return CaptureArrays::canOpen(snapshot) ? QString()
                                            : tr("%1 is empty: %2.").arg(name, toQt(snapshot->shown->summary));
}

void CaptureStepper::followLiveRun()
{
    const auto turnSoonTo = [this](size_t resource) { m_pace.whenUserIsDone([this, resource] { turnTo(resource); }); };
    const ShownPtr breakpoint = m_live->breakpoints().empty() ? nullptr : m_live->breakpoints().front();
    if (std::exchange(m_breakpoint, breakpoint) != breakpoint && breakpoint)
        return turnSoonTo(breakpoint->resource);
    // A name that is new to the window, and the first that its run shows, is what the user is waiting for.
    if (const std::optional<size_t> first = m_live->firstOfRun();
        first && m_arrays.find(*first) == nullptr && std::exchange(m_firstOfRun, first) != first)
        return turnSoonTo(*first);
    if (!m_live->pausedAt())
        m_pace.ask();
}

void CaptureStepper::followCurrentArray()
{
    const std::optional<size_t> current = m_arrays.resourceOf(m_session.current());
    if (m_choosesArray || !current || current == m_resource)
        return;
    m_resource = *current;
    Q_EMIT moved();
    beginRound();
}

size_t CaptureStepper::indexToShow()
{
    const Capture& all = capture();
    const size_t last = eventIndex();
    const Comparer* comparer = m_session.comparisons().of(m_arrays.of(m_resource).array());
    const std::optional<size_t> compared = m_arrays.resourceOf(comparer != nullptr ? comparer->second() : nullptr);
    if (m_live == nullptr || m_live->pausedAt() || !compared ||
        std::exchange(m_lastSeen, all.events[last].number) == all.events[last].number)
        return last;
    // The program may be between two compared names of one step. Unless it stays there, the step before is shown.
    const CapturedSnapshot* own = all.snapshotAt(last, m_resource);
    const CapturedSnapshot* other = all.snapshotAt(last, *compared);
    if (own == nullptr || other == nullptr || own->shown->figures.step == other->shown->figures.step)
        return last;
    const size_t behind = own->shown->figures.step < other->shown->figures.step ? m_resource : *compared;
    size_t index = last;
    while (all.events[index].resource != behind)
        --index;
    const CapturedSnapshot* partner = all.snapshotAt(index, behind == m_resource ? *compared : m_resource);
    return partner != nullptr && partner->shown->figures.step == all.events[index].step() ? index : last;
}

void CaptureStepper::beginRound()
{
    // The others are only thumbnails, unless one is compared, so a running program updates them less often.
    constexpr int kMillisecondsBetweenOthers = 500;
    const bool isFollowing = m_live != nullptr && !m_live->pausedAt();
    const bool areDue =
        !isFollowing || !m_sinceOthers.isValid() || m_sinceOthers.hasExpired(kMillisecondsBetweenOthers);
    const size_t event = indexToShow();
    const bool isComplete =
        m_arrays.plan({.event = event,
                       .chosen = m_resource,
                       .isAsked = m_choosesArray,
                       .before = comparedAt(event, m_resource),
                       .otherRun = m_otherRun ? fromPath(m_otherRun->second->folder.filename()) : QString(),
                       .updatesAll = areDue});
    if (areDue) {
        m_sinceOthers.start();
        m_othersTimer.stop();
    }
    if (event != eventIndex() || (!isComplete && !m_othersTimer.isActive()))
        m_othersTimer.start(kMillisecondsBetweenOthers + 1);
    m_arrays.load();
}

bool CaptureStepper::isBehind() const
{
    return m_arrays.isLoading() || m_pace.isAsked() || m_othersTimer.isActive();
}

void CaptureStepper::markUnwritten(Pane& pane)
{
    // An overlay of the user's own stays.
    if (OpenArray* mask = m_arrays.unwritten();
        mask != nullptr && !pane.overlay() && checkOverlay(pane.descriptor(), mask->descriptor()))
        pane.setOverlay(PaneOverlay{mask, {OverlayStyle::Fill, 0.7}});
}

void CaptureStepper::arrange()
{
    const bool seeksNan = std::exchange(m_seeksNan, false);
    const std::optional<Index> element = std::exchange(m_soughtElement, std::nullopt);
    const bool isAsked = std::exchange(m_choosesArray, false);
    OpenArray* array = m_arrays.of(m_resource).array();
    OpenArray* before = m_arrays.before();
    if (isAsked && m_session.current() != nullptr && !whyNotShown().isEmpty())
        m_session.tell({Severity::Note, (array != nullptr ? tr("%1 The canvas shows another step.")
                                                          : tr("%1 The canvas shows another array."))
                                            .arg(whyNotShown())});
    if (array == nullptr || (!capture().isShown && !whyNotShown().isEmpty()))
        return;
    if (isAsked)
        m_session.setCurrent(array);
    Pane& pane = *m_session.arrays().paneOf(array);
    if (const Sampler* sampler =
            !capture().resources[m_resource].descriptor ? nullptr : capture().samplerAt(eventIndex(), m_resource);
        sampler != nullptr && std::exchange(m_appliedSampler, *sampler) != *sampler)
        pane.setView(withSampling(pane.descriptor(), pane.view(),
                                  fittedTo(pane.descriptor(), Sampling{*sampler, pane.view().sampling.method})));
    Comparisons& comparisons = m_session.comparisons();
    if (const Comparer* comparer = comparisons.of(array);
        before != nullptr && (comparer == nullptr || comparer->second() != before) &&
        (isAsked || comparisons.involves(before) || !std::exchange(m_hasCompared, true))) {
        m_hasCompared = true;
        // The array of the step before now belongs to this resource.
        comparisons.forget(*before);
        comparisons.start(*array, *before);
        pane.show(PaneShows::Errors);
    }
    markUnwritten(pane);
    if (seeksNan)
        pane.changeView([](ViewSettings& view) { view.marks |= texel::mark::kNan; });
    if (element && array->slice())
        Q_EMIT reachedElement(*element);
    else if (seeksNan)
        Q_EMIT reachedNan();
    Q_EMIT arrived();
}

} // namespace tb::ui
