#include "app/cli/EventsReport.h"

#include "app/cli/ArrayReport.h"
#include "base/Fields.h"
#include "capture/KernelSignature.h"
#include "model/DescriptorText.h"

namespace tb::cli {
namespace {

Json snapshotJson(const Capture& capture, const CapturedSnapshot& s)
{
    Json json{{"array", s.resource},
              {"name", s.shown ? s.shown->name : capture.resources[s.resource].name},
              {"file", s.file.empty() ? Json() : Json(s.file.string())},
              {"skipped", s.skipped},
              {"nans", s.nans}};
    if (s.bytes)
        json.update(
            {{"bytes_file", s.bytes->file.string()}, {"infinities", s.infinities}, {"zeros_at_end", s.zerosAtEnd}});
    if (!s.shown) {
        json["unwritten"] = s.unwrittenElements;
        return json;
    }
    const StepStatistics& figures = s.shown->figures;
    json.update({{"step", figures.step},
                 {"min", jsonNumber(figures.lowest)},
                 {"max", jsonNumber(figures.highest)},
                 {"mean", jsonNumber(figures.mean)},
                 {"infinities", figures.infinities},
                 {"axes", s.shown->settings.axes}});
    return json;
}

Json argumentsJson(const CaptureEvent& event)
{
    Json all = Json::array();
    for (const CapturedArgument& argument : event.arguments) {
        Json& json = all.push_back({{"type", argument.type}, {"value", argument.value}, {"targets", Json::array()}});
        for (const CapturedArgument::Target& target : argument.targets)
            json["targets"].push_back({{"array", target.resource}, {"offset", target.offset}});
    }
    return all;
}

Json eventJson(const Capture& capture, const CaptureEvent& event)
{
    Json json{{"kind", CaptureEvent::kKindNames[event.kind]},
              {"number", event.number},
              {"time", event.time},
              {"process", event.process},
              {"title", event.title},
              {"details", event.details},
              {"array", event.resource},
              {"problems", Json::array()},
              {"snapshots", Json::array()}};
    if (event.kind == CaptureEvent::Copy)
        json.update({{"bytes", event.bytes}, {"seconds", event.seconds}});
    if (event.kind == CaptureEvent::Launch)
        json["launch"] = event.launch;
    if (event.kind == CaptureEvent::Launch || !event.arguments.empty())
        json["arguments"] = argumentsJson(event);
    if (event.sampler)
        json["sampler"] = fieldsToJson(*event.sampler);
    std::vector<std::string> ranges;
    for (std::optional<size_t> range = event.range; range; range = capture.ranges[*range].parent)
        ranges.insert(ranges.begin(), capture.ranges[*range].name);
    if (!ranges.empty())
        json["ranges"] = ranges;
    for (const Problem& problem : event.problems)
        json["problems"].push_back(problemJson(problem));
    for (const CapturedSnapshot& snapshot : event.snapshots)
        json["snapshots"].push_back(snapshotJson(capture, snapshot));
    return json;
}

Json resourceJson(const CapturedResource& resource)
{
    const std::optional<CapturedBuffer>& buffer = resource.buffer;
    // A buffer has the fields of an array too, as linear memory of bytes.
    Json json = buffer
                    ? descriptorJson(Descriptor::of(Shape::Linear, {buffer->bytes, 1, 1}, 1, Format(Encoding::U8, 1)))
                : resource.descriptor ? descriptorJson(*resource.descriptor)
                                      : Json::object();
    json["name"] = resource.name;
    if (!buffer)
        return json;
    Json guesses = Json::array();
    for (const LayoutGuess& guess : buffer->guesses)
        guesses.push_back(
            {{"layout", layoutText(guess.layout)}, {"type_from", guess.typeFrom}, {"shape_from", guess.shapeFrom}});
    json["tensor"] = fieldsToJson(buffer->layout());
    json["buffer"] = {{"kind", buffer->kind},        {"address", buffer->address},  {"bytes", buffer->bytes},
                      {"in_pool", buffer->isInPool}, {"is_guess", !buffer->chosen}, {"guesses", guesses}};
    return json;
}

void printEvent(Report& report, const Capture& capture, const CaptureEvent& event, const std::string& indent)
{
    report.line("{:>4}  {}{}{}{}{}", event.number, indent,
                event.kind == CaptureEvent::Launch ? readableKernelName(event.title) : event.title,
                event.details.empty() ? "" : "  ", event.details,
                event.seconds ? " in " + formatSeconds(*event.seconds) : "");
    if (event.kind == CaptureEvent::Launch && !event.arguments.empty())
        report.line("      {}({})", indent, argumentsText(event.arguments));
    for (const Problem& problem : event.problems)
        report.line("      {}{}", indent, trimmed(problem.message + " " + problem.fix));
    for (const CapturedSnapshot& s : event.snapshots) {
        const std::string remarks = s.shown ? "" : s.remarks();
        report.line(
            "      {}{}: {}{}{}", indent, s.shown ? capture.changesText(event) : capture.resources[s.resource].name,
            s.file.empty() ? "skipped, because " + s.skipped : s.file.lexically_relative(capture.folder).string(),
            remarks.empty() ? "" : ", ", remarks);
    }
}

/// Of one buffer with its other guesses, or of all that have a snapshot.
void printBuffers(Report& report, const Capture& capture, std::optional<size_t> only)
{
    std::set<size_t> listed;
    for (const CaptureEvent& event : capture.events) {
        for (const CapturedSnapshot& snapshot : event.snapshots)
            listed.insert(snapshot.resource);
    }
    for (const size_t index : only ? std::set{*only} : listed) {
        const std::optional<CapturedBuffer>& buffer = capture.resources[index].buffer;
        if (!buffer)
            continue;
        report.line("{} is {}, {}.", capture.resources[index].name, layoutText(buffer->layout()), buffer->originText());
        for (const LayoutGuess& guess : buffer->guesses) {
            if (only && guess.layout != buffer->layout())
                report.line("      or {}, from {}", layoutText(guess.layout), guess.shapeFrom);
        }
    }
}

} // namespace

Json firstNanJson(const Capture& capture)
{
    const auto nan = capture.firstNan();
    if (!nan)
        return {};
    const CaptureEvent& event = capture.events[nan->first];
    Json json{{"event", nan->first}, {"array", nan->second}};
    if (!capture.madeNan)
        return json;
    const auto fileOf = [](const CapturedSnapshot* snapshot) {
        return snapshot != nullptr && !snapshot->file.empty() ? Json(snapshot->file.string()) : Json();
    };
    json.update({{"launch", event.launch},
                 {"kernel", event.title},
                 {"arguments", argumentsJson(event)},
                 {"name", capture.resources[nan->second].name},
                 {"kind", capture.madeNan->isNan ? "nan" : "infinity"},
                 {"count", capture.madeNan->count},
                 {"index", capture.indexOfMadeNan()},
                 {"byte", capture.madeNan->byte},
                 {"before", fileOf(capture.snapshotBefore(nan->first, nan->second))},
                 {"after", fileOf(capture.snapshotAt(nan->first, nan->second))}});
    return json;
}

void reportEvents(Report& report, const Capture& capture, const EventFilter& filter)
{
    std::vector<std::string> summary;
    for (const Note& note : capture.summary())
        summary.push_back(note.text);
    report.json().update({{"command", capture.command},
                          {"summary", summary},
                          {"first_nan", firstNanJson(capture)},
                          {"arrays", Json::array()},
                          {"events", Json::array()}});
    for (const CapturedResource& resource : capture.resources)
        report.json()["arrays"].push_back(resourceJson(resource));
    for (const OutlineRow& row : outlineOf(capture, filter)) {
        const std::string indent(2 * row.depth, ' ');
        if (row.range)
            report.line("      {}[{}]", indent, capture.ranges[*row.range].name);
        else if (report.isJson())
            report.json()["events"].push_back(eventJson(capture, capture.events[row.event]));
        else
            printEvent(report, capture, capture.events[row.event], indent);
    }
    printBuffers(report, capture, filter.resource);
    report.line("{}", join(summary, "\n"));
}

} // namespace tb::cli
