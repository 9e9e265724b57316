#pragma once

#include "capture/BufferEvidence.h"
#include "io/CaptureFormat.h"

#include <map>

namespace tb {

/// The buffers of a capture, as its logs tell of them. It throws where a record lacks a field.
///
/// The arrays come first among a capture's resources, and their count is not known until all logs are read. Until then,
/// a buffer's number counts from kFirstBuffer.
class BufferLog {
public:
    static constexpr size_t kFirstBuffer = size_t{1} << 40;

    /// A place in the program's memory.
    struct Pointer {
        size_t resource;
        size_t offset;
    };
    /// What a use of memory says about the tensor there. In a pool, one that contradicts the last begins a new buffer.
    struct Hint {
        std::optional<ValueType> type;
        size_t bytes = 0;        ///< Of all of it; 0 if that is not known.
        size_t writtenBytes = 0; ///< It is at least so long.
    };

    /// The numbers of the allocations begin again.
    void beginProcess() { m_allocations.clear(); }
    /// For the lines "allocate" and "free".
    void describeAllocation(const CaptureRecord& record, CaptureEvent& event);
    void describeFree(const CaptureRecord& record, CaptureEvent& event);
    void grow(const CaptureRecord& record);

    /// In a pool, `start` is the offset of the tensor that the pointer lies in.
    Pointer pointer(size_t allocation, size_t offset, size_t start, const Hint& hint);
    /// The same for the fields "buffer", "offset" and "start" of a record.
    Pointer pointerOf(const CaptureRecord& record, const Hint& hint);
    /// "Buffer 2", or "Buffer 2 + 4096".
    std::string nameOf(Pointer pointer) const;
    BufferEvidence& evidenceOf(size_t resource) { return m_evidence.at(resource - kFirstBuffer); }

    /// For one end of a copy that has the field "buffer". `array` is at the other end, or null.
    Pointer noteCopy(const CaptureRecord& copy, const CaptureRecord& side, const Descriptor* array);
    Pointer noteTexture(const CaptureRecord& texture, const Descriptor& memory);
    void noteType(size_t resource, ValueType type, const std::string& from);
    void noteRun(Pointer start, std::optional<size_t> bytes);
    /// The parameter names the buffer for later runs, if it is the first to be given it.
    void noteLaunch(size_t resource, const BufferEvidence::Launch& launch, size_t parameter);
    void noteCompanions(const std::vector<size_t>& resources);
    /// For a line "contents" of this event.
    CapturedSnapshot snapshotOf(const CaptureRecord& record, const Path& file, CaptureEvent& event);

    /// Puts the buffers after the capture's arrays, renumbers all that names them, and guesses their layouts.
    void moveInto(Capture& capture);

private:
    struct Allocation {
        CapturedBuffer whole;
        std::map<size_t, size_t> resources; ///< By their offsets. Only a pool has any but 0.
    };

    size_t addBuffer(CapturedBuffer buffer);
    bool contradicts(size_t resource, const Hint& hint);
    void retarget(CaptureEvent& event, size_t from, size_t to);
    void addRows(size_t resource, BufferEvidence::Rows rows);

    std::map<size_t, Allocation> m_allocations;
    std::vector<CapturedResource> m_resources;
    std::vector<BufferEvidence> m_evidence;
};

} // namespace tb
