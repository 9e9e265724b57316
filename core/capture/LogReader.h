#pragma once

#include "capture/LaunchRecords.h"
#include "model/Profile.h"

namespace tb {

/// Reads one process's log into a capture. The buffers go to a BufferLog, which all processes share.
class LogReader {
public:
    LogReader(Capture& capture, BufferLog& buffers);

    /// A line that cannot be read is left out, with a note.
    void read(const Path& path);

private:
    const CapturedResource* resourceOf(const CaptureRecord& record) const;
    Path fileOf(const CaptureRecord& record) const;
    std::optional<size_t> rangeOf(const CaptureRecord& record) const;
    CaptureEvent& eventNamedBy(const CaptureRecord& record) const;

    void take(const CaptureRecord& record);
    void takeShown(const CaptureRecord& record);
    void takeSnapshot(const CaptureRecord& record);
    void takeNan(const CaptureRecord& record);

    CaptureEvent eventOf(CaptureEvent::Kind kind, const CaptureRecord& record);
    void addResource(const CaptureRecord& record);
    void describeTexture(const CaptureRecord& record, CaptureEvent& event) const;
    void describeCopy(const CaptureRecord& record, CaptureEvent& event) const;
    void describeFault(const CaptureRecord& record, CaptureEvent& event) const;

    Capture& m_capture;
    BufferLog& m_buffers;
    LaunchRecords m_launches;
    int m_process = 0;
    Limits m_limits = h100Profile();
    // From the log's numbers to the capture's.
    std::map<size_t, size_t> m_resources;
    std::map<size_t, size_t> m_events;
    std::map<size_t, size_t> m_ranges;
};

} // namespace tb
