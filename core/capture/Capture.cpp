#include "capture/Capture.h"

#include <algorithm>
#include <map>
#include <set>

namespace tb {
namespace {

constexpr std::string_view kTensorAdvice =
    "To watch a tensor, call tb.show(t, \"name\") from the Python package texelbench.";

std::string failureSentence(const CaptureEvent& event)
{
    std::string text = fmt::format("{} ({}).", event.title, event.details);
    for (const Problem& problem : event.problems)
        text += " " + std::string(trimmed(problem.message + " " + problem.fix));
    return text;
}

} // namespace

std::string figuresText(const Figures& figures)
{
    std::vector<std::string> parts;
    if (figures.nans > 0)
        parts.push_back(counted(figures.nans, "NaN"));
    if (figures.infinities > 0)
        parts.push_back(fmt::format("{} infinite", figures.infinities));
    if (figures.lowest == figures.highest)
        parts.push_back(fmt::format("{:.6g}", figures.lowest));
    else if (figures.lowest < figures.highest)
        parts.push_back(
            fmt::format("from {:.4g} to {:.4g}, mean {:.4g}", figures.lowest, figures.highest, figures.mean));
    return join(parts, ", ");
}

CaptureEvent& Capture::addShown(const ShownPtr& shown, size_t resource, bool isPlotted)
{
    resources.resize(std::max(resources.size(), resource + 1));
    resources[resource].name = shown->title;
    std::vector<Figures>& figures = resources[resource].figures;
    if (shown->beginsRun)
        figures.clear();
    const size_t nansBefore = figures.empty() ? 0 : figures.back().nans;
    if (isPlotted)
        figures.push_back(shown->figures);
    return events.emplace_back(
        CaptureEvent{.kind = CaptureEvent::Show,
                     .time = shown->time,
                     .process = shown->process,
                     .title = shown->title,
                     .details = fmt::format("step {}, {}", shown->figures.step, shown->summary),
                     .resource = resource,
                     .snapshots = {{resource, {}, shown->skipped, shown->figures.nans, nansBefore, shown}}});
}

size_t Capture::indexOf(size_t number) const
{
    const auto after = std::ranges::upper_bound(events, number, {}, &CaptureEvent::number);
    return after == events.begin() ? 0 : after - events.begin() - 1;
}

const CapturedSnapshot* Capture::snapshotAmong(size_t count, size_t resource) const
{
    while (count-- > 0) {
        if (const auto found = std::ranges::find(events[count].snapshots, resource, &CapturedSnapshot::resource);
            found != events[count].snapshots.end())
            return &*found;
    }
    return nullptr;
}

const CapturedSnapshot* Capture::snapshotAt(size_t event, size_t resource) const
{
    if (event >= events.size())
        return nullptr;
    const CapturedSnapshot* latest = snapshotAmong(event + 1, resource);
    const std::optional<std::int64_t> step = events[event].step();
    if (!step || (latest != nullptr && latest->shown && latest->shown->figures.step == *step))
        return latest;
    for (size_t index = event + 1; index < events.size() && events[index].resource != events[event].resource; ++index) {
        if (events[index].resource == resource)
            return events[index].step() == step ? events[index].snapshots.data() : latest;
    }
    return latest;
}

const CapturedSnapshot* Capture::snapshotBefore(size_t event, size_t resource) const
{
    const CapturedSnapshot* now = snapshotAt(event, resource);
    if (now == nullptr || !now->shown)
        return now != nullptr ? snapshotAmong(event, resource) : nullptr;
    const auto own = std::ranges::find(events, now, [](const CaptureEvent& each) { return each.snapshots.data(); });
    return snapshotAmong(own - events.begin(), resource);
}

const Sampler* Capture::samplerAt(size_t event, size_t resource) const
{
    const Sampler* found = nullptr;
    for (size_t index = 0; index < events.size() && (index <= event || found == nullptr); ++index) {
        if (const CaptureEvent& each = events[index];
            each.kind == CaptureEvent::Texture && each.resource == resource && each.sampler)
            found = &*each.sampler;
    }
    return found;
}

std::optional<std::pair<size_t, size_t>> Capture::firstNan() const
{
    for (size_t index = 0; index < events.size(); ++index) {
        for (const CapturedSnapshot& snapshot : events[index].snapshots) {
            if (snapshot.shown ? snapshot.nans > 0
                               : events[index].kind == CaptureEvent::Launch && snapshot.nans > snapshot.nansBefore)
                return std::pair(index, snapshot.resource);
        }
    }
    return std::nullopt;
}

std::string Capture::changesText(const CaptureEvent& event) const
{
    if (event.kind == CaptureEvent::Show) {
        const CapturedSnapshot& snapshot = event.snapshots.front();
        return snapshot.shown->isEmpty  ? "empty"
               : snapshot.hasContents() ? figuresText(snapshot.shown->figures)
                                        : "skipped";
    }
    std::vector<std::string> parts;
    for (const CapturedSnapshot& snapshot : event.snapshots) {
        const bool isFirst = snapshotAmong(&event - events.data(), snapshot.resource) == nullptr;
        const char* stored = isFirst ? "first seen" : "changed";
        parts.push_back(fmt::format("{} {}{}", resources[snapshot.resource].name,
                                    snapshot.file.empty() ? "skipped" : stored,
                                    snapshot.nans > 0 ? ", " + counted(snapshot.nans, "NaN") : ""));
    }
    return join(parts, "; ");
}

Notes Capture::summary() const
{
    constexpr size_t kMostFailures = 20;
    std::set<Path> files;
    std::map<std::string, size_t> skipped;
    Notes failures;
    Notes remarks = notes;
    for (const CaptureEvent& event : events) {
        for (const CapturedSnapshot& snapshot : event.snapshots) {
            if (!snapshot.hasContents())
                ++skipped[snapshot.skipped];
            else
                files.insert(snapshot.file);
        }
        if (event.kind == CaptureEvent::Failure && failures.size() < kMostFailures &&
            std::ranges::count(failures, failureSentence(event), &Note::text) == 0)
            failures.push_back(failureSentence(event));
        if (event.kind == CaptureEvent::Unrecorded && std::ranges::count(remarks, event.details, &Note::text) == 0)
            remarks.push_back(event.details);
    }
    Notes sentences{fmt::format("{}The capture has {}, {} and {}.",
                                outcome.empty() ? "" : "The program " + outcome + ". ",
                                counted(resources.size(), isShown ? "name" : "array"), counted(events.size(), "event"),
                                counted(files.size(), "snapshot"))};
    if (resources.empty() && isShown && notes.empty())
        sentences.emplace_back("Nothing was shown. A program shows a tensor with tb.show(t, \"name\").");
    else if (resources.empty() && failures.empty() && notes.empty())
        sentences.push_back(fmt::format(
            "{} {}",
            usedCuda ? "It made no CUDA arrays or textures, as most PyTorch code does not: tensors are plain memory."
                     : "The agent was not loaded: the program did not use CUDA, or it ran under a tool such as Nsight "
                       "or compute-sanitizer, which takes the agent's place.",
            kTensorAdvice));
    sentences.insert(sentences.end(), failures.begin(), failures.end());
    if (const auto nan = firstNan())
        sentences.push_back(
            isShown ? fmt::format("The first NaN is in {} at step {}, which is event {}.", resources[nan->second].name,
                                  events[nan->first].snapshots.front().shown->figures.step, events[nan->first].number)
                    : fmt::format("The first NaN is in {} after event {}, {}.", resources[nan->second].name,
                                  events[nan->first].number, events[nan->first].title));
    for (const auto& [reason, count] : skipped)
        sentences.push_back(fmt::format("Skipped {}, because {}.", counted(count, "snapshot"), reason));
    sentences.insert(sentences.end(), remarks.begin(), remarks.end());
    return sentences;
}

} // namespace tb
