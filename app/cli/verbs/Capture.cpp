#include "capture/Capture.h"
#include "app/Backends.h"
#include "app/cli/ArrayOptions.h"
#include "app/cli/EventsReport.h"
#include "live/ShownRecording.h"

#include <csignal>

namespace tb::cli {
namespace {

Result<Answer> record(Invocation& invocation, const CaptureRequest& request, std::string_view attempt,
                      const std::function<Result<Exit>(const CaptureRequest&, Progress&)>& run)
{
    // The terminal is the program's, and sends it Ctrl+C itself. We stay, to tell what was recorded.
    invocation.progress().setPause({});
    if (!request.command.empty())
        std::signal(SIGINT, [](int) {});
    const Exit exit = TB_TRY(attempting(attempt, run(request, invocation.progress())));
    const int status = exit.signal != 0 ? 128 + exit.signal : exit.status;
    invocation.report().json().update({{"folder", request.folder.string()}, {"status", status}});
    const Result<Capture> capture = readCapture(request.folder);
    if (capture && capture->isUntilNan)
        invocation.report().json()["first_nan"] = firstNanJson(*capture);
    invocation.report().notes(capture ? capture->summary() : Notes{capture.error().message()});
    return static_cast<Answer>(status);
}

Result<Answer> runCapture(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    CaptureRequest request{
        .command = arguments.all("PROGRAM"), .folder = arguments.text("--output"), .replace = arguments.has("--force")};
    CaptureSettings& settings = request.settings;
    settings.kernels = arguments.text("--kernels");
    if (arguments.has("--snapshots"))
        TB_TRY(attempting("use --snapshots", parseSnapshotPoints(arguments.text("--snapshots"), settings)));
    if (arguments.has("--until-nan"))
        settings.searchForNan();
    if (settings.untilNan && arguments.has("--snapshots"))
        return fail(ErrorKind::BadArgument, "--until-nan chooses its own snapshots. Leave out --snapshots.");
    if (arguments.has("--launches"))
        TB_TRY(parseLaunchRange(arguments.text("--launches"), settings));
    TB_TRY(arguments.read("--budget", settings.budget, parseByteCount));
    TB_TRY(arguments.read("--patience", settings.patience, parseFinite));

    return record(invocation, request, "capture the program", recordCapture);
}

Result<Answer> runListen(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    const CaptureRequest request{
        .command = arguments.all("PROGRAM"), .folder = arguments.text("--output"), .replace = arguments.has("--force")};
    const auto listen = [&](const CaptureRequest& asked, Progress& progress) {
        return recordShown(asked, allBackends(), progress,
                           [&] { invocation.report().notes({"Listening. Ctrl+C ends the recording."}); });
    };
    return record(invocation, request, "record what is shown", listen);
}

} // namespace

Verb captureVerb()
{
    return {"capture", "Run a CUDA program, and record its buffers, arrays and launches",
            "texelbench-cli capture -o run1 --kernels blur -- ./my-program input.png",
            Options{{"PROGRAM", "PROGRAM ARG", "The program and its arguments, after --", true},
                    {"-o,--output", "DIR", "The folder to record into"},
                    {"--until-nan", "", "Keep only the first launch that makes a NaN or infinity, before and after"},
                    {"--snapshots", "POINTS", "off, or any of uploads,kernels,end; all three by default"},
                    {"--kernels", "REGEX", "Snapshot only after kernels whose demangled name has a match"},
                    {"--launches", "FIRST:END",
                     "Which of the matching launches, counted from 0; 0:1000 by default, or all with --until-nan"},
                    {"--budget", "BYTES", "The most that snapshots may take; 2G by default"},
                    {"--patience", "SECONDS", "How long a snapshot waits for the GPU; 5 by default"}} +
                forceOption(),
            runCapture};
}

Verb listenVerb()
{
    return {
        "listen", "Record everything that programs show with tb.show, without a window",
        "texelbench-cli listen -o run1 -- python3 train.py",
        Options{{"PROGRAM", "PROGRAM ARG", "A program to run, after --. Without one, it records until Ctrl+C", true},
                {"-o,--output", "DIR", "The folder to record into"}} +
            forceOption(),
        runListen};
}

} // namespace tb::cli
