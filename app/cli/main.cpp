#include "app/StandardStreams.h"
#include "app/cli/CommandLine.h"
#include "app/cli/Invocation.h"
#include "app/cli/Watchdog.h"
#include "io/Registry.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace tb::cli {
namespace {

int exitCodeFor(ErrorKind kind)
{
    switch (kind) {
    case ErrorKind::BadArgument:
    case ErrorKind::IllegalDescriptor:
    case ErrorKind::KernelFailed: return 2;
    case ErrorKind::UnreadableFile:
    case ErrorKind::DamagedFile:
    case ErrorKind::UnsupportedFile:
    case ErrorKind::WriteFailed: return 3;
    case ErrorKind::Cancelled: return 128 + SIGINT;
    default: return 4;
    }
}

Progress& jobProgress()
{
    static Progress progress;
    return progress;
}

/// The first interrupt lets the job remove its temporary files; a second one ends the program at once.
void cancelOnInterrupt()
{
    jobProgress();
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int received) {
            jobProgress().cancel(); // NOLINT(bugprone-signal-handler): sets a lock-free flag
            std::signal(received, SIG_DFL);
        });
    }
    // A terminal that closes may send this one twice. Under nohup it stays ignored.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
        std::signal(SIGHUP, [](int) { jobProgress().cancel(); }); // NOLINT(bugprone-signal-handler): as above
    // A file size limit then fails the write instead of killing the program.
    std::signal(SIGXFSZ, SIG_IGN);
}

/// One line that rewrites itself. The cursor returns to its start, so the next output replaces it.
void showProgressOnTerminal(Progress& progress)
{
    progress.setPause([&progress, shown = std::string()]() mutable {
        const std::string text = fmt::format("{} {:.0f}%", progress.stage(), progress.fraction() * 100);
        if (std::exchange(shown, text) != text)
            printToStandardError(fmt::format("{:<32}\r", progress.fraction() < 1 ? text : ""));
    });
}

Result<Answer> runCommand(std::span<char*> words, Report& report)
{
    const std::vector<Verb> verbs = allVerbs();
    Command command = TB_TRY(parseCommandLine(words, verbs));
    if (command.verb == nullptr)
        return Answer::Yes;
    cancelOnInterrupt();
    if (isatty(STDERR_FILENO) != 0)
        showProgressOnTerminal(jobProgress());
    Invocation invocation(std::move(command.arguments), report, jobProgress());
    const Answer answer = TB_TRY(command.verb->run(invocation));
    TB_TRY(report.finish());
    return answer;
}

int runProgram(std::span<char*> words)
{
    // Looked for by hand, so that a command line that does not parse is answered in JSON too.
    const auto own = words.first(std::ranges::find(words, std::string_view("--")) - words.begin());
    const bool hasProgram = own.size() > 1 && runsProgram(own[1]);
    Report report(std::ranges::count(own, std::string_view("--json")) > 0, hasProgram ? stderr : stdout);
    useBundledQtPlugins();
    Result<Answer> answer;
    try {
        const Watchdog watchdog(jobProgress(), report, !hasProgram);
        answer = runCommand(words, report);
    } catch (const std::bad_alloc&) {
        answer = fail(ErrorKind::OutOfMemory, "The machine ran out of host memory.");
    } catch (const std::system_error& error) {
        answer = fail(ErrorKind::WriteFailed, "{}.", capitalized(error.what()));
    }
    if (answer)
        return static_cast<int>(*answer);
    report.finishWith(answer.error());
    return hasProgram ? 125 : exitCodeFor(answer.error().kind);
}

} // namespace
} // namespace tb::cli

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): anything else is a bug, and should abort
{
    tb::openStandardStreams();
    return tb::cli::runProgram({argv, static_cast<size_t>(argc)});
}
