#pragma once

#include "capture/Capture.h"
#include "capture/Recording.h"

namespace tb {

/// A capture that grows while programs show things, and holds their recent versions in memory.
class Timeline {
public:
    static constexpr size_t kDefaultBudget = 2 * kGiB;
    static constexpr size_t kMostEvents = 10000;
    /// For the plots of all names together.
    static constexpr size_t kMostFigures = 1000000;

    const Capture& capture() const { return m_capture; }
    /// Those of the versions that it holds.
    size_t bytes() const { return m_bytes; }
    size_t budget() const { return m_budget; }

    const CaptureEvent& add(const ShownPtr& shown);
    /// Drops the oldest versions until the rest fit the budget. The very latest and the events with the `kept` numbers
    /// stay even beyond it. The other names of those steps go last, and before them the latest of each name.
    void trim(const std::vector<size_t>& kept);
    void setBudget(size_t bytes) { m_budget = bytes; }
    /// While it is paused, the versions that come go before those that were there.
    void setPaused(bool isPaused) { m_pausedAfter = isPaused ? m_lastNumber : 0; }

private:
    void thinOutFigures();

    Capture m_capture{.isShown = true};
    std::vector<size_t> m_latest; ///< For each resource, the number of its event.
    size_t m_budget = kDefaultBudget;
    size_t m_bytes = 0;
    size_t m_figures = 0;
    size_t m_lastNumber = 0;
    size_t m_pausedAfter = 0;
};

} // namespace tb
