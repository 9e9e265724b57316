#include "capture/LogReader.h"

#include "capture/RecordText.h"
#include "capture/ShownRecords.h"
#include "model/DescriptorText.h"
#include "sampler/SamplerRules.h"

#include <fstream>

namespace tb {
namespace {

/// Deeper ranges count as the one that they are in. A program that forgets to pop has thousands.
constexpr size_t kDeepestRange = 16;

void describeChange(const CaptureRecord& record, CaptureEvent& event)
{
    const std::string moment = record.value("before", "");
    event.title = moment == "nan" ? "Before the launch" : moment == "read" ? "Before the copy" : "Changed earlier";
    if (moment.empty())
        event.details = "by the host, by work that is left out, through a pointer that is not followed, or by a write "
                        "out of bounds";
}

void describeRefusedLaunch(const CaptureRecord& record, CaptureEvent& event)
{
    // No GPU has allowed more.
    constexpr size_t kMostThreads = 1024;
    const auto grid = record.at("grid").get<std::array<size_t, 3>>();
    const auto block = record.at("block").get<std::array<size_t, 3>>();
    const size_t threads = checkedProduct(block[0], block[1], block[2]);
    event.title = fmt::format("The launch of {} failed with {}", printable(shortKernelName(event.title)),
                              record.at("error").get<std::string>());
    event.details = fmt::format("grid {}, block {}", record["grid"].dump(), record["block"].dump());
    event.problems = {{"launch",
                       threads > kMostThreads
                           ? fmt::format("A block has {} threads, and may have {}.", threads, kMostThreads)
                       : checkedProduct(threads, grid[0], grid[1], grid[2]) == 0
                           ? "It has no threads."
                           : "Its sizes, its registers or its shared memory may be more than the GPU allows.",
                       "The kernel did not run."}};
}

} // namespace

LogReader::LogReader(Capture& capture, BufferLog& buffers)
    : m_capture(capture), m_buffers(buffers), m_launches(buffers, [this](size_t id) {
          return std::pair(m_resources.at(id), m_capture.resources[m_resources.at(id)].name);
      })
{
}

void LogReader::read(const Path& path)
{
    m_buffers.beginProcess();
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

const CapturedResource* LogReader::resourceOf(const CaptureRecord& record) const
{
    return record.contains("resource") ? &m_capture.resources[m_resources.at(record["resource"])] : nullptr;
}

Path LogReader::fileOf(const CaptureRecord& record) const
{
    // Only the name, so that a log cannot point outside its folder.
    const Path name = Path(record.value("file", "")).filename();
    return name.empty() ? name
                        : Path(fmt::format("{}/{}/{}", m_capture.folder.native(), kCaptureArraysName, name.native()));
}

std::optional<size_t> LogReader::rangeOf(const CaptureRecord& record) const
{
    const auto found = record.contains("range") ? m_ranges.find(record["range"]) : m_ranges.end();
    return found != m_ranges.end() ? std::optional(found->second) : std::nullopt;
}

CaptureEvent& LogReader::eventNamedBy(const CaptureRecord& record) const
{
    return m_capture.events[m_events.at(record.at("event"))];
}

void LogReader::take(const CaptureRecord& record)
{
    const auto& type = record.at("type").get_ref<const std::string&>();
    if (type == "process") {
        m_process = record.at("pid");
        m_capture.usedCuda = true;
    } else if (type == "device") {
        m_limits = profileFromJson(record.at("profile").dump()).value_or(m_limits);
    } else if (type == "refusal") {
        m_capture.notes.push_back("Nothing was recorded. " + record.at("text").get<std::string>());
    } else if (type == "timing") {
        eventNamedBy(record).seconds = record.at("seconds").get<double>();
    } else if (type == "note") {
        m_capture.notes.push_back(printable(record.at("text").get<std::string>()));
        m_capture.endsEarly = m_capture.endsEarly || record.value("ends_early", false);
    } else if (type == "show" || type == "figures") {
        takeShown(record);
    } else if (type == "snapshot" || type == "contents") {
        takeSnapshot(record);
    } else if (type == "nan") {
        takeNan(record);
    } else if (type == "grow") {
        m_buffers.grow(record);
    } else if (type == "range") {
        const std::optional<size_t> parent = rangeOf(record);
        const size_t depth = parent ? m_capture.ranges[*parent].depth + 1 : 0;
        if (depth < kDeepestRange)
            m_capture.ranges.push_back({printable(record.at("name").get<std::string>()), parent, depth});
        m_ranges[record.at("id")] = depth < kDeepestRange ? m_capture.ranges.size() - 1 : *parent;
    } else if (const auto kind =
                   parseEnum<CaptureEvent::Kind>(type == "fault" ? "failure" : type, CaptureEvent::kKindNames)) {
        const size_t id = record.at("id");
        m_capture.events.push_back(eventOf(*kind, record));
        m_events[id] = m_capture.events.size() - 1;
    }
}

void LogReader::takeShown(const CaptureRecord& record)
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

void LogReader::takeSnapshot(const CaptureRecord& record)
{
    std::vector<CapturedSnapshot>& snapshots = eventNamedBy(record).snapshots;
    CapturedSnapshot snapshot = record.contains("buffer")
                                    ? m_buffers.snapshotOf(record, fileOf(record), eventNamedBy(record))
                                    : CapturedSnapshot{m_resources.at(record.at("resource")), fileOf(record),
                                                       record.value("skipped", ""), record.value("nans", size_t{0})};
    const std::optional<Descriptor> array =
        snapshot.bytes || snapshot.file.empty() ? std::nullopt : resourceOf(record)->descriptor;
    const size_t bytes = snapshot.bytes ? snapshot.bytes->count : array ? arrayBytes(*array) : 0;
    for (const CaptureRecord& each : record.value("unwritten", CaptureRecord::array())) {
        const ByteRuns runs{each.at(0), each.at(1), each.at(2), each.at(3)};
        if (checkedAdd(runs.offset, checkedProduct(runs.count - 1, std::max<size_t>(runs.stride, 1))) < bytes)
            snapshot.unwritten.push_back(runs);
    }
    // With several threads, an event can get a second, newer snapshot of an array.
    std::erase_if(snapshots, [&](const CapturedSnapshot& older) { return older.resource == snapshot.resource; });
    snapshots.push_back(std::move(snapshot));
}

void LogReader::takeNan(const CaptureRecord& record)
{
    CaptureEvent& event = eventNamedBy(record);
    const size_t resource =
        record.contains("buffer") ? m_buffers.pointerOf(record, {}).resource : m_resources.at(record.at("resource"));
    const MadeNan nan{0, resource, record.at("is_nan"), record.at("at"), record.at("count"), event.time};
    if (const std::optional<ValueType> type = valueTypeNamed(record.at("element").get<std::string>());
        type && record.contains("buffer"))
        m_buffers.noteType(resource, *type, kLookOfValues);
    if (!m_capture.madeNan || nan.time < m_capture.madeNan->time)
        m_capture.madeNan = nan;
}

void LogReader::addResource(const CaptureRecord& record)
{
    Descriptor descriptor = descriptorOfRecord(record.at("descriptor")).value();
    descriptor.mipLevels = std::min(descriptor.mipLevels, descriptor.fullMipCount());
    descriptor.offset = 0;
    if (!descriptor.format.hasLegalChannels() || descriptor.width == 0)
        throw std::range_error("no driver makes this array");
    m_resources[record.at("resource")] = m_capture.resources.size();
    m_capture.resources.push_back(
        {fmt::format("{} {}", descriptor.memory == Memory::Array ? "Array" : "Memory", m_capture.resources.size() + 1),
         descriptor});
}

void LogReader::describeTexture(const CaptureRecord& record, CaptureEvent& event) const
{
    const Descriptor& descriptor = m_capture.resources[event.resource.value()].descriptor.value();
    event.title = "Texture object";
    if (record.contains("buffer")) {
        const BufferLog::Pointer under = m_buffers.noteTexture(record, descriptor);
        event.reached.push_back(under.resource);
        event.details += " in " + m_buffers.nameOf(under);
    }
    if (const Result<Sampler> sampler = samplerOfRecord(record, descriptor)) {
        event.sampler = *sampler;
        event.details +=
            (record.contains("level") ? " level " + record["level"].dump() : "") + ": " + samplerText(*sampler);
        event.problems = validate(descriptor, m_limits).problems;
        if (event.problems.empty() && checkSampling(descriptor, {*sampler}) && !record.contains("level"))
            event.problems = samplingWarnings(descriptor, {*sampler});
    }
}

void LogReader::describeCopy(const CaptureRecord& record, CaptureEvent& event) const
{
    const std::array sides{&record.at("source"), &record.at("target")};
    std::array<std::string, 2> buffers;
    for (size_t side = 0; side < 2; ++side) {
        if (const CapturedResource* own = resourceOf(*sides[side]))
            event.reached.push_back(*(event.resource = own - m_capture.resources.data()));
        if (!sides[side]->contains("buffer"))
            continue;
        const CapturedResource* array = resourceOf(*sides[1 - side]);
        const BufferLog::Pointer start =
            m_buffers.noteCopy(record, *sides[side], array != nullptr ? &array->descriptor.value() : nullptr);
        buffers[side] = m_buffers.nameOf(start);
        event.reached.push_back(start.resource);
    }
    if (!event.resource && !event.reached.empty())
        event.resource = event.reached.back();
    m_buffers.noteCompanions(event.reached);
    event.details = copyText(record, [this](const CaptureRecord& side) { return resourceOf(side); }, buffers);
    event.bytes = checkedProduct(record.at("width_bytes"), record.at("height"), record.at("depth").get<size_t>());
    event.seconds = record.at("seconds").is_number() ? std::optional(record["seconds"].get<double>()) : std::nullopt;
}

void LogReader::describeFault(const CaptureRecord& record, CaptureEvent& event) const
{
    const std::string error = record.at("error");
    event.isFault = true;
    if (record.at("event").is_null()) {
        event.title = "The GPU faulted with " + error;
        event.problems = {{"fault", "The work that caused it was not followed.",
                           "Record with snapshots after kernels to have it named."}};
        return;
    }
    const CaptureEvent& launch = eventNamedBy(record);
    const size_t others = record.at("others");
    event.title = fmt::format("{} {} with {}", shortKernelName(launch.title),
                              others == 0 ? "faulted" : "may have faulted", error);
    event.details = launch.details;
    event.launch = launch.launch;
    event.arguments = launch.arguments;
    event.reached = launch.reached;
    std::string message =
        launch.arguments.empty() ? "" : fmt::format("Its arguments were {}.", argumentsText(launch.arguments));
    if (others > 0)
        message += fmt::format(" Launches on {} were running too.", counted(others, "other stream"));
    const bool hasState = !launch.isLeftOut && !m_capture.isUntilNan;
    event.problems = {
        {"fault", std::string(trimmed(message)),
         hasState ? "The snapshots up to it have the state before it."
         : launch.launch
             ? fmt::format(
                   "The GPU's memory went with the fault. For the state before it, record launch {} with snapshots.",
                   *launch.launch)
             : "The GPU's memory went with the fault. For the state before it, record this kernel too."}};
}

CaptureEvent LogReader::eventOf(CaptureEvent::Kind kind, const CaptureRecord& record)
{
    CaptureEvent event{kind, record.at("time"), m_process, record.value("call", "")};
    event.range = rangeOf(record);
    if (kind == CaptureEvent::Create)
        addResource(record);
    for (const char* side : {"source", "target", ""}) {
        if (const CapturedResource* resource = resourceOf(record.contains(side) ? record[side] : record)) {
            event.resource = resource - m_capture.resources.data();
            event.details = resource->name;
        }
    }
    switch (kind) {
    case CaptureEvent::Create: event.details += ": " + summary(*m_capture.resources.back().descriptor); break;
    case CaptureEvent::Texture: describeTexture(record, event); break;
    case CaptureEvent::Surface: event.title = "Surface object"; break;
    case CaptureEvent::Copy: describeCopy(record, event); break;
    case CaptureEvent::Launch: m_launches.describe(record, event); break;
    case CaptureEvent::Allocate: m_buffers.describeAllocation(record, event); break;
    case CaptureEvent::Free: m_buffers.describeFree(record, event); break;
    case CaptureEvent::Change: describeChange(record, event); break;
    case CaptureEvent::Failure:
        if (record["type"] == "fault") {
            describeFault(record, event);
        } else if (record.at("subject") == "launch") {
            describeRefusedLaunch(record, event);
        } else {
            event.title += " failed with " + record.at("error").get<std::string>();
            explainFailure(record, m_limits, [this](const CaptureRecord& fields) { return resourceOf(fields); }, event);
        }
        break;
    case CaptureEvent::Unrecorded:
        event.title = "Not recorded";
        event.details = record.at("text");
        break;
    default: break;
    }
    return event;
}

} // namespace tb
