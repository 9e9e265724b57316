#include "ui/capture/CaptureArrays.h"

#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// Further names open when they are chosen, since each takes memory on the device.
constexpr size_t kMostOpenedUnasked = 32;

} // namespace

CaptureArrays::CaptureArrays(Session& session, const Capture& capture, const LiveRun* live)
    : m_session(session), m_capture(&capture), m_live(live), m_before(session), m_unwritten(session)
{
    connect(&m_before, &SnapshotArray::loaded, this, &CaptureArrays::load);
    connect(&m_unwritten, &SnapshotArray::loaded, this, &CaptureArrays::load);
    connect(&session, &Session::devicesChanged, this, &CaptureArrays::load);
}

void CaptureArrays::setCapture(const Capture& capture)
{
    m_capture = &capture;
    m_loads.clear();
}

bool CaptureArrays::canOpen(const CapturedSnapshot* snapshot)
{
    return snapshot != nullptr && snapshot->hasContents() && !(snapshot->shown && snapshot->shown->isEmpty);
}

const SnapshotArray* CaptureArrays::find(size_t resource) const
{
    const auto found = m_arrays.find(resource);
    return found != m_arrays.end() ? &found->second : nullptr;
}

SnapshotArray& CaptureArrays::of(size_t resource)
{
    const auto [found, isNew] = m_arrays.try_emplace(m_capture->isShown ? resource : 0, m_session);
    if (isNew) {
        connect(&found->second, &SnapshotArray::loaded, this, [this] {
            Q_EMIT changed();
            load();
        });
    }
    return found->second;
}

std::optional<size_t> CaptureArrays::resourceOf(const OpenArray* array) const
{
    const auto found = std::ranges::find(m_arrays, array, [](const auto& each) { return each.second.array(); });
    return m_capture->isShown && array != nullptr && found != m_arrays.end() ? std::optional(found->first)
                                                                             : std::nullopt;
}

ShownPtr CaptureArrays::breakpointOf(size_t resource) const
{
    if (m_live == nullptr)
        return nullptr;
    const auto found = std::ranges::find(m_live->breakpoints(), resource, &Shown::resource);
    return found != m_live->breakpoints().end() ? *found : nullptr;
}

void CaptureArrays::add(Role role, size_t resource, const CapturedSnapshot* snapshot)
{
    m_loads.push_back({role, resource, canOpen(snapshot) ? std::optional(*snapshot) : std::nullopt});
}

void CaptureArrays::addPresent(Role role, size_t resource, size_t event)
{
    const ShownPtr breakpoint = breakpointOf(resource);
    const CapturedSnapshot waiting{.nans = breakpoint ? breakpoint->figures.nans : 0, .shown = breakpoint};
    add(role, resource, breakpoint ? &waiting : m_capture->snapshotAt(event, resource));
    if (!m_loads.back().snapshot)
        m_withoutContents.insert(resource);
}

bool CaptureArrays::plan(const Round& round)
{
    // A running program would never let a round end that went by its latest step.
    m_loads.clear();
    m_withoutContents.clear();
    m_isAsked = round.isAsked;
    m_otherRun = round.otherRun;
    const bool isFollowing = m_live != nullptr && !m_live->pausedAt();
    const CaptureEvent* event = m_capture->events.empty() ? nullptr : &m_capture->events[round.event];
    m_eventNumber = event != nullptr ? event->number : 0;
    m_step = event != nullptr && !isFollowing ? event->step() : std::nullopt;
    if (round.chosen < m_capture->resources.size()) {
        const CapturedSnapshot* own = m_capture->isShown ? nullptr : m_capture->snapshotAt(round.event, round.chosen);
        const CapturedSnapshot mask{.file = own != nullptr ? own->unwrittenFile : Path()};
        add(Role::Before, round.chosen, round.before);
        add(Role::Unwritten, round.chosen, &mask);
        addPresent(Role::Chosen, round.chosen, round.event);
    }

    bool isComplete = true;
    for (size_t resource = 0; m_capture->isShown && resource < m_capture->resources.size(); ++resource) {
        const SnapshotArray* known = find(resource);
        if (resource == round.chosen || (known == nullptr ? resource >= kMostOpenedUnasked : known->wasClosed()))
            continue;
        const CapturedSnapshot* snapshot = m_capture->snapshotAt(round.event, resource);
        const bool isKept = known != nullptr && !breakpointOf(resource);
        if (isKept && canOpen(snapshot) && known->isAt(*snapshot))
            continue;
        if (known == nullptr || round.updatesAll || (isKept && !canOpen(snapshot)) ||
            m_session.panes().shows(known->array()) || m_session.comparisons().involves(known->array()))
            addPresent(Role::Other, resource, round.event);
        else
            isComplete = false;
    }
    return isComplete;
}

bool CaptureArrays::begin(const Load& load)
{
    const bool isShown = m_capture->isShown;
    SnapshotArray& array = load.role == Role::Before      ? m_before
                           : load.role == Role::Unwritten ? m_unwritten
                                                          : of(load.resource);
    if (!load.snapshot) {
        // An array keeps its pane and its view for the steps at which it has something to show.
        if (load.role == Role::Before || load.role == Role::Unwritten || !array.isOf(m_capture->folder))
            array.close();
        return false;
    }
    const bool isAsked = m_isAsked && load.role != Role::Other;
    const bool isHeld = breakpointOf(load.resource) && array.array() != nullptr;
    if (array.isAt(*load.snapshot) && isShown && (isHeld || !isAsked))
        return false;
    const bool beginsRun = load.snapshot->shown && array.shown() && load.snapshot->shown->run != array.shown()->run;
    if (array.wasClosed() && !isAsked && !beginsRun)
        return false;
    const QString name = toQt(m_capture->resources[load.resource].name);
    if (load.role == Role::Unwritten)
        return array.show(*load.snapshot, tr("Never written: %1").arg(name));
    if (load.role == Role::Before && !m_otherRun.isEmpty())
        return array.show(*load.snapshot, tr("In %1: %2").arg(m_otherRun, name));
    if (isShown)
        return array.show(*load.snapshot, load.role == Role::Before ? tr("%1 before").arg(name) : name);
    const QString pattern = load.role == Role::Before ? tr("Before event %1: ") : tr("After event %1: ");
    return array.show(*load.snapshot, pattern.arg(m_eventNumber) + name);
}

bool CaptureArrays::isWaiting() const
{
    return m_before.isLoading() || m_unwritten.isLoading() ||
           std::ranges::any_of(m_arrays, [](const auto& each) { return each.second.isLoading(); });
}

void CaptureArrays::load()
{
    if (isWaiting() || m_session.device() == nullptr)
        return;
    while (!m_loads.empty()) {
        const Load next = m_loads.front();
        if (next.role == Role::Announce) {
            m_loads.pop_front();
            Q_EMIT chosenReady(std::exchange(m_isLoadingChosen, false));
            continue;
        }
        if (next.role == Role::Chosen)
            m_loads.front().role = Role::Announce;
        else
            m_loads.pop_front();
        m_isLoadingChosen = next.role == Role::Chosen;
        if (begin(next))
            return;
        m_isLoadingChosen = false;
    }
    markOtherSteps();
    Q_EMIT roundEnded();
}

void CaptureArrays::markOtherSteps()
{
    for (auto& [resource, array] : m_arrays) {
        const bool isOfOtherStep = m_step && array.shown() && array.shown()->figures.step != m_step;
        array.setNamesStep(isOfOtherStep || m_withoutContents.contains(resource));
    }
}

} // namespace tb::ui
