#pragma once

#include "app/agent/EventLog.h"

#include <map>
#include <regex.h>

namespace tb::agent {

/// Chooses the launches that the settings ask for, and admits in the log that others are left out. One thread at a
/// time.
class LaunchFilter {
public:
    struct Chosen {
        std::string_view name; ///< Demangled. It lives as long as the filter.
        size_t number;
    };

    LaunchFilter(const CaptureSettings& settings, EventLog& log);

    std::optional<Chosen> choose(const char* symbol);

private:
    const CaptureSettings& m_settings;
    EventLog& m_log;
    regex_t m_pattern{};
    /// By symbol. Empty for those that do not match.
    std::map<std::string, std::optional<std::string>, std::less<>> m_names;
    size_t m_count = 0;
};

} // namespace tb::agent
