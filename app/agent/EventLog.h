#pragma once

#include "io/CaptureFormat.h"

#include <filesystem>
#include <set>

namespace tb::agent {

struct NvtxRange;

/// Writing beyond it would end the program with SIGXFSZ.
size_t largestFileAllowed();
/// Some of the disk is left for the program's own files, and for the log to say why it ends.
bool hasDiskRoom(const std::filesystem::path& folder, size_t bytes);

/// One process's events, a line each. A line goes to the system at once, so a crash loses none.
class EventLog {
public:
    explicit EventLog(const std::filesystem::path& folder);

    /// Returns the number by which later lines refer to it. The line names the NVTX range that the thread is in.
    size_t add(std::string_view type, CaptureRecord fields = CaptureRecord::object());
    /// Tells, once, of something that is not recorded.
    void noteUnrecorded(const std::string& sentence);

    size_t lines() const { return m_lines; }
    /// Nothing is recorded from then on.
    bool hasEnded() const { return m_hasEnded; }
    void end() { m_hasEnded = true; }
    /// With a last line that says why. `cause` completes "because".
    void endEarly(std::string_view cause);

private:
    /// Of the line that tells of it.
    size_t idOf(NvtxRange& range);
    size_t write(std::string_view type, CaptureRecord fields);
    void append(const std::string& line);

    std::filesystem::path m_folder;
    int m_file = -1;
    size_t m_lines = 0;
    size_t m_bytes = 0;
    size_t m_mostBytes = largestFileAllowed();
    bool m_hasEnded = false;
    std::set<std::string> m_admitted;
};

} // namespace tb::agent
