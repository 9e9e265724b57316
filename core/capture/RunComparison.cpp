#include "capture/RunComparison.h"

#include "capture/KernelSignature.h"
#include "capture/SnapshotDifference.h"

namespace tb {
namespace {

/// One run, with the latest snapshot of each resource as far as it has been gone through.
struct WalkedRun {
    const Capture& capture;
    std::vector<const CapturedSnapshot*> latest{capture.resources.size()};
    size_t count = 0;
    std::optional<size_t> faultIndex = capture.firstFault();
    const CaptureEvent* fault = faultIndex ? &capture.events[*faultIndex] : nullptr;

    bool faultsAt(const CaptureEvent& launch) const
    {
        return fault != nullptr && fault->launch && fault->launch == launch.launch && fault->process == launch.process;
    }

    void walkTo(size_t events)
    {
        for (; count < events; ++count) {
            for (const CapturedSnapshot& snapshot : capture.events[count].snapshots)
                latest[snapshot.resource] = &snapshot;
        }
    }
};

std::string stepText(const CaptureEvent& event)
{
    return event.kind == CaptureEvent::Show
               ? fmt::format("step {}", *event.step())
               : fmt::format("launch {}, {}", event.launch.value_or(0), shortKernelName(event.title));
}

class RunComparer {
public:
    RunComparer(const Capture& first, const Capture& second, double tolerance)
        : m_first{first}, m_second{second}, m_tolerance(tolerance), m_result{alignRuns(first, second)}
    {
    }

    Result<RunComparison> run(Progress& progress)
    {
        const auto& steps = m_result.alignment.steps;
        for (size_t index = 0; index < steps.size() && !m_result.first; ++index) {
            TB_TRY(progress.advance(static_cast<double>(index), static_cast<double>(steps.size())));
            if (steps[index].first && steps[index].second)
                TB_TRY(comparePair(*steps[index].first, *steps[index].second));
            else
                noteUnpaired(steps[index].first, steps[index].second);
        }
        if (!m_result.first && (m_first.fault == nullptr) != (m_second.fault == nullptr))
            noteFault(m_first.fault != nullptr, "");
        // What only the other run has recorded is then no difference.
        if (m_first.capture.endsEarly || m_second.capture.endsEarly) {
            m_result.isComplete = false;
            m_result.notes.emplace_back("A recording ends early, and so lacks the rest of its run.");
            m_unpaired.reset();
        } else if (!m_result.first && !m_unpaired)
            TB_TRY(compareEnds());
        if (m_unpaired && m_result.first)
            m_result.notes.push_back(m_unpaired->sentence);
        m_result.first = m_result.first ? m_result.first : m_unpaired;
        m_result.isIdentical = m_result.isIdentical && !m_result.first && m_result.isComplete;
        return m_result;
    }

private:
    /// Returns what exceeds the tolerance.
    Result<std::optional<SnapshotDifference>> compare(size_t own, size_t other)
    {
        const CapturedSnapshot* a = m_first.latest[own];
        const CapturedSnapshot* b = m_second.latest[other];
        const std::string& name = m_first.capture.resources[own].name;
        const auto* skipped = a != nullptr && a->file.empty() ? a : b != nullptr && b->file.empty() ? b : nullptr;
        if (skipped != nullptr && std::exchange(m_result.isComplete, false))
            m_result.notes.push_back(fmt::format("{} could not always be compared: a snapshot was skipped, because {}.",
                                                 name, skipped->skipped));
        if (skipped != nullptr || (a == nullptr && b == nullptr))
            return std::nullopt;
        if (a == nullptr || b == nullptr)
            return SnapshotDifference{
                std::nullopt,
                {},
                fmt::format("has been written only in the {} run", a != nullptr ? "first" : "second")};
        SnapshotDifference difference = TB_TRY(subtractSnapshots({&m_first.capture, &m_second.capture}, *a, *b));
        if (!difference.maxAbs || *difference.maxAbs > m_tolerance)
            return difference;
        m_result.isIdentical = m_result.isIdentical && *difference.maxAbs == 0;
        m_result.largest = std::max(m_result.largest, *difference.maxAbs);
        return std::nullopt;
    }

    /// A launch's buffers pair up by their places among its arguments, whatever they were paired with before.
    std::vector<std::pair<size_t, size_t>> pairsAt(const CaptureEvent& own, const CaptureEvent& other) const
    {
        std::vector<std::pair<size_t, size_t>> pairs;
        for (size_t index = 0; own.reached.size() == other.reached.size() && index < own.reached.size(); ++index)
            pairs.emplace_back(own.reached[index], other.reached[index]);
        const auto isNew = [&](const std::pair<size_t, size_t>& pair) {
            return std::ranges::none_of(
                pairs, [&](const auto& each) { return each.first == pair.first || each.second == pair.second; });
        };
        const auto& resources = m_result.alignment.resources;
        for (const CapturedSnapshot& snapshot : own.snapshots) {
            if (const auto found = resources.find(snapshot.resource); found != resources.end() && isNew(*found))
                pairs.emplace_back(*found);
        }
        for (const CapturedSnapshot& snapshot : other.snapshots) {
            if (std::ranges::count(pairs, snapshot.resource, &std::pair<size_t, size_t>::second) > 0)
                continue;
            const auto found =
                std::ranges::find(resources, snapshot.resource, [](const auto& each) { return each.second; });
            if (found != resources.end() && isNew(*found))
                pairs.emplace_back(*found);
        }
        return pairs;
    }

    Result<void> comparePair(size_t ownIndex, size_t otherIndex)
    {
        const CaptureEvent& own = m_first.capture.events[ownIndex];
        const CaptureEvent& other = m_second.capture.events[otherIndex];
        const std::vector<std::pair<size_t, size_t>> pairs = pairsAt(own, other);
        m_first.walkTo(ownIndex);
        m_second.walkTo(otherIndex);
        std::vector<std::pair<const CapturedSnapshot*, const CapturedSnapshot*>> before;
        before.reserve(pairs.size());
        for (const auto& [a, b] : pairs)
            before.emplace_back(m_first.latest[a], m_second.latest[b]);
        m_first.walkTo(ownIndex + 1);
        m_second.walkTo(otherIndex + 1);
        ++m_result.launches;
        if (m_first.faultsAt(own) != m_second.faultsAt(other)) {
            noteFault(m_first.faultsAt(own), own.title);
            return explain(own, other, pairs, before);
        }
        for (size_t index = 0; index < pairs.size() && !m_result.first; ++index) {
            const auto [a, b] = pairs[index];
            if (before[index] == std::pair(m_first.latest[a], m_second.latest[b]))
                continue;
            const std::optional<SnapshotDifference> difference = TB_TRY(compare(a, b));
            if (!difference)
                continue;
            const std::string& name = m_first.capture.resources[a].name;
            m_result.alignment.resources[a] = b;
            m_result.first = {
                ownIndex,
                a,
                own.launch,
                own.title,
                name,
                difference->maxAbs,
                difference->index,
                fmt::format("The runs first differ at {}: {} {}.", stepText(own), name, difference->text)};
            TB_TRY(explain(own, other, pairs, before));
        }
        return {};
    }

    /// Tells what already differed as the launch began.
    Result<void> explain(const CaptureEvent& own, const CaptureEvent& other,
                         const std::vector<std::pair<size_t, size_t>>& pairs,
                         const std::vector<std::pair<const CapturedSnapshot*, const CapturedSnapshot*>>& before)
    {
        if (own.title != other.title)
            m_result.notes.push_back(fmt::format("The second run has {} in that place.", other.title));
        for (size_t index = 0;
             own.title == other.title && index < std::min(own.arguments.size(), other.arguments.size()); ++index) {
            if (own.arguments[index].targets.empty() && own.arguments[index].value != other.arguments[index].value)
                m_result.notes.push_back(fmt::format("Its argument {} is {} in the first run, and {} in the second.",
                                                     index + 1, own.arguments[index].value,
                                                     other.arguments[index].value));
        }
        for (size_t index = 0; own.kind == CaptureEvent::Launch && index < pairs.size(); ++index) {
            const auto [a, b] = before[index];
            if (a == nullptr || b == nullptr || a->file.empty() || b->file.empty())
                continue;
            // What a pool's block held before it became the output is no cause.
            if (const auto& buffer = m_first.capture.resources[a->resource].buffer;
                buffer && buffer->isInPool && m_first.latest[a->resource] != a)
                continue;
            if (const SnapshotDifference difference =
                    TB_TRY(subtractSnapshots({&m_first.capture, &m_second.capture}, *a, *b));
                difference.maxAbs != 0)
                addUp(m_result.notes, {fmt::format("Already before it, {} {}.",
                                                   m_first.capture.resources[a->resource].name, difference.text)});
        }
        return {};
    }

    void noteFault(bool isInFirst, const std::string& kernel)
    {
        const CaptureEvent& fault = *(isInFirst ? m_first : m_second).fault;
        m_result.first = {.event = std::max<size_t>(m_first.count, 1) - 1,
                          .launch = fault.launch,
                          .kernel = kernel,
                          .sentence = fmt::format("The runs first differ{}: only in the {} run, {}.",
                                                  fault.launch ? fmt::format(" at launch {}", *fault.launch) : "",
                                                  isInFirst ? "first" : "second", fault.title)};
    }

    void noteUnpaired(std::optional<size_t> own, std::optional<size_t> other)
    {
        const CaptureEvent& event = own ? m_first.capture.events[*own] : m_second.capture.events[*other];
        if (m_unpaired || event.snapshots.empty())
            return;
        const size_t resource = event.snapshots.front().resource;
        const std::string& name = (own ? m_first : m_second).capture.resources[resource].name;
        m_unpaired = {
            own.value_or(std::max<size_t>(m_first.count, 1) - 1),
            own ? std::optional(resource) : std::nullopt,
            event.launch,
            event.title,
            name,
            std::nullopt,
            std::nullopt,
            fmt::format("Only the {} run has {}, which changes {}.", own ? "first" : "second", stepText(event), name)};
    }

    /// For what no recorded launch has changed: uploads, and the work of launches that were left out.
    Result<void> compareEnds()
    {
        m_first.walkTo(m_first.capture.events.size());
        m_second.walkTo(m_second.capture.events.size());
        for (const auto& [own, other] : m_result.alignment.resources) {
            const CapturedResource& resource = m_first.capture.resources[own];
            if (m_result.first)
                continue;
            if (const std::optional<SnapshotDifference> difference = TB_TRY(compare(own, other)))
                m_result.first = {m_first.count - 1,
                                  own,
                                  std::nullopt,
                                  "",
                                  resource.name,
                                  difference->maxAbs,
                                  difference->index,
                                  fmt::format("No recorded launch gives other results, but at the end {} {}.",
                                              resource.name, difference->text)};
        }
        return {};
    }

    WalkedRun m_first;
    WalkedRun m_second;
    double m_tolerance;
    RunComparison m_result;
    std::optional<RunDifference> m_unpaired;
};

} // namespace

std::string RunComparison::text() const
{
    if (first)
        return first->sentence;
    const std::string scope = launches == 1 ? "1 step" : fmt::format("{} steps", launches);
    if (!isComplete)
        return fmt::format("What was recorded of {} does not differ, but that is not all.", scope);
    return isIdentical
               ? fmt::format("The runs have the same results, over {}.", scope)
               : fmt::format("The runs differ by at most {:.6g}, over {}.", static_cast<double>(largest), scope);
}

Result<RunComparison> compareRuns(const Capture& first, const Capture& second, double tolerance, Progress& progress)
{
    for (const Capture* capture : {&first, &second}) {
        if (capture->isUntilNan ||
            std::ranges::all_of(capture->events, [](const auto& each) { return each.snapshots.empty(); }))
            return fail(ErrorKind::BadArgument, "{} {}, so there is nothing to compare. Record it with all snapshots.",
                        capture->folder.string(), capture->isUntilNan ? "kept only its first NaN" : "has no snapshots");
    }
    RunComparison comparison = TB_TRY(RunComparer(first, second, tolerance).run(progress));
    for (const Capture* capture : {&first, &second}) {
        for (const CaptureEvent& event : capture->events) {
            if (event.kind == CaptureEvent::Unrecorded && !(comparison.first && comparison.first->launch))
                addUp(comparison.notes, {event.details});
        }
    }
    return comparison;
}

} // namespace tb
