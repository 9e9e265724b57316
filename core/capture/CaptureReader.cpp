#include "capture/Capture.h"

#include "capture/BufferViews.h"
#include "capture/LayoutChoices.h"
#include "capture/LogReader.h"
#include "io/Folders.h"

namespace tb {
namespace {

/// The fields of a JSON object that are whole before its text breaks off.
CaptureRecord leadingFields(const std::string& text)
{
    using Event = CaptureRecord::parse_event_t;
    CaptureRecord fields = CaptureRecord::object();
    std::string key;
    const auto collect = [&](int depth, Event event, CaptureRecord& parsed) {
        if (depth == 1 && event == Event::key)
            key = parsed.get<std::string>();
        else if (depth == 1 && (event == Event::value || event == Event::array_end || event == Event::object_end))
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
    capture.isUntilNan = index.value("settings", CaptureRecord::object()).value("until_nan", false);
    capture.programId = index.value("program_id", "");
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

/// Puts the events of all processes in the order of time.
void orderEvents(Capture& capture)
{
    if (!std::ranges::is_sorted(capture.events, {}, &CaptureEvent::time))
        std::ranges::stable_sort(capture.events, {}, &CaptureEvent::time);
    const double start = capture.events.empty() ? 0 : capture.events.front().time;
    for (CaptureEvent& event : capture.events) {
        event.number = &event - capture.events.data() + 1;
        if (capture.madeNan && event.time == capture.madeNan->time)
            capture.madeNan->event = event.number - 1;
        event.time -= start;
        capture.isShown = capture.isShown || event.kind == CaptureEvent::Show;
    }
}

void skipSnapshotsWithoutFiles(Capture& capture)
{
    for (CaptureEvent& event : capture.events) {
        for (CapturedSnapshot& snapshot : event.snapshots) {
            const Path& file = snapshot.storedFile();
            std::error_code error;
            const size_t size = file.empty() ? 0 : file_size(file, error);
            if (error || (snapshot.bytes && size < kBufferHeaderBytes + snapshot.bytes->count))
                snapshot = {.resource = snapshot.resource,
                            .skipped = fmt::format("{} is {}", file.filename().string(),
                                                   error ? "missing from the capture" : "cut short"),
                            .nans = snapshot.nans,
                            .shown = snapshot.shown};
        }
    }
}

void linkSnapshots(Capture& capture)
{
    std::vector<std::optional<size_t>> nans(capture.resources.size());
    for (CaptureEvent& event : capture.events) {
        for (CapturedSnapshot& snapshot : event.snapshots) {
            if (snapshot.file.empty())
                continue;
            snapshot.isFirst = !nans[snapshot.resource];
            snapshot.nansBefore = std::exchange(nans[snapshot.resource], snapshot.nans).value_or(0);
        }
    }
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
    const Path folder = (captureFolderOf(absolute(path, error)) / "").parent_path();
    std::vector<Path> logs = entriesMatching(folder, kCaptureLogPattern);
    std::erase_if(logs, [&](const Path& log) { return !is_regular_file(log, error); });
    std::ranges::sort(logs, naturalLess, [](const Path& log) -> std::string_view { return log.native(); });
    Capture capture = TB_TRY(attempting(attempt, readIndex(folder, !logs.empty())));
    BufferLog buffers;
    for (const Path& log : logs)
        LogReader(capture, buffers).read(log);
    orderEvents(capture);
    skipSnapshotsWithoutFiles(capture);
    buffers.moveInto(capture);
    takeChoices(capture);
    applyLayouts(capture);
    linkSnapshots(capture);
    return capture;
}

} // namespace tb
