#include "capture/EventOutline.h"

#include <algorithm>

namespace tb {
namespace {

bool passes(const CaptureEvent& event, const EventFilter& filter)
{
    if (!filter.kernels.empty() && (event.kind != CaptureEvent::Launch || !filter.kernels.contains(event.title)))
        return false;
    return !filter.resource || event.resource == filter.resource ||
           std::ranges::count(event.reached, *filter.resource) > 0 ||
           std::ranges::count(event.snapshots, *filter.resource, &CapturedSnapshot::resource) > 0;
}

} // namespace

std::vector<OutlineRow> outlineOf(const Capture& capture, const EventFilter& filter)
{
    std::vector<OutlineRow> rows;
    std::vector<size_t> open;
    std::vector<size_t> path;
    for (size_t index = 0; index < capture.events.size(); ++index) {
        if (!passes(capture.events[index], filter))
            continue;
        path.clear();
        for (std::optional<size_t> range = capture.events[index].range; range; range = capture.ranges[*range].parent)
            path.push_back(*range);
        std::ranges::reverse(path);
        const auto closed = std::ranges::find_if(path, [&](size_t range) { return filter.collapsed.contains(range); });
        const bool isHidden = closed != path.end();
        path.erase(isHidden ? closed + 1 : closed, path.end());
        for (auto next = std::ranges::mismatch(path, open).in1; next != path.end(); ++next)
            rows.push_back({index, *next, static_cast<size_t>(next - path.begin())});
        if (!isHidden)
            rows.push_back({index, std::nullopt, path.size()});
        open.swap(path);
    }
    return rows;
}

} // namespace tb
