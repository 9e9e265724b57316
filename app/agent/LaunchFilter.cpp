#include "app/agent/LaunchFilter.h"

namespace tb::agent {

LaunchFilter::LaunchFilter(const CaptureSettings& settings, EventLog& log)
    : m_settings(settings), m_log(log), m_pattern(KernelPattern::compile(settings.kernels).value())
{
}

bool LaunchFilter::choosesNext() const
{
    const auto isInRange = [this](size_t number) {
        return number >= m_settings.firstLaunch && number < m_settings.endLaunch;
    };
    return isInRange(m_all) || (m_hasArrays && isInRange(m_withArrays));
}

bool LaunchFilter::isPast() const
{
    return (m_hasArrays ? m_withArrays : m_all) >= m_settings.endLaunch;
}

LaunchFilter::Counted LaunchFilter::count(bool matches)
{
    if (!matches) {
        if (!std::exchange(m_hasToldOfPattern, true))
            m_log.noteUnrecorded(
                "Kernels that do not match the pattern are left out. What they change shows at the next snapshot.");
        return {};
    }
    if (m_all == 0 && m_settings.firstLaunch > 0)
        m_log.noteUnrecorded(fmt::format("The launches before number {} are left out.", m_settings.firstLaunch));
    if (isPast() && !std::exchange(m_hasToldOfEnd, true))
        m_log.noteUnrecorded(
            fmt::format("The launches from number {} on are left out. Choose another range to see them.", m_all));
    const Counted launch{m_all, choosesNext()};
    ++m_all;
    m_withArrays += m_hasArrays ? 1 : 0;
    return launch;
}

void LaunchFilter::uncount(const Counted& launch)
{
    if (launch.number != m_all - 1)
        return;
    --m_all;
    m_withArrays -= m_hasArrays && m_withArrays > 0 ? 1 : 0;
}

} // namespace tb::agent
