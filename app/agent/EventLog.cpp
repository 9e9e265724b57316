#include "app/agent/EventLog.h"

#include <cerrno>
#include <chrono>
#include <fcntl.h>
#include <unistd.h>

namespace tb::agent {

EventLog::EventLog(const std::filesystem::path& folder)
{
    // A process keeps its number across exec.
    for (int again = 0; m_file < 0 && again < 100; ++again)
        m_file = open((folder / fmt::format("{}{}-{}.jsonl", kCaptureLogPrefix, getpid(), again)).c_str(),
                      O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
    add("process", {{"pid", getpid()}, {"program", program_invocation_short_name}});
}

size_t EventLog::add(std::string_view type, const CaptureRecord& fields)
{
    const std::scoped_lock lock(m_mutex);
    CaptureRecord record{
        {"type", type},
        {"id", m_lines},
        {"time", std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count()}};
    record.update(fields);
    const std::string line = record.dump(-1, ' ', false, CaptureRecord::error_handler_t::replace) + "\n";
    // With a full disk the program must go on all the same, and the reader notices a line that is cut.
    std::ignore = write(m_file, line.data(), line.size());
    return m_lines++;
}

void EventLog::admit(const std::string& sentence)
{
    const std::scoped_lock lock(m_mutex);
    if (m_admitted.insert(sentence).second)
        add("unrecorded", {{"text", sentence}});
}

} // namespace tb::agent
