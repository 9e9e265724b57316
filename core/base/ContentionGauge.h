#pragma once

#include <algorithm>
#include <deque>
#include <ranges>

namespace tb {

/// Tells from the times of a short, repeated piece of work whether it has to wait for another program. On a GPU that
/// is busy, it waits for the end of a time slice, which takes anything up to a few milliseconds.
class ContentionGauge {
public:
    void note(double seconds)
    {
        m_seconds.push_back(seconds);
        if (m_seconds.size() > kRemembered)
            m_seconds.pop_front();
    }

    bool isContended() const
    {
        const double bound = m_seconds.empty() ? 0 : 1.5 * std::ranges::min(m_seconds) + kNoticeableSeconds;
        return std::ranges::count_if(m_seconds | std::views::reverse | std::views::take(kRecent),
                                     [=](double seconds) { return seconds > bound; }) > 2;
    }

private:
    static constexpr size_t kRemembered = 128; ///< Enough that one of them has not had to wait.
    static constexpr size_t kRecent = 16;
    static constexpr double kNoticeableSeconds = 0.0003;

    std::deque<double> m_seconds;
};

} // namespace tb
