#include "live/ShownRecording.h"

#include "capture/CaptureFolder.h"
#include "capture/ShownRecords.h"
#include "io/Folders.h"
#include "live/Listener.h"
#include "live/Socket.h"

#include <fcntl.h>
#include <unistd.h>

#include <thread>

namespace tb {
namespace {

/// Writes each event as it comes, so that the folder opens however the recording ends.
class ShownLog {
public:
    explicit ShownLog(const Path& folder)
        : m_folder(folder),
          m_log(open((folder / ownLogName()).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600))
    {
    }

    void take(const LiveEvent& event, Listener& listener)
    {
        if (const auto* shown = std::get_if<ShownPtr>(&event)) {
            add(**shown);
            if ((*shown)->breakpoint != BreakpointId::None)
                listener.answer((*shown)->breakpoint, std::nullopt);
        }
        const auto* program = std::get_if<LiveProgram>(&event);
        if (program != nullptr && !program->whyRefused.empty())
            addNote(fmt::format("{} was refused. {}", program->text(), program->whyRefused));
        else if (program != nullptr && !program->isConnected && program->droppedFrames > 0)
            addNote(fmt::format("{} ended before {} had been copied.", program->text(),
                                counted(program->droppedFrames, "frame")));
    }

    Result<void> outcome() const
    {
        if (m_lost == 0)
            return {};
        return fail(ErrorKind::WriteFailed, "{} could not be recorded. {}", counted(m_lost, "frame"), m_whyLost);
    }

private:
    Result<std::string> store(const Shown& shown) const
    {
        if (!shown.elements)
            return fail(ErrorKind::OutOfMemory, "{} was skipped, because {}.", shown.title, shown.skipped);
        Progress unseen;
        const SnapshotFile snapshot = TB_TRY(snapshotFileOf(shown, unseen));
        const Path path = m_folder / kCaptureArraysName / snapshot.name;
        if (std::error_code ignored; exists(path, ignored))
            return snapshot.name;
        OutputFile file = TB_TRY(OutputFile::create(path, IfExists::Replace));
        TB_TRY(snapshot.write(file));
        TB_TRY(file.commit());
        return snapshot.name;
    }

    void add(const Shown& shown)
    {
        const Result<std::string> file = catchingBadAlloc([&] { return store(shown); });
        CaptureRecord record = shownRecord(shown, file.value_or(""));
        if (!file && shown.elements)
            record["skipped"] = fmt::format("the file could not be written ({})", file.error().cause);
        const Result<void> logged = append(record);
        if ((!file || !logged) && m_lost++ == 0)
            m_whyLost = (file ? logged.error() : file.error()).cause;
    }

    void addNote(const std::string& text) const { std::ignore = append({{"type", "note"}, {"text", text}}); }

    Result<void> append(const CaptureRecord& record) const
    {
        const std::string line = recordText(record);
        errno = ENOSPC; // A short write names no cause.
        return write(m_log.get(), line.data(), line.size()) == static_cast<ssize_t>(line.size()) ? Result<void>()
                                                                                                 : writeFailure();
    }

    Path m_folder;
    live::OwnedDescriptor m_log;
    size_t m_lost = 0;
    std::string m_whyLost;
};

} // namespace

Result<Exit> recordShown(const CaptureRequest& request, const Backends& backends, Progress& progress,
                         const std::function<void()>& began)
{
    if (request.folder.empty())
        return fail(ErrorKind::BadArgument, "Name a folder for the capture.");
    const bool hasProgram = !request.command.empty();
    if (hasProgram)
        TB_TRY(checkProgramExists(request.command.front(), request.workingFolder));
    const Path socket =
        live::socketFolder() / (live::kRecorderSocketName + (hasProgram ? fmt::format("-{}", getpid()) : ""));
    Listener listener(backends, kOverflowedSize);
    if (!TB_TRY(listener.listenAt(socket)))
        return fail(ErrorKind::WriteFailed,
                    "Another recording is listening already. End that one, or name a program to run.");
    const Path folder = absolute(request.folder);
    const CaptureRecord index{{"texelbench_capture", kCaptureVersion}, {"command", request.command}, {"shown", true}};
    TB_TRY(beginCapture(request, index));

    ShownLog log(folder);
    std::jthread recorder([&](const std::stop_token& stop) {
        const std::stop_callback wake(stop, [&] { listener.wake(); });
        for (bool isEnding = false; !isEnding || listener.hasMore();) {
            if (!isEnding && stop.stop_requested()) {
                isEnding = true;
                listener.hangUp();
            }
            for (const LiveEvent& event : listener.serve(isEnding ? 0 : 1))
                log.take(event, listener);
        }
    });
    Result<Exit> exit;
    if (hasProgram) {
        exit = runChildProcess({.arguments = request.command,
                                .environment = {{live::kSocketVariable, socket}},
                                .folder = request.workingFolder,
                                .isAskedToEnd = true},
                               progress);
    } else {
        began();
        while (progress.check())
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    recorder = {};
    if (hasProgram)
        unlink(live::lockPathOf(socket).c_str());
    endCapture(folder, index, TB_TRY(exit));
    TB_TRY(log.outcome());
    return exit;
}

} // namespace tb
