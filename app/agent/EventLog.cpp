#include "app/agent/EventLog.h"

#include "app/agent/NvtxRanges.h"

#include <cerrno>
#include <chrono>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace tb::agent {

size_t largestFileAllowed()
{
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

bool hasDiskRoom(const std::filesystem::path& folder, size_t bytes)
{
    struct statvfs disk{};
    return statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0 ||
           disk.f_bavail * disk.f_frsize >= bytes + std::min(256 * kMiB, disk.f_blocks * disk.f_frsize / 10);
}

EventLog::EventLog(const std::filesystem::path& folder) : m_folder(folder)
{
    // A process keeps its number across exec.
    for (int again = 0; m_file < 0 && again < 100; ++again)
        m_file = open((folder / fmt::format("{}{}-{}.jsonl", kCaptureLogPrefix, getpid(), again)).c_str(),
                      O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
    add("process", {{"pid", getpid()}, {"program", program_invocation_short_name}});
}

size_t EventLog::idOf(NvtxRange& range)
{
    if (!range.id) {
        CaptureRecord fields{{"name", range.name}};
        if (range.parent)
            fields["range"] = idOf(*range.parent);
        range.id = write("range", std::move(fields));
    }
    return *range.id;
}

size_t EventLog::add(std::string_view type, CaptureRecord fields)
{
    if (const std::shared_ptr<NvtxRange> range = currentRange())
        fields["range"] = idOf(*range);
    return write(type, std::move(fields));
}

size_t EventLog::write(std::string_view type, CaptureRecord fields)
{
    const double time = std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
    const std::string rest = fields.dump(-1, ' ', false, CaptureRecord::error_handler_t::replace);
    const std::string line =
        fmt::format(R"({{"type":"{}","id":{},"time":{:.9f}{}{})"
                    "\n",
                    type, m_lines, time, fields.empty() ? "" : ",", std::string_view(rest).substr(1));
    constexpr size_t kLastLineBytes = 256;
    constexpr size_t kBytesBetweenLooks = 32 * kKiB;
    if (m_bytes + line.size() + kLastLineBytes > m_mostBytes)
        endEarly("the program may not write so large a file (ulimit -f)");
    else if (m_bytes % kBytesBetweenLooks + line.size() >= kBytesBetweenLooks && !hasDiskRoom(m_folder, line.size()))
        endEarly("the disk was nearly full");
    append(line);
    return m_lines++;
}

void EventLog::append(const std::string& line)
{
    // Whatever fails, the program must go on, and the reader notices a line that is cut.
    m_bytes += line.size();
    m_hasEnded = m_hasEnded || m_bytes > m_mostBytes ||
                 ::write(m_file, line.data(), line.size()) != static_cast<ssize_t>(line.size());
}

void EventLog::endEarly(std::string_view cause)
{
    const std::string text = fmt::format("The recording ends early, because {}. The program went on.", cause);
    append(CaptureRecord{{"type", "note"}, {"text", text}, {"ends_early", true}}.dump() + "\n");
    end();
}

void EventLog::noteUnrecorded(const std::string& sentence)
{
    if (m_admitted.insert(sentence).second)
        add("unrecorded", {{"text", sentence}});
}

} // namespace tb::agent
