#include "capture/Capture.h"

#include <algorithm>

namespace tb {

std::string figuresText(const StepStatistics& figures)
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
    std::vector<StepStatistics>& figures = resources[resource].figures;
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
    if (madeNan)
        return std::pair(madeNan->event, madeNan->resource);
    for (size_t index = 0; index < events.size(); ++index) {
        for (const CapturedSnapshot& snapshot : events[index].snapshots) {
            if (snapshot.shown ? snapshot.nans > 0
                               : events[index].kind == CaptureEvent::Launch && snapshot.nans > snapshot.nansBefore)
                return std::pair(index, snapshot.resource);
        }
    }
    return std::nullopt;
}

std::optional<size_t> Capture::firstFault() const
{
    const auto found = std::ranges::find_if(events, &CaptureEvent::isFault);
    return found != events.end() ? std::optional<size_t>(found - events.begin()) : std::nullopt;
}

} // namespace tb
