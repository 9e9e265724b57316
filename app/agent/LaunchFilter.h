#pragma once

#include "app/agent/EventLog.h"
#include "capture/KernelPattern.h"

namespace tb::agent {

/// Chooses the launches that the settings ask for, and admits in the log that others are left out.
///
/// The launches that a process makes while it has an array are also counted by themselves, and the range holds for
/// either count. So work on buffers that comes first does not use up the range of the arrays.
class LaunchFilter {
public:
    struct Counted {
        std::optional<size_t> number; ///< Empty for a kernel that does not match.
        bool isChosen = false;
    };

    LaunchFilter(const CaptureSettings& settings, EventLog& log);

    bool matches(const std::string& name) const { return m_pattern.matches(name); }
    Counted count(bool matches);
    /// For one that the driver has refused.
    void uncount(const Counted& launch);
    void setHasArrays(bool hasArrays) { m_hasArrays = hasArrays; }

    /// True where the next launch that matches would be chosen, and before the first.
    bool isAtRange() const { return m_all == 0 || choosesNext(); }
    bool isPast() const;

private:
    bool choosesNext() const;

    const CaptureSettings& m_settings;
    EventLog& m_log;
    KernelPattern m_pattern;
    size_t m_all = 0;
    size_t m_withArrays = 0;
    bool m_hasArrays = false;
    bool m_hasToldOfEnd = false;
    bool m_hasToldOfPattern = false;
};

} // namespace tb::agent
