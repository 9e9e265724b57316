#include "capture/Timeline.h"

namespace tb {

const CaptureEvent& Timeline::add(const ShownPtr& shown)
{
    m_capture.addShown(shown, shown->resource).number = ++m_lastNumber;
    m_latest.resize(m_capture.resources.size());
    m_latest[shown->resource] = m_lastNumber;
    m_bytes += shown->bytes();
    if (++m_figures > kMostFigures)
        thinOutFigures();
    return m_capture.events.back();
}

/// Drops the older half of the plots that have more than their share.
void Timeline::thinOutFigures()
{
    m_figures = 0;
    for (CapturedResource& resource : m_capture.resources) {
        std::vector<StepStatistics>& figures = resource.figures;
        if (figures.size() > kMostFigures / 2 / m_capture.resources.size())
            figures.erase(figures.begin(), figures.begin() + static_cast<std::ptrdiff_t>(figures.size() / 2));
        m_figures += figures.size();
    }
}

void Timeline::trim(const std::vector<size_t>& kept)
{
    std::vector<CaptureEvent>& events = m_capture.events;
    // A tenth at a time, so that a stream of small tensors does not move all events for each one.
    const size_t mostEvents = events.size() > kMostEvents ? kMostEvents / 10 * 9 : kMostEvents;
    size_t count = events.size();
    const auto dropWhere = [&](const auto& mayGo) {
        if (m_bytes <= m_budget && count <= mostEvents)
            return;
        std::erase_if(events, [&](const CaptureEvent& event) {
            const Shown& shown = *event.snapshots.front().shown;
            if ((m_bytes <= m_budget && count <= mostEvents) || event.number == m_lastNumber ||
                std::ranges::count(kept, event.number) > 0 || !mayGo(event.number, m_latest[shown.resource]))
                return false;
            m_bytes -= shown.bytes();
            --count;
            return true;
        });
    };
    const auto isBesideKept = [&](size_t number) {
        return std::ranges::any_of(
            kept, [&](size_t each) { return std::max(each, number) - std::min(each, number) < m_latest.size(); });
    };
    dropWhere([&](size_t number, size_t latest) {
        return number != latest && number > m_pausedAfter && !isBesideKept(number);
    });
    dropWhere([&](size_t number, size_t latest) { return number != latest && !isBesideKept(number); });
    dropWhere([&](size_t number, size_t) { return !isBesideKept(number); });
    dropWhere([](size_t, size_t) { return true; });
}

} // namespace tb
