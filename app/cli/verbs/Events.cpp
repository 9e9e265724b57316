#include "app/cli/ArrayOptions.h"
#include "app/cli/EventsReport.h"

#include "app/cli/ArrayReport.h"
#include "base/NumberText.h"
#include "capture/KernelPattern.h"
#include "capture/KernelSignature.h"
#include "capture/LayoutChoices.h"
#include "capture/RunComparison.h"
#include "capture/SnapshotValues.h"

namespace tb::cli {
namespace {

/// In any letter case, and with or without the space. A bare number is a buffer's.
Result<size_t> findResource(const Capture& capture, std::string_view name)
{
    const auto plain = [](std::string_view text) {
        std::string letters = toLower(text);
        std::erase(letters, ' ');
        return letters;
    };
    std::vector<std::string> names;
    names.reserve(capture.resources.size());
    for (const CapturedResource& resource : capture.resources)
        names.push_back(resource.name);
    for (const std::string& wanted : {std::string(name), "Buffer " + std::string(name)}) {
        auto found = std::ranges::find(names, wanted);
        found = found != names.end() ? found : std::ranges::find(names, plain(wanted), plain);
        if (found != names.end())
            return found - names.begin();
    }
    return fail(ErrorKind::BadArgument, "The capture has nothing named \"{}\". It has {}.", name,
                names.empty() ? "no arrays or buffers" : joinAsSentence(names));
}

Result<EventFilter> filterOf(const Arguments& arguments, const Capture& capture)
{
    EventFilter filter;
    if (arguments.has("--name"))
        filter.resource = TB_TRY(findResource(capture, arguments.text("--name")));
    if (!arguments.has("--kernels"))
        return filter;
    const KernelPattern pattern = TB_TRY(KernelPattern::compile(arguments.text("--kernels")));
    for (const CaptureEvent& event : capture.events) {
        if (event.kind == CaptureEvent::Launch)
            filter.kernels.insert(event.title);
    }
    std::erase_if(filter.kernels, [&](const std::string& name) { return !pattern.matches(name); });
    if (filter.kernels.empty())
        return fail(ErrorKind::BadArgument, "No kernel of the capture matches \"{}\".", arguments.text("--kernels"));
    return filter;
}

Result<void> storeLayout(const Arguments& arguments, const Capture& capture)
{
    if (!arguments.has("--name"))
        return fail(ErrorKind::BadArgument, "Say which buffer the layout is for, with --name.");
    const size_t index = TB_TRY(findResource(capture, arguments.text("--name")));
    const CapturedResource& resource = capture.resources[index];
    if (!resource.buffer)
        return fail(ErrorKind::BadArgument, "{} is no buffer, and so has the shape that the program gave it.",
                    resource.name);
    const std::string text = arguments.text("--layout");
    if (toLower(trimmed(text)) == "guess")
        return chooseLayout(capture, index, std::nullopt);
    const BufferLayout layout = TB_TRY(parseBufferLayout(text, resource.buffer->bytes));
    return chooseLayout(capture, index, layout);
}

Result<Answer> reportHistory(Invocation& invocation, const Capture& capture, const EventFilter& filter)
{
    const Arguments& arguments = invocation.arguments();
    if (!filter.resource)
        return fail(ErrorKind::BadArgument, "Say which buffer or array the element is of, with --name.");
    Index index;
    for (const std::string& word : split(plainAscii(arguments.text("--at")), " ,;()[]")) {
        if (!word.empty() && !parseUnsigned(word))
            return fail(ErrorKind::BadArgument, "--at takes an index such as 40,100, and \"{}\" is no whole number.",
                        word);
        if (!word.empty())
            index.push_back(*parseUnsigned(word));
    }
    const ElementHistory history = TB_TRY(findHistory(capture, *filter.resource, index, 0, invocation.progress()));
    Report& report = invocation.report();
    report.json().update(
        {{"name", capture.resources[*filter.resource].name}, {"index", index}, {"history", Json::array()}});
    for (const ElementHistory::Entry& entry : history.entries) {
        const CaptureEvent& event = capture.events[entry.event];
        Json values = Json::array();
        for (const Number number : entry.numbers)
            values.push_back(jsonExact(number));
        report.json()["history"].push_back({{"event", entry.event},
                                            {"launch", event.launch},
                                            {"title", event.title},
                                            {"values", values},
                                            {"text", entry.text}});
        report.line("{:>4}  {:<14}  {}", event.number, entry.text, readableKernelName(event.title));
    }
    if (history.entries.empty())
        report.line("{} has no snapshot.", capture.resources[*filter.resource].name);
    return Answer::Yes;
}

Result<Answer> reportDifference(Invocation& invocation, const Capture& capture)
{
    double tolerance = 0;
    TB_TRY(invocation.arguments().read("--max-abs", tolerance, parseFinite));
    if (tolerance < 0)
        return fail(ErrorKind::BadArgument, "--max-abs must not be negative.");
    const Capture other = TB_TRY(readSecondRun(invocation.arguments().text("--diff"), capture));
    const RunComparison comparison =
        TB_TRY(attempting("compare the runs", compareRuns(capture, other, tolerance, invocation.progress())));
    Report& report = invocation.report();
    report.json().update(
        {{"identical", comparison.isIdentical}, {"launches", comparison.launches}, {"first", nullptr}});
    report.line("{}", comparison.text());
    if (const std::optional<RunDifference>& first = comparison.first) {
        report.json()["first"] = {{"launch", first->launch},
                                  {"kernel", first->kernel.empty() ? Json() : Json(first->kernel)},
                                  {"name", first->name},
                                  {"max_abs", first->maxAbs ? jsonNumber(static_cast<double>(*first->maxAbs)) : Json()},
                                  {"index", first->index},
                                  {"event", first->event},
                                  {"files", Json::array()}};
        const std::array snapshots{
            first->resource ? capture.snapshotAt(first->event, *first->resource) : nullptr,
            first->resource ? comparison.alignment.counterpart(capture, other, first->event, *first->resource)
                            : nullptr};
        for (const CapturedSnapshot* snapshot : snapshots) {
            if (snapshots[0] == nullptr || snapshots[1] == nullptr)
                break;
            report.json()["first"]["files"].push_back(snapshot->file.string());
            report.line("      {}", std::filesystem::proximate(snapshot->file).string());
        }
    }
    report.notes(comparison.notes);
    return !comparison.first && comparison.isComplete ? Answer::Yes : Answer::No;
}

Result<void> checkCombination(const Arguments& arguments)
{
    if (!arguments.has("DIR"))
        return fail(ErrorKind::BadArgument, "Name the folder of a capture.");
    if (arguments.has("--max-abs") && !arguments.has("--diff"))
        return fail(ErrorKind::BadArgument, "--max-abs is the tolerance of --diff. Name a second capture with that.");
    for (const char* other : {"--kernels", "--name", "--at", "--layout"}) {
        if (arguments.has("--diff") && arguments.has(other))
            return fail(ErrorKind::BadArgument, "--diff compares whole runs, and does not take {}.", other);
    }
    if (arguments.has("--at") && arguments.has("--kernels"))
        return fail(ErrorKind::BadArgument, "--at lists every change of an element, and does not take --kernels.");
    return {};
}

Result<Answer> runEvents(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    TB_TRY(checkCombination(arguments));
    Capture capture = TB_TRY(readCapture(arguments.text("DIR")));
    if (arguments.has("--diff"))
        return reportDifference(invocation, capture);
    const EventFilter filter = TB_TRY(filterOf(arguments, capture));
    if (arguments.has("--layout")) {
        TB_TRY(attempting("use --layout", storeLayout(arguments, capture)));
        capture = TB_TRY(readCapture(capture.folder));
    }
    if (arguments.has("--at"))
        return reportHistory(invocation, capture, filter);
    reportEvents(invocation.report(), capture, filter);
    return Answer::Yes;
}

} // namespace

Verb eventsVerb()
{
    return {"events", "List the events of a capture with their snapshots, or find where two runs begin to differ",
            "texelbench-cli events run1",
            Options{{"DIR", "PATH", "The capture's folder"},
                    {"--kernels", "REGEX", "List only the launches whose kernel's name has a match"},
                    {"--name", "NAME", "List only the events that touch this buffer or array, such as \"Buffer 2\""},
                    {"--at", "INDEX",
                     "With --name: one element's value after each event that changed it; slowest axis first"},
                    {"--layout", "LAYOUT",
                     "With --name: the buffer's type and shape from now on, such as \"f32 (480, 640)\", or guess"},
                    {"--diff", "DIR", "A second capture, to compare with launch by launch"},
                    {"--max-abs", "T", "With --diff: the largest difference that is allowed; 0 by default"}},
            runEvents};
}

} // namespace tb::cli
