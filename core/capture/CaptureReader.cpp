#include "capture/Capture.h"

#include "capture/Records.h"
#include "capture/ShownRecords.h"
#include "io/Folders.h"
#include "model/DescriptorText.h"
#include "model/Profile.h"
#include "sampler/SamplerRules.h"

#include <fstream>

namespace tb {
namespace {

/// Reads one process's log into the capture.
class LogReader {
public:
    explicit LogReader(Capture& capture) : m_capture(capture) {}

    void read(const Path& path)
    {
        std::ifstream file(path);
        size_t damaged = file ? 0 : 1;
        for (std::string line; std::getline(file, line);) {
            try {
                take(CaptureRecord::parse(line));
            } catch (const std::exception&) {
                ++damaged;
            }
        }
        if (damaged > 0)
            m_capture.notes.push_back(
                fmt::format("{} of {} could not be read.", counted(damaged, "line"), path.filename().string()));
    }

private:
    const CapturedResource* resourceOf(const CaptureRecord& record) const
    {
        return record.contains("resource") ? &m_capture.resources[m_resources.at(record["resource"])] : nullptr;
    }

    void take(const CaptureRecord& record)
    {
        const std::string type = record.at("type");
        if (type == "process") {
            m_process = record.at("pid");
            m_capture.usedCuda = true;
        } else if (type == "device") {
            m_limits = profileFromJson(record.at("profile").dump()).value_or(m_limits);
        } else if (type == "refusal") {
            m_capture.notes.push_back("Nothing was recorded. " + record.at("text").get<std::string>());
        } else if (type == "timing") {
            m_capture.events[m_events.at(record.at("event"))].seconds = record.at("seconds").get<double>();
        } else if (type == "note") {
            m_capture.notes.push_back(printable(record.at("text").get<std::string>()));
        } else if (type == "show" || type == "figures") {
            takeShown(record);
        } else if (type == "snapshot") {
            std::vector<CapturedSnapshot>& snapshots = m_capture.events[m_events.at(record.at("event"))].snapshots;
            const size_t resource = m_resources.at(record.at("resource"));
            // With several threads, an event can get a second, newer snapshot of an array.
            std::erase_if(snapshots, [&](const CapturedSnapshot& older) { return older.resource == resource; });
            snapshots.push_back(
                {resource, fileOf(record), record.value("skipped", ""), record.value("nans", size_t{0})});
        } else if (const auto kind = parseEnum<CaptureEvent::Kind>(type, CaptureEvent::kKindNames)) {
            const size_t id = record.at("id");
            m_capture.events.push_back(eventOf(*kind, record));
            m_events[id] = m_capture.events.size() - 1;
        }
    }

    Path fileOf(const CaptureRecord& record) const
    {
        // Only the name, so that a log cannot point outside its folder.
        const Path name = Path(record.value("file", "")).filename();
        return name.empty() ? name : m_capture.folder / kCaptureArraysName / name;
    }

    void takeShown(const CaptureRecord& record)
    {
        const auto shown = std::make_shared<const Shown>(shownOfRecord(record));
        const Path file = fileOf(record);
        const bool isPlotted = record.value("plotted", true);
        const auto [known, isNew] = m_resources.emplace(shown->resource, m_capture.resources.size());
        if (isNew)
            m_capture.resources.push_back({shown->title});
        if (record["type"] == "show")
            m_capture.addShown(shown, known->second, isPlotted).snapshots.front().file = file;
        else
            m_capture.resources[known->second].figures.push_back(shown->figures);
    }

    void addResource(const CaptureRecord& record)
    {
        Descriptor descriptor = descriptorOfRecord(record.at("descriptor")).value();
        descriptor.mipLevels = std::min(descriptor.mipLevels, descriptor.fullMipCount());
        descriptor.offset = 0;
        if (!descriptor.format.hasLegalChannels() || descriptor.width == 0)
            throw std::range_error("no driver makes this array");
        m_resources[record.at("resource")] = m_capture.resources.size();
        m_capture.resources.push_back({fmt::format("{} {}", descriptor.memory == Memory::Array ? "Array" : "Memory",
                                                   m_capture.resources.size() + 1),
                                       descriptor});
    }

    void describeTexture(const CaptureRecord& record, CaptureEvent& event) const
    {
        const Descriptor& descriptor = m_capture.resources[event.resource.value()].descriptor.value();
        event.title = "Texture object";
        if (const Result<Sampler> sampler = samplerOfRecord(record, descriptor)) {
            event.sampler = *sampler;
            event.details +=
                (record.contains("level") ? " level " + record["level"].dump() : "") + ": " + samplerText(*sampler);
            event.problems = validate(descriptor, m_limits).problems;
            if (event.problems.empty() && checkSampling(descriptor, {*sampler}) && !record.contains("level"))
                event.problems = samplingWarnings(descriptor, {*sampler});
        }
    }

    CaptureEvent eventOf(CaptureEvent::Kind kind, const CaptureRecord& record)
    {
        const ResourceLookup lookUp = [this](const CaptureRecord& fields) { return resourceOf(fields); };
        CaptureEvent event{kind, record.at("time"), m_process, record.value("call", "")};
        if (kind == CaptureEvent::Create)
            addResource(record);
        for (const CaptureRecord& holder : {record.value("source", CaptureRecord::object()),
                                            record.value("target", CaptureRecord::object()), record}) {
            if (const CapturedResource* resource = resourceOf(holder)) {
                event.resource = resource - m_capture.resources.data();
                event.details = resource->name;
            }
        }
        switch (kind) {
        case CaptureEvent::Create: event.details += ": " + summary(*m_capture.resources.back().descriptor); break;
        case CaptureEvent::Texture: describeTexture(record, event); break;
        case CaptureEvent::Surface: event.title = "Surface object"; break;
        case CaptureEvent::Copy:
            event.details = copyText(record, lookUp);
            event.bytes =
                checkedProduct(record.at("width_bytes"), record.at("height"), record.at("depth").get<size_t>());
            event.seconds =
                record.at("seconds").is_number() ? std::optional(record["seconds"].get<double>()) : std::nullopt;
            break;
        case CaptureEvent::Launch:
            event.title = record.at("name");
            event.details = "launch " + record.at("number").dump() +
                            (record.contains("grid")
                                 ? fmt::format(", grid {}, block {}", record["grid"].dump(), record.at("block").dump())
                                 : "");
            break;
        case CaptureEvent::Failure:
            event.title += " failed with " + record.at("error").get<std::string>();
            explainFailure(record, m_limits, lookUp, event);
            break;
        case CaptureEvent::Unrecorded:
            event.title = "Not recorded";
            event.details = record.at("text");
            break;
        default: break;
        }
        return event;
    }

    Capture& m_capture;
    int m_process = 0;
    Limits m_limits = h100Profile();
    std::map<size_t, size_t> m_resources; ///< From the log's numbers to the capture's, as is the next.
    std::map<size_t, size_t> m_events;
};

/// The fields of a JSON object that are whole before its text breaks off.
CaptureRecord leadingFields(const std::string& text)
{
    using Event = CaptureRecord::parse_event_t;
    CaptureRecord fields = CaptureRecord::object();
    std::string key;
    const auto collect = [&](int depth, Event event, CaptureRecord& parsed) {
        if (depth == 1 && event == Event::key)
            key = parsed.get<std::string>();
        else if (depth == 1 && (event == Event::value || event == Event::array_end))
            fields[key] = parsed;
        return true;
    };
    std::ignore = CaptureRecord::parse(text, collect, false);
    return fields;
}

/// The events need nothing from the index, so where there are logs it may be cut anywhere.
Result<Capture> readIndex(const Path& folder, bool hasLogs)
try {
    const std::string text = TB_TRY(readTextFile(folder / kCaptureIndexName, 16 * kMiB));
    CaptureRecord index = leadingFields(text);
    const bool isWhole = CaptureRecord::accept(text);
    if (!isWhole && hasLogs)
        index.emplace("texelbench_capture", kCaptureVersion);
    if (index.at("texelbench_capture").get<int>() > kCaptureVersion)
        return fail(ErrorKind::UnsupportedFile,
                    "It has version {}, and this Texelbench reads version {}. Update Texelbench.",
                    index["texelbench_capture"].dump(), kCaptureVersion);
    if (!isWhole) {
        Capture capture{folder, index.value("command", std::vector<std::string>()), "has no end on record"};
        capture.notes.push_back(
            fmt::format("{} is cut short or damaged. The events do not depend on it.", kCaptureIndexName));
        return capture;
    }
    Capture capture{folder, index.at("command"), "is still running, or was killed with its capture"};
    capture.isShown = index.value("shown", false);
    if (capture.isShown && capture.command.empty())
        capture.outcome.clear();
    else if (index.value("signal", 0) != 0)
        capture.outcome =
            fmt::format("was ended by signal {}{}", index["signal"].dump(),
                        index.contains("signal_name") ? " (" + index["signal_name"].get<std::string>() + ")" : "");
    else if (index.contains("status"))
        capture.outcome = "ended with status " + index["status"].dump();
    return capture;
} catch (const CaptureRecord::exception&) {
    return fail(ErrorKind::DamagedFile, "{} is not the index of a capture.", kCaptureIndexName);
}

Path captureFolderOf(const Path& path)
{
    return path.filename() == kCaptureIndexName ? path.parent_path() : path;
}

} // namespace

bool isCaptureFolder(const Path& path)
{
    std::error_code ignored;
    return is_regular_file(captureFolderOf(path) / kCaptureIndexName, ignored);
}

Result<Capture> readCapture(const Path& path)
{
    const std::string attempt = fmt::format("open the capture {}", path.string());
    if (!isCaptureFolder(path))
        return Failure(
            Error{ErrorKind::UnreadableFile, fmt::format("It is no folder with a {}.", kCaptureIndexName), attempt});
    std::error_code error;
    const Path folder = captureFolderOf(absolute(path, error));
    std::vector<Path> logs = entriesMatching(folder, kCaptureLogPattern);
    std::erase_if(logs, [&](const Path& log) { return !is_regular_file(log, error); });
    std::ranges::sort(logs, naturalLess, [](const Path& log) -> std::string_view { return log.native(); });
    Capture capture = TB_TRY(attempting(attempt, readIndex(folder, !logs.empty())));
    for (const Path& log : logs)
        LogReader(capture).read(log);

    std::ranges::stable_sort(capture.events, {}, &CaptureEvent::time);
    const double start = capture.events.empty() ? 0 : capture.events.front().time;
    std::vector<size_t> nans(capture.resources.size());
    for (CaptureEvent& event : capture.events) {
        event.time -= start;
        event.number = &event - capture.events.data() + 1;
        capture.isShown = capture.isShown || event.kind == CaptureEvent::Show;
        for (CapturedSnapshot& snapshot : event.snapshots) {
            if (snapshot.file.empty())
                continue;
            snapshot.nansBefore = std::exchange(nans[snapshot.resource], snapshot.nans);
            if (!exists(snapshot.file, error))
                snapshot.skipped =
                    fmt::format("{} is missing from the capture", std::exchange(snapshot.file, {}).filename().string());
        }
    }
    return capture;
}

} // namespace tb
