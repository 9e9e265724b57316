#include "ui/capture/CaptureStepper.h"

#include "sampler/SamplerRules.h"
#include "texel/view/Tone.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// Further names open when they are chosen, since each takes memory on the device.
constexpr size_t kMostOpenedUnasked = 32;

bool canOpen(const CapturedSnapshot* snapshot)
{
    return snapshot != nullptr && snapshot->hasContents() && !(snapshot->shown && snapshot->shown->isEmpty);
}

} // namespace

CaptureStepper::CaptureStepper(Session& session, LiveRun* live)
    : m_session(session), m_live(live), m_before(session), m_pace(session.engine())
{
    connect(&m_before, &SnapshotArray::loaded, this, &CaptureStepper::reconcile);
    connect(&session, &Session::devicesChanged, this, &CaptureStepper::reconcile);
    connect(&session, &Session::currentChanged, this, &CaptureStepper::followCurrentArray, Qt::QueuedConnection);
    if (live == nullptr)
        return;
    connect(live, &LiveRun::changed, this, &CaptureStepper::followLiveRun);
    connect(&m_pace, &UpdatePace::due, this, &CaptureStepper::beginRound);
    m_othersTimer.setSingleShot(true);
    m_othersTimer.setTimerType(Qt::PreciseTimer);
    connect(&m_othersTimer, &QTimer::timeout, this, &CaptureStepper::followLiveRun);
    connect(
        live, &LiveRun::pausedAtNan, this,
        [this] { goToNanAt(eventIndex(), *capture().events[eventIndex()].resource); }, Qt::QueuedConnection);
    connect(live, &LiveRun::breakpointEnded, this, [this](const ShownPtr& breakpoint, bool isEdited) {
        if (isEdited)
            arrayFor(breakpoint->resource).noteEditsDelivered();
    });
}

void CaptureStepper::setCapture(Capture capture)
{
    // The names of one capture say nothing about those of the next.
    if (m_capture.isShown || capture.isShown)
        m_arrays.clear();
    m_capture = std::move(capture);
    m_resource = 0;
    const std::vector<CaptureEvent>& events = m_capture.events;
    size_t start = 0;
    for (size_t index = 0; index < events.size(); ++index)
        start = events[index].snapshots.empty() ? start : index;
    goTo(start, m_capture.isShown && !events.empty() ? events.front().resource : std::nullopt);
}

size_t CaptureStepper::eventIndex() const
{
    return capture().indexOf(m_live != nullptr ? m_live->pausedAt().value_or(SIZE_MAX) : m_place);
}

size_t CaptureStepper::indexOnShow() const
{
    const auto array = m_arrays.find(m_resource);
    const std::vector<CaptureEvent>& events = capture().events;
    const auto found = std::ranges::find_if(events, [&](const CaptureEvent& event) {
        return array != m_arrays.end() && !event.snapshots.empty() && array->second.isAt(event.snapshots.front());
    });
    return found != events.end() ? found - events.begin() : eventIndex();
}

OpenArray* CaptureStepper::arrayAt(const ShownPtr& breakpoint) const
{
    const auto found = m_arrays.find(breakpoint->resource);
    const bool isThere = found != m_arrays.end() && !found->second.isLoading() && found->second.shown() == breakpoint;
    return isThere ? found->second.array() : nullptr;
}

SnapshotArray& CaptureStepper::arrayFor(size_t resource)
{
    const auto [found, isNew] = m_arrays.try_emplace(capture().isShown ? resource : 0, m_session);
    if (isNew) {
        connect(&found->second, &SnapshotArray::loaded, this, [this] {
            m_appliedSampler.reset();
            reconcile();
        });
    }
    return found->second;
}

ShownPtr CaptureStepper::breakpointOf(size_t resource) const
{
    if (m_live == nullptr)
        return nullptr;
    const auto found = std::ranges::find(m_live->breakpoints(), resource, &Shown::resource);
    return found != m_live->breakpoints().end() ? *found : nullptr;
}

void CaptureStepper::goTo(size_t event, std::optional<size_t> resource)
{
    const std::vector<CaptureEvent>& events = capture().events;
    if (!events.empty()) {
        const CaptureEvent& at = events[std::min(event, events.size() - 1)];
        const bool keepsResource =
            at.snapshots.empty() || std::ranges::count(at.snapshots, m_resource, &CapturedSnapshot::resource) > 0;
        resource = resource.value_or(at.resource.value_or(keepsResource ? m_resource : at.snapshots.front().resource));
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
        return m_live == nullptr ? m_capture.firstNan() : std::nullopt;
    const size_t index = capture().indexOf(*m_live->firstNan());
    return std::pair(index, *capture().events[index].resource);
}

void CaptureStepper::goToFirstNan()
{
    if (const auto nan = firstNan())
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
    turnTo(m_resource);
}

QString CaptureStepper::whyNotShown() const
{
    if (capture().resources.empty() || capture().events.empty())
        return {};
    const QString name = toQt(capture().resources[m_resource].name);
    const CapturedSnapshot* snapshot = capture().snapshotAt(eventIndex(), m_resource);
    if (snapshot == nullptr)
        return tr("%1 has no snapshot up to this event.").arg(name);
    if (!snapshot->hasContents())
        return tr("The snapshot of %1 was skipped, because %2.").arg(name, toQt(snapshot->skipped));
    return canOpen(snapshot) ? QString() : tr("%1 is empty: %2.").arg(name, toQt(snapshot->shown->summary));
}

void CaptureStepper::followLiveRun()
{
    const ShownPtr breakpoint = m_live->breakpoints().empty() ? nullptr : m_live->breakpoints().front();
    if (std::exchange(m_breakpoint, breakpoint) != breakpoint && breakpoint)
        return turnTo(breakpoint->resource);
    // A name that is new to the window, and the first that its run shows, is what the user is waiting for.
    if (const std::optional<size_t> first = m_live->firstOfRun();
        first && !m_arrays.contains(*first) && std::exchange(m_firstOfRun, first) != first)
        return turnTo(*first);
    if (!m_live->pausedAt())
        m_pace.ask();
}

void CaptureStepper::followCurrentArray()
{
    const auto isCurrent = [this](const auto& each) { return each.second.array() == m_session.current(); };
    const auto found = std::ranges::find_if(m_arrays, isCurrent);
    if (!capture().isShown || m_choosesArray || m_session.current() == nullptr || found == m_arrays.end() ||
        found->first == m_resource)
        return;
    m_resource = found->first;
    Q_EMIT moved();
    beginRound();
}

size_t CaptureStepper::indexToShow()
{
    const Capture& all = capture();
    const size_t last = eventIndex();
    const OpenArray* second = m_session.comparer().second();
    const auto compared = std::ranges::find(m_arrays, second, [](const auto& each) { return each.second.array(); });
    if (m_live == nullptr || m_live->pausedAt() || second == nullptr || compared == m_arrays.end() ||
        std::exchange(m_lastSeen, all.events[last].number) == all.events[last].number)
        return last;
    // The program may be between two compared names of one step. Unless it stays there, the step before is shown.
    const CapturedSnapshot* own = all.snapshotAt(last, m_resource);
    const CapturedSnapshot* other = all.snapshotAt(last, compared->first);
    if (own == nullptr || other == nullptr || own->shown->figures.step == other->shown->figures.step)
        return last;
    const size_t behind = own->shown->figures.step < other->shown->figures.step ? m_resource : compared->first;
    size_t index = last;
    while (all.events[index].resource != behind)
        --index;
    const CapturedSnapshot* partner = all.snapshotAt(index, behind == m_resource ? compared->first : m_resource);
    return partner != nullptr && partner->shown->figures.step == all.events[index].step() ? index : last;
}

void CaptureStepper::beginRound()
{
    const Capture& all = capture();
    const size_t event = indexToShow();
    // A running program would never let a round end that went by its latest step.
    m_steps.clear();
    const auto add = [&](Role role, size_t resource, const CapturedSnapshot* snapshot) {
        m_steps.push_back({role, resource, canOpen(snapshot) ? std::optional(*snapshot) : std::nullopt});
    };
    const auto addNow = [&](Role role, size_t resource) {
        const ShownPtr breakpoint = breakpointOf(resource);
        const CapturedSnapshot waiting{.nans = breakpoint ? breakpoint->figures.nans : 0, .shown = breakpoint};
        add(role, resource, breakpoint ? &waiting : all.snapshotAt(event, resource));
    };
    if (m_resource < all.resources.size()) {
        add(Role::Before, m_resource, m_showsChanges ? all.snapshotBefore(event, m_resource) : nullptr);
        addNow(Role::Chosen, m_resource);
    }

    // The others are only thumbnails, unless one is compared, so a running program updates them less often.
    constexpr int kMillisecondsBetweenOthers = 500;
    const bool isFollowing = m_live != nullptr && !m_live->pausedAt();
    const bool areDue =
        !isFollowing || !m_sinceOthers.isValid() || m_sinceOthers.hasExpired(kMillisecondsBetweenOthers);
    for (size_t resource = 0; all.isShown && resource < all.resources.size(); ++resource) {
        const auto known = m_arrays.find(resource);
        const bool isNew = known == m_arrays.end();
        if (resource == m_resource || (isNew ? resource >= kMostOpenedUnasked : known->second.wasClosed()))
            continue;
        const Comparer& comparer = m_session.comparer();
        const CapturedSnapshot* snapshot = all.snapshotAt(event, resource);
        if (!isNew && !breakpointOf(resource) && (!canOpen(snapshot) || known->second.isAt(*snapshot)))
            continue;
        if (isNew || areDue || (comparer.first() != nullptr && known->second.array() == comparer.second()))
            addNow(Role::Other, resource);
        else if (!m_othersTimer.isActive())
            m_othersTimer.start(kMillisecondsBetweenOthers + 1);
    }
    if (areDue) {
        m_sinceOthers.start();
        m_othersTimer.stop();
    }
    if (event != eventIndex())
        m_othersTimer.start(kMillisecondsBetweenOthers);
    reconcile();
}

bool CaptureStepper::take(const Step& step)
{
    const bool isShown = capture().isShown;
    SnapshotArray& array = step.role == Role::Before ? m_before : arrayFor(step.resource);
    if (!step.snapshot) {
        // An array of a name keeps its view for the steps at which it has something to show.
        if (step.role == Role::Before || !isShown)
            array.close();
        return false;
    }
    const bool isAsked = m_choosesArray && step.role != Role::Other;
    const bool isHeld = breakpointOf(step.resource) && array.array() != nullptr;
    if (array.isAt(*step.snapshot) && isShown && (isHeld || !isAsked))
        return false;
    const bool beginsRun = step.snapshot->shown && array.shown() && step.snapshot->shown->run != array.shown()->run;
    if (array.wasClosed() && !isAsked && !beginsRun)
        return false;
    const QString name = toQt(capture().resources[step.resource].name);
    if (isShown)
        return array.show(*step.snapshot, step.role == Role::Before ? tr("%1 before").arg(name) : name);
    const QString pattern = step.role == Role::Before ? tr("Before event %1: ") : tr("After event %1: ");
    return array.show(*step.snapshot, pattern.arg(m_place) + name);
}

bool CaptureStepper::isLoading() const
{
    return m_before.isLoading() ||
           std::ranges::any_of(m_arrays, [](const auto& each) { return each.second.isLoading(); });
}

bool CaptureStepper::isBehind() const
{
    return isLoading() || !m_steps.empty() || m_pace.isAsked() || m_othersTimer.isActive();
}

void CaptureStepper::reconcile()
{
    if (isLoading() || m_session.device() == nullptr)
        return;
    while (!m_steps.empty()) {
        const Step step = m_steps.front();
        if (step.role == Role::Arrange) {
            m_steps.pop_front();
            if (std::exchange(m_isLoadingChosen, false))
                m_pace.noteShown();
            arrange();
            continue;
        }
        if (step.role == Role::Chosen)
            m_steps.front().role = Role::Arrange;
        else
            m_steps.pop_front();
        m_isLoadingChosen = step.role == Role::Chosen;
        if (take(step))
            return;
        m_isLoadingChosen = false;
    }
    markOtherSteps();
    m_pace.noteLoaded();
}

void CaptureStepper::markOtherSteps()
{
    const bool isFollowing = m_live != nullptr && !m_live->pausedAt();
    const std::optional<std::int64_t> step =
        isFollowing || capture().events.empty() ? std::nullopt : capture().events[eventIndex()].step();
    for (auto& [resource, array] : m_arrays)
        array.markUnlessAt(step);
}

void CaptureStepper::arrange()
{
    const bool seeksNan = std::exchange(m_seeksNan, false);
    const bool isAsked = std::exchange(m_choosesArray, false);
    OpenArray* array = arrayFor(m_resource).array();
    if (isAsked && m_session.current() != nullptr && !whyNotShown().isEmpty())
        m_session.tell({Severity::Note, (array != nullptr ? tr("%1 The canvas shows another step.")
                                                          : tr("%1 The canvas shows another array."))
                                            .arg(whyNotShown())});
    if (array == nullptr)
        return;
    if (isAsked)
        m_session.setCurrent(array);
    Pane& pane = *m_session.arrays().paneOf(array);
    if (const Sampler* sampler = capture().isShown ? nullptr : capture().samplerAt(eventIndex(), m_resource);
        sampler != nullptr && std::exchange(m_appliedSampler, *sampler) != *sampler)
        pane.setView(withSampling(pane.descriptor(), pane.view(),
                                  fittedTo(pane.descriptor(), Sampling{*sampler, pane.view().sampling.method})));
    if (Comparer& comparer = m_session.comparer();
        m_before.array() != nullptr && (comparer.first() != array || comparer.second() != m_before.array()) &&
        (isAsked || comparer.second() == m_before.array() || !std::exchange(m_hasCompared, true))) {
        m_hasCompared = true;
        comparer.start(*array, *m_before.array());
        comparer.setMode(Comparer::Mode::HeatMap);
    }
    if (seeksNan) {
        pane.changeView([](ViewSettings& view) { view.marks |= texel::mark::kNan; });
        Q_EMIT reachedNan();
    }
    Q_EMIT arrived();
}

} // namespace tb::ui
