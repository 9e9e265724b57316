#pragma once

#include "capture/Capture.h"

#include <set>

namespace tb {

/// Which events of a capture to list.
struct EventFilter {
    std::set<std::string, std::less<>>
        kernels;                    ///< Only the launches of these, by their whole names. Empty for all events.
    std::optional<size_t> resource; ///< Only the events that touch it.
    std::set<size_t> collapsed;     ///< The ranges whose events are hidden.
};

/// An event, or the heading of an NVTX range.
struct OutlineRow {
    size_t event; ///< Its index. For a heading, that of the first event under it.
    std::optional<size_t> range;
    size_t depth = 0;
};

/// In the order of time. Where threads take turns, a range gets its heading again.
std::vector<OutlineRow> outlineOf(const Capture& capture, const EventFilter& filter);

} // namespace tb
