#pragma once

#include "io/CaptureFormat.h"

#include <filesystem>
#include <mutex>
#include <set>

namespace tb::agent {

/// One process's events, a line each. A line goes to the system at once, so a crash loses none. Any thread may write.
class EventLog {
public:
    explicit EventLog(const std::filesystem::path& folder);

    /// Returns the number by which later lines refer to it.
    size_t add(std::string_view type, const CaptureRecord& fields = CaptureRecord::object());
    /// Tells, once, of something that is not recorded.
    void admit(const std::string& sentence);

private:
    std::recursive_mutex m_mutex;
    int m_file = -1;
    size_t m_lines = 0;
    std::set<std::string> m_admitted;
};

} // namespace tb::agent
