#include "capture/Capture.h"
#include "app/Backends.h"
#include "app/cli/ArrayOptions.h"
#include "live/Listening.h"

#include "base/Fields.h"
#include "model/DescriptorText.h"

#include <csignal>

namespace tb::cli {
namespace {

Json eventJson(const Capture& capture, const CaptureEvent& event)
{
    Json json{{"kind", CaptureEvent::kKindNames[event.kind]},
              {"time", event.time},
              {"process", event.process},
              {"title", event.title},
              {"details", event.details},
              {"array", event.resource},
              {"problems", Json::array()},
              {"snapshots", Json::array()}};
    if (event.kind == CaptureEvent::Copy)
        json.update({{"bytes", event.bytes}, {"seconds", event.seconds}});
    if (event.sampler)
        json["sampler"] = fieldsToJson(*event.sampler);
    for (const Problem& problem : event.problems)
        json["problems"].push_back({{"rule", problem.rule}, {"message", problem.message}, {"fix", problem.fix}});
    for (const CapturedSnapshot& s : event.snapshots) {
        Json& snapshot =
            json["snapshots"].push_back({{"array", s.resource},
                                         {"name", s.shown ? s.shown->name : capture.resources[s.resource].name},
                                         {"file", s.file.empty() ? Json() : Json(s.file.string())},
                                         {"skipped", s.skipped},
                                         {"nans", s.nans}});
        if (!s.shown)
            continue;
        const Figures& figures = s.shown->figures;
        snapshot.update({{"step", figures.step},
                         {"min", figures.lowest},
                         {"max", figures.highest},
                         {"mean", figures.mean},
                         {"infinities", figures.infinities},
                         {"axes", s.shown->settings.axes}});
    }
    return json;
}

Result<Answer> runEvents(Invocation& invocation)
{
    if (!invocation.arguments().has("DIR"))
        return fail(ErrorKind::BadArgument, "Name the folder of a capture.");
    const Capture capture = TB_TRY(readCapture(invocation.arguments().text("DIR")));
    Report& report = invocation.report();
    const auto nan = capture.firstNan();
    std::vector<std::string> summary;
    for (const Note& note : capture.summary())
        summary.push_back(note.text);
    report.json().update({{"command", capture.command},
                          {"summary", summary},
                          {"first_nan", nan ? Json{{"event", nan->first}, {"array", nan->second}} : Json()},
                          {"arrays", Json::array()},
                          {"events", Json::array()}});
    for (const CapturedResource& resource : capture.resources) {
        report.json()["arrays"].push_back(resource.descriptor ? descriptorJson(*resource.descriptor)
                                                              : Json::object())["name"] = resource.name;
    }
    for (const CaptureEvent& event : capture.events) {
        report.json()["events"].push_back(eventJson(capture, event));
        report.line("{:>4}  {}{}{}{}", report.json()["events"].size(), event.title, event.details.empty() ? "" : "  ",
                    event.details, event.seconds ? " in " + formatSeconds(*event.seconds) : "");
        for (const Problem& problem : event.problems)
            report.line("      {} {}", problem.message, problem.fix);
        for (const CapturedSnapshot& s : event.snapshots)
            report.line("      {}: {}{}", s.shown ? capture.changesText(event) : capture.resources[s.resource].name,
                        s.file.empty() ? "skipped, because " + s.skipped
                                       : s.file.lexically_relative(capture.folder).string(),
                        s.nans > 0 && !s.shown ? ", " + counted(s.nans, "NaN") : "");
    }
    report.line("{}", join(summary, "\n"));
    return Answer::Yes;
}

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
    return {"capture", "Run a CUDA program, and record its arrays and textures",
            "texelbench-cli capture -o run1 --kernels blur -- ./my-program input.png",
            Options{{"PROGRAM", "PROGRAM ARG", "The program and its arguments, after --", true},
                    {"-o,--output", "DIR", "The folder to record into"},
                    {"--snapshots", "POINTS", "off, or any of uploads,kernels,end; all three by default"},
                    {"--kernels", "REGEX", "Snapshot only after kernels whose demangled name has a match"},
                    {"--launches", "FIRST:END", "Which of the matching launches, counted from 0; 0:1000 by default"},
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

Verb eventsVerb()
{
    return {"events", "List the events of a capture, with their snapshots and the reasons for failed calls",
            "texelbench-cli events run1", Options{{"DIR", "PATH", "The capture's folder"}}, runEvents};
}

} // namespace tb::cli
