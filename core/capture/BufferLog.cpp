#include "capture/BufferLog.h"

#include "model/Layout.h"
#include "tensor/Slicing.h"

namespace tb {
namespace {

/// Of each kind, for one buffer. What comes later mostly repeats it.
constexpr size_t kMostEvidence = 12;

template <class T>
void addIfNew(std::vector<T>& all, const T& item)
{
    if (all.size() < kMostEvidence && std::ranges::count(all, item) == 0)
        all.push_back(item);
}

std::optional<ValueType> valueTypeOf(Format format)
{
    if (!hasElements(format))
        return std::nullopt;
    return ValueType{elementTypeOf(format), static_cast<size_t>(format.channels())};
}

} // namespace

size_t BufferLog::addBuffer(CapturedBuffer buffer)
{
    m_resources.push_back({.name = fmt::format("Buffer {}", m_resources.size() + 1), .buffer = std::move(buffer)});
    m_evidence.emplace_back();
    return kFirstBuffer + m_resources.size() - 1;
}

void BufferLog::describeAllocation(const CaptureRecord& record, CaptureEvent& event)
{
    const bool isPitched = record.contains("pitch");
    const CapturedBuffer whole{!isPitched                ? printable(record.at("kind").get<std::string>())
                               : record.at("depth") == 1 ? "pitched"
                                                         : "3d",
                               record.at("address"), record.at("bytes"), record.at("pool")};
    if (whole.bytes == 0 || whole.bytes >= kFirstBuffer * kKiB)
        throw std::range_error("no driver makes this buffer");
    Allocation& allocation = m_allocations[record.at("buffer")] = {whole};
    event.title = event.title.empty() ? "Memory that a kernel was given" : event.title;
    event.bytes = whole.bytes;
    event.details = formatBytes(whole.bytes) + (whole.isInPool ? " for a framework's pool" : "");
    if (whole.isInPool)
        return;
    event.resource = allocation.resources[0] = addBuffer(whole);
    event.details = fmt::format("{}: {}", m_resources.back().name, event.details);
    if (!isPitched)
        return;
    const BufferEvidence::Rows rows{0,
                                    record.at("width_bytes"),
                                    record.at("height"),
                                    record["depth"],
                                    record["pitch"],
                                    checkedProduct(record["pitch"], record["height"].get<size_t>()),
                                    whole.kind == "3d" ? "its 3D allocation" : "its pitched allocation"};
    addRows(*event.resource, rows);
    event.details +=
        fmt::format(", {} bytes x {} x {} at a pitch of {}", rows.width, rows.height, rows.depth, rows.pitch);
}

void BufferLog::describeFree(const CaptureRecord& record, CaptureEvent& event)
{
    const Allocation& allocation = m_allocations.at(record.at("buffer"));
    if (!allocation.whole.isInPool)
        event.resource = allocation.resources.at(0);
    event.details =
        event.resource ? nameOf({*event.resource, 0}) : formatBytes(allocation.whole.bytes) + " of a framework's pool";
}

void BufferLog::grow(const CaptureRecord& record)
{
    Allocation& allocation = m_allocations.at(record.at("buffer"));
    allocation.whole.bytes = std::clamp<size_t>(record.at("bytes"), allocation.whole.bytes, kFirstBuffer * kKiB);
    for (const auto& [offset, resource] : allocation.resources)
        m_resources[resource - kFirstBuffer].buffer->bytes = allocation.whole.bytes - offset;
}

bool BufferLog::contradicts(size_t resource, const Hint& hint)
{
    const BufferEvidence& known = evidenceOf(resource);
    if (hint.type && known.type && hint.type != known.type)
        return true;
    // The agent finds changes in pieces of 16 bytes, and a tensor's last values may have stayed as they were.
    if (!known.runs.empty())
        return (hint.bytes != 0 && hint.bytes != known.runs.front().bytes) ||
               hint.writtenBytes > roundUp(known.runs.front().bytes, 16);
    const size_t length = std::max(hint.bytes, hint.writtenBytes);
    return known.writtenBytes != 0 && length != 0 &&
           (known.writtenBytes > 2 * roundUp(length, 16) || (hint.bytes == 0 && length > 2 * known.writtenBytes));
}

BufferLog::Pointer BufferLog::pointer(size_t allocation, size_t offset, size_t start, const Hint& hint)
{
    Allocation& known = m_allocations.at(allocation);
    if (!known.whole.isInPool)
        return {known.resources.at(0), offset};
    if (offset >= known.whole.bytes || start > offset)
        throw std::range_error("the pointer is outside its allocation");
    // A slice says nothing about the length of its tensor.
    const Hint whole = start == offset ? hint : Hint();
    if (!known.resources.contains(start) || contradicts(known.resources[start], whole)) {
        CapturedBuffer rest = known.whole;
        rest.address += start;
        rest.bytes -= start;
        known.resources[start] = addBuffer(rest);
    }
    const Pointer found{known.resources[start], offset - start};
    evidenceOf(found.resource).writtenBytes = std::max(evidenceOf(found.resource).writtenBytes, whole.writtenBytes);
    if (whole.bytes != 0)
        noteRun(found, whole.bytes);
    return found;
}

BufferLog::Pointer BufferLog::pointerOf(const CaptureRecord& record, const Hint& hint)
{
    return pointer(record.at("buffer"), record.at("offset"), record.value("start", record.at("offset")), hint);
}

std::string BufferLog::nameOf(Pointer pointer) const
{
    const std::string& name = m_resources.at(pointer.resource - kFirstBuffer).name;
    return pointer.offset == 0 ? name : fmt::format("{} + {}", name, pointer.offset);
}

void BufferLog::addRows(size_t resource, BufferEvidence::Rows rows)
{
    if (std::vector<BufferEvidence::Rows>& all = evidenceOf(resource).rows; all.size() < kMostEvidence)
        all.push_back(std::move(rows));
}

void BufferLog::noteRun(Pointer start, std::optional<size_t> bytes)
{
    const CapturedBuffer& buffer = *m_resources.at(start.resource - kFirstBuffer).buffer;
    const size_t all = buffer.bytes;
    if (start.offset < (buffer.isInPool ? 1 : all) && bytes != 0U)
        addIfNew(evidenceOf(start.resource).runs, {start.offset, std::min(bytes.value_or(all), all - start.offset)});
}

void BufferLog::noteType(size_t resource, ValueType type, const std::string& from)
{
    // Bytes are often only the unit of a pitch.
    if (BufferEvidence& known = evidenceOf(resource); !known.type || known.type == ValueType{ElementType::U8})
        std::tie(known.type, known.typeFrom) =
            known.type == type ? std::pair(type, known.typeFrom) : std::pair(type, from);
}

BufferLog::Pointer BufferLog::noteCopy(const CaptureRecord& copy, const CaptureRecord& side, const Descriptor* array)
{
    const size_t width = copy.at("width_bytes");
    const size_t height = copy.at("height");
    const size_t depth = copy.at("depth");
    const bool isRun = height == 1 && depth == 1;
    // Reading a few values says nothing about a tensor, as for one that is printed.
    const bool isRead = &side == &copy.at("source");
    const Pointer start = pointerOf(side, {.bytes = isRun && !isRead ? width : 0});
    const size_t pitch = side.at("pitch");
    if (isRun && roundUp(width, 16) >= evidenceOf(start.resource).writtenBytes)
        noteRun(start, width);
    else if (!isRun)
        addRows(start.resource,
                {start.offset, width, height, depth, pitch, checkedProduct(pitch, side.at("rows").get<size_t>()),
                 depth > 1 ? "a 3D copy" : "a 2D copy"});
    if (const std::optional<ValueType> type = array != nullptr ? valueTypeOf(array->format) : std::nullopt)
        noteType(start.resource, *type, "the array of a copy");
    return start;
}

BufferLog::Pointer BufferLog::noteTexture(const CaptureRecord& texture, const Descriptor& memory)
{
    const std::optional<ValueType> type = valueTypeOf(memory.format);
    const Pointer start = pointerOf(texture, {type});
    if (type)
        noteType(start.resource, *type, "a texture over it");
    if (memory.memory == Memory::Pitched)
        addRows(start.resource,
                {start.offset, rowBytes(memory), memory.height, 1, memory.pitch, 0, "a texture over it"});
    return start;
}

void BufferLog::noteLaunch(size_t resource, const BufferEvidence::Launch& launch, size_t parameter)
{
    addIfNew(evidenceOf(resource).launches, launch);
    if (std::string& key = m_resources[resource - kFirstBuffer].buffer->key; key.empty())
        key = fmt::format("parameter {} of {}", parameter + 1, launch.kernel);
}

void BufferLog::noteCompanions(const std::vector<size_t>& resources)
{
    for (const size_t resource : resources) {
        for (const size_t other : resources) {
            if (resource >= kFirstBuffer && other != resource)
                addIfNew(evidenceOf(resource).companions, other);
        }
    }
}

/// Only what a launch has changed showed that its pointer leads to a new tensor.
void BufferLog::retarget(CaptureEvent& event, size_t from, size_t to)
{
    std::ranges::replace(event.reached, from, to);
    const std::string name = nameOf({from, 0});
    for (CapturedArgument& argument : event.arguments) {
        for (CapturedArgument::Target& target : argument.targets)
            target.resource = target.resource == from ? to : target.resource;
        for (size_t at = 0; (at = argument.value.find(name, at)) != std::string::npos; ++at) {
            if (std::isdigit(static_cast<unsigned char>(argument.value[at + name.size()])) == 0)
                argument.value.replace(at, name.size(), nameOf({to, 0}));
        }
    }
    if (std::vector<BufferEvidence::Launch>& launches = evidenceOf(from).launches; event.launch && !launches.empty())
        evidenceOf(to).launches = {launches.back()};
}

CapturedSnapshot BufferLog::snapshotOf(const CaptureRecord& record, const Path& file, CaptureEvent& event)
{
    const size_t known = pointerOf(record, {}).resource;
    CapturedSnapshot snapshot{
        .resource = pointerOf(record, {.writtenBytes = record.value("written_bytes", size_t{0})}).resource,
        .skipped = record.value("skipped", "")};
    if (snapshot.resource != known)
        retarget(event, known, snapshot.resource);
    if (file.empty())
        return snapshot;
    const auto byType = [&](const char* field) {
        const auto as = [&](const char* type) { return record.at(field).value(type, size_t{0}); };
        return std::array{as("f16"), as("bf16"), as("f32"), as("f64")};
    };
    snapshot.bytes = {
        file, std::clamp<size_t>(record.at("bytes"), 1, m_resources[snapshot.resource - kFirstBuffer].buffer->bytes),
        byType("nans"), byType("infinities"), record.value("zeros_at_end", size_t{0})};
    return snapshot;
}

void BufferLog::moveInto(Capture& capture)
{
    const auto renumber = [first = capture.resources.size()](size_t& resource) {
        resource = resource >= kFirstBuffer ? resource - kFirstBuffer + first : resource;
    };
    for (CaptureEvent& event : capture.events) {
        if (event.resource)
            renumber(*event.resource);
        std::ranges::for_each(event.reached, renumber);
        std::ranges::for_each(event.snapshots, renumber, &CapturedSnapshot::resource);
        for (CapturedArgument& argument : event.arguments)
            std::ranges::for_each(argument.targets, renumber, &CapturedArgument::Target::resource);
    }
    if (capture.madeNan)
        renumber(capture.madeNan->resource);
    for (BufferEvidence& evidence : m_evidence)
        std::ranges::for_each(evidence.companions, renumber);

    std::map<std::string, size_t> counts;
    for (size_t index = 0; index < m_resources.size(); ++index) {
        CapturedBuffer& buffer = *m_resources[index].buffer;
        buffer.hasDeclaredType = m_evidence[index].type && m_evidence[index].typeFrom != kLookOfValues;
        const std::vector<BufferEvidence::Run>& runs = m_evidence[index].runs;
        const size_t bytes = !buffer.isInPool ? buffer.bytes : runs.empty() ? 0 : runs.front().bytes;
        buffer.key = fmt::format("{}, {} bytes", buffer.key.empty() ? "no kernel's" : buffer.key, bytes);
        buffer.key += fmt::format(", number {}", ++counts[buffer.key]);
    }
    std::ranges::move(m_resources, std::back_inserter(capture.resources));
    guessLayouts(capture, m_evidence);
}

} // namespace tb
