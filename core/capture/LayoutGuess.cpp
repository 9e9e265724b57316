#include "capture/BufferEvidence.h"

#include "capture/ShapeGuess.h"
#include "capture/SnapshotValues.h"
#include "capture/TypeGuess.h"
#include "io/CaptureSettings.h"

#include <climits>
#include <map>

namespace tb {
namespace {

/// Looking at the data takes a few milliseconds for a large buffer, and a capture may have thousands.
constexpr size_t kMostBytesSampled = 256 * kMiB;
constexpr size_t kLongestSample = 2 * kMiB;

/// From the middle of what has been written.
HostBuffer sampleOf(const CapturedSnapshot& snapshot, const BufferEvidence& evidence, bool isInPool, size_t most)
{
    size_t end = snapshot.bytes->count - std::min(snapshot.bytes->zerosAtEnd, snapshot.bytes->count);
    if (isInPool && (!evidence.runs.empty() || evidence.writtenBytes > 0))
        end = std::min(end, evidence.runs.empty() ? evidence.writtenBytes : evidence.runs.front().bytes);
    for (const ByteRuns& runs : snapshot.unwritten)
        end = runs.count == 1 && checkedAdd(runs.offset, runs.bytes) >= end ? std::min(end, runs.offset) : end;
    // Every size of texel divides this.
    constexpr size_t kAlignment = 96;
    const size_t length = std::min(end, most);
    const Result<InputFile> file = InputFile::open(snapshot.bytes->file);
    return file ? file->read(kBufferHeaderBytes + (end - length) / 2 / kAlignment * kAlignment, length)
                      .value_or(HostBuffer())
                : HostBuffer();
}

std::pair<ValueType, std::string> typeOf(const BufferEvidence& evidence, const std::vector<HostBuffer>& samples)
{
    if (evidence.type)
        return {*evidence.type, evidence.typeFrom};
    const size_t size = evidence.elementBytes;
    for (const HostBuffer& sample : samples) {
        // A few places, since a picture's first rows may all be black.
        std::vector<std::byte> some;
        for (size_t at = 0; at < sample.size(); at += std::max<size_t>(sample.size() / 256 / 8 * 8, 64))
            some.insert(some.end(), sample.data() + at, sample.data() + std::min(at + 64, sample.size()));
        if (const std::optional<ValueType> type = guessTypeOf(some);
            type && (size == 0 || elementBytes(type->element) == size))
            return {*type, kLookOfValues};
    }
    return {{size == 1   ? ElementType::U8
             : size == 2 ? ElementType::F16
             : size == 8 ? ElementType::F64
                         : ElementType::F32},
            size == 0 ? "what is usual" : "the size of its elements"};
}

/// `snapshots` has its last and its first, where it has any.
ShapeGuess guessShape(const CapturedBuffer& buffer, const BufferEvidence& evidence,
                      const std::array<const CapturedSnapshot*, 2>& snapshots, size_t& bytesSampled)
{
    std::vector<HostBuffer> samples;
    const bool looksForRows = evidence.rows.empty() && bytesSampled < kMostBytesSampled;
    for (const CapturedSnapshot* snapshot : snapshots) {
        if (snapshot == nullptr || (!looksForRows && evidence.type))
            continue;
        samples.push_back(sampleOf(*snapshot, evidence, buffer.isInPool, looksForRows ? kLongestSample : 4 * kKiB));
        bytesSampled += std::max(samples.back().size(), 64 * kKiB);
    }
    const auto [type, typeFrom] = typeOf(evidence, samples);
    const size_t bytes = buffer.isInPool && !evidence.runs.empty() ? evidence.runs.front().bytes : buffer.bytes;
    RowLikeness likeness;
    for (size_t index = 0; looksForRows && index < samples.size(); ++index) {
        RowLikeness next(samples[index].bytes(), type.element, type.channels);
        const bool hasRows = next.findRowLength(bytes / elementBytes(type.element) / type.channels).has_value();
        if (hasRows || index == 0)
            likeness = std::move(next);
        if (hasRows)
            break;
    }
    return {evidence, buffer, type, typeFrom, std::move(likeness)};
}

Index shapeWithoutChannels(const BufferLayout& layout)
{
    return {layout.shape.begin(), layout.shape.end() - (layout.axes.ends_with('c') ? 1 : 0)};
}

/// A shape that the program has stated for one buffer is likely for the others of its size.
void offerStatedShapes(std::span<CapturedResource> buffers, std::vector<ShapeGuess>& shapes)
{
    std::map<size_t, const CapturedResource*> statedBySize;
    for (const CapturedResource& each : buffers) {
        if (each.buffer->guesses.front().score > 90 && !each.buffer->isInPool)
            statedBySize.emplace(each.buffer->bytes, &each);
    }
    for (size_t index = 0; index < buffers.size(); ++index) {
        const auto stated = statedBySize.find(buffers[index].buffer->bytes);
        if (stated != statedBySize.end() && stated->second != &buffers[index])
            shapes[index].addLike(shapeWithoutChannels(stated->second->buffer->layout()),
                                  stated->second->name + ", which has the same size", 66);
    }
}

} // namespace

void guessLayouts(Capture& capture, const std::vector<BufferEvidence>& evidence)
{
    const size_t first = capture.resources.size() - evidence.size();
    std::vector<std::array<const CapturedSnapshot*, 2>> snapshots(evidence.size());
    for (const CaptureEvent& event : capture.events) {
        for (const CapturedSnapshot& snapshot : event.snapshots) {
            if (!snapshot.bytes)
                continue;
            auto& [last, earliest] = snapshots[snapshot.resource - first];
            earliest = earliest != nullptr ? earliest : last;
            last = &snapshot;
        }
    }
    std::vector<ShapeGuess> shapes;
    size_t bytesSampled = 0;
    for (size_t index = 0; index < evidence.size(); ++index) {
        CapturedBuffer& buffer = *capture.resources[first + index].buffer;
        shapes.push_back(guessShape(buffer, evidence[index], snapshots[index], bytesSampled));
        shapes.back().forgetData();
        buffer.guesses = shapes.back().ranked();
    }
    offerStatedShapes(std::span(capture.resources).subspan(first), shapes);
    // A shape passes from one buffer to the next, down a pipeline and then up it.
    for (size_t turn = 0; turn < 2 * evidence.size(); ++turn) {
        const size_t index = turn < evidence.size() ? turn : 2 * evidence.size() - 1 - turn;
        for (const size_t companion : evidence[index].companions) {
            const CapturedResource& other = capture.resources[companion];
            const std::optional<BufferLayout> layout = other.buffer ? other.buffer->layout() : layoutOfArray(other);
            const int score = std::min(other.buffer ? other.buffer->guesses.front().score - 1 : INT_MAX, 70);
            if (layout && score > 50)
                shapes[index].addLike(shapeWithoutChannels(*layout), other.name + ", which is used with it", score);
        }
        capture.resources[first + index].buffer->guesses = shapes[index].ranked();
    }
}

} // namespace tb
