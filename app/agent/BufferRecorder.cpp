#include "app/agent/BufferRecorder.h"

namespace tb::agent {

BufferRecorder::BufferRecorder(const CaptureSettings& settings, EventLog& log, Watcher& watcher,
                               const LaunchFilter& launches)
    : m_settings(settings), m_log(log), m_watcher(watcher), m_launches(launches)
{
}

bool BufferRecorder::isListing()
{
    constexpr size_t kMostWithoutSnapshots = 1000;
    if (m_settings.takesSnapshots())
        return !m_launches.isPast();
    if (m_listings == kMostWithoutSnapshots) {
        m_log.noteUnrecorded(
            fmt::format("Only the first {} allocations, copies and frees of buffers are listed.", m_listings));
        ++m_listings;
    }
    return m_listings < kMostWithoutSnapshots;
}

size_t BufferRecorder::logOnce(Buffer& buffer)
{
    if (std::exchange(buffer.isListed, true))
        return buffer.id;
    ++m_listings;
    CaptureRecord fields{
        {"call", buffer.call},       {"buffer", buffer.id},   {"kind", Buffer::kKindNames[buffer.kind]},
        {"address", buffer.address}, {"bytes", buffer.bytes}, {"pool", buffer.isPool}};
    if (const std::optional<ByteBox>& rows = buffer.rows)
        fields.update(
            {{"width_bytes", rows->width}, {"height", rows->height}, {"depth", rows->depth}, {"pitch", rows->pitch}});
    m_log.add("allocate", std::move(fields));
    return buffer.id;
}

CaptureRecord BufferRecorder::placeOf(Buffer& buffer, CUdeviceptr address)
{
    CaptureRecord fields{{"buffer", logOnce(buffer)}, {"offset", address - buffer.address}};
    if (buffer.isPool)
        fields["start"] = spanOf(buffer, address - buffer.address).begin;
    return fields;
}

void BufferRecorder::allocated(Buffer buffer)
{
    buffer.createdAt = buffer.checkedAt = m_watcher.epoch();
    buffer.isPool = !buffer.rows && hasPoolingFramework();
    if (buffer.kind == Buffer::StreamOrdered) {
        // The stream, and so the memory, may be another GPU's.
        std::array attributes{CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
        void* answer = &buffer.device;
        driver().cuPointerGetAttributes(1, attributes.data(), &answer, buffer.address);
        m_watcher.waiter().noteWork();
    } else if (buffer.kind != Buffer::Mapped) {
        buffer.context = currentContext();
    }
    Buffer& added = m_table.add(std::move(buffer));
    if (isListing())
        logOnce(added);
    if (m_settings.followsLaunches() && !added.isPool && added.kind != Buffer::Managed && !m_launches.isPast())
        m_new.insert(added.address);
}

void BufferRecorder::mapped(std::string_view call, CUdeviceptr address, size_t bytes, CUdevice device)
{
    // Access is set again, or for one more device, on ranges that are known already.
    const CUdeviceptr end = address + bytes;
    for (const Buffer* known : m_table.overlapping(address, bytes))
        address = known->kind == Buffer::Mapped && known->address <= address ? known->address + known->bytes : address;
    if (address >= end)
        return;
    Buffer* before = m_table.continuedAt(address);
    if (before == nullptr || before->device != device || !m_table.overlapping(address, end - address).empty())
        return allocated({{}, Buffer::Mapped, address, end - address, device, std::string(call)});
    before->bytes = end - before->address;
    if (before->isListed)
        m_log.add("grow", {{"buffer", before->id}, {"bytes", before->bytes}});
}

Result<void> BufferRecorder::check(const Span& span)
{
    if (m_watcher.isFresh(span) && !span.buffer->shadow.needsCover(span.end))
        return {};
    TB_TRY(m_watcher.begin());
    TB_TRY(m_watcher.prepare(span));
    return m_watcher.refresh({&span, 1});
}

void BufferRecorder::storeLast(size_t event, Buffer& buffer)
{
    if (!m_settings.takesSnapshots() || !m_settings.beforeDestruction || buffer.isPool)
        return;
    const ScopedContext scope(buffer.context);
    if (buffer.kind == Buffer::Found && !isStillThere(buffer))
        return;
    const Span span = spanOf(buffer);
    const bool isUntouched = m_watcher.isFresh(span) && (!span.contents().hasWrites || span.contents().isStored);
    if (isUntouched || !bindToCurrentContext(buffer))
        return;
    if (const Result<void> checked = check(span); !checked) {
        // A fault has been told of, and has taken the memory with it.
        if (checked.error().kind != ErrorKind::KernelFailed)
            m_watcher.skip(event, span, checked.error());
    } else if (span.contents().hasWrites && !span.contents().isStored) {
        m_watcher.store(event, span);
    }
}

void BufferRecorder::freeing(std::string_view call, CUdeviceptr address, size_t bytes)
{
    takeDeferredSnapshots();
    for (Buffer* buffer : m_table.overlapping(address, bytes)) {
        if (buffer->isListed && (m_settings.takesSnapshots() || isListing())) {
            ++m_listings;
            storeLast(m_log.add("free", {{"call", call}, {"buffer", buffer->id}}), *buffer);
        }
        // Our kernels may still be reading it, and only a plain free waits for them.
        if (const ScopedContext scope(buffer->context);
            buffer->kind != Buffer::Plain && buffer->shadow.coveredBytes() > 0)
            m_watcher.waiter().awaitTrailingWork();
        const auto [kind, start, end, device] =
            std::tuple(buffer->kind, buffer->address, buffer->address + buffer->bytes, buffer->device);
        m_new.erase(start);
        m_table.erase(*buffer);
        for (const auto& [from, to] : {std::pair(start, address), {address + bytes, end}}) {
            if (kind != Buffer::Mapped || from >= to)
                continue;
            allocated({{}, kind, from, to - from, device, std::string(call)});
            m_table.holding(from)->shadow.noteAllWritten();
            m_table.holding(from)->contents[0].hasWrites = true;
        }
    }
}

Buffer* BufferRecorder::at(const CopySide& side)
{
    Buffer* buffer = side.isDeviceMemory() ? m_table.holding(side.corner()) : nullptr;
    return buffer != nullptr && buffer->kind != Buffer::Found ? buffer : nullptr;
}

void BufferRecorder::copying(const CopyCall& copy)
{
    if (Buffer* target = at(copy.target))
        target->isStale = true;
    // What the program reads back is a result, however it came about.
    Buffer* source = at(copy.source);
    if (source == nullptr || at(copy.target) != nullptr || !m_settings.takesSnapshots() || !m_settings.afterKernels ||
        !m_launches.isAtRange())
        return;
    const ScopedContext scope(source->context);
    const ByteBox box = copy.source.boxIn(source->address, copy.size);
    const Span span = spanOf(*source, box.offset);
    if (!bindToCurrentContext(*source) || !check(span))
        return;
    logOnce(*source);
    Contents& contents = span.contents();
    contents.end = std::max(contents.end, box.end());
    if (std::exchange(contents.hasWrites, true))
        return m_watcher.storeEarlierChanges({&span, 1});
    // No change has been seen, but a kernel may have written the values that were there.
    contents.hasKernelChanges = source->createdAt != m_watcher.epoch();
    m_watcher.store(m_log.add("change", {{"before", "read"}}), span);
}

void BufferRecorder::copied(const CopyCall& copy, std::optional<size_t> event)
{
    m_listings += event && (at(copy.source) != nullptr || at(copy.target) != nullptr) ? 1 : 0;
    Buffer* buffer = at(copy.target);
    if (buffer == nullptr || copy.bytes() == 0 || (!m_settings.takesSnapshots() && !m_settings.untilNan))
        return;
    const ByteBox box = copy.target.boxIn(buffer->address, copy.size);
    const Span span = spanOf(*buffer, box.offset);
    Contents& contents = span.contents();
    // Even equal values change what counts as written.
    contents.isStored = contents.isStored && buffer->shadow.isAllWritten() && buffer->shadow.coveredBytes() > 0;
    contents.hasWrites = buffer->isStale = true;
    contents.end = contents.latestEnd = box.offset == span.begin ? box.end() : std::max(contents.end, box.end());
    box.bytes() == buffer->bytes && buffer->kind != Buffer::Mapped ? buffer->shadow.noteAllWritten()
                                                                   : buffer->shadow.noteWritten(box);
    if (!event || !m_settings.takesSnapshots() || !m_launches.isAtRange())
        return;
    contents.deferredEvent = event;
    if (!m_settings.afterUploads)
        return;
    m_owed.insert(buffer->address + span.begin);
    // A buffer that is uploaded piece by piece gets one snapshot, when the program turns to something else.
    if (buffer->isPool || 2 * box.bytes() > (buffer->rows ? buffer->rows->bytes() : buffer->bytes))
        takeDeferredSnapshots();
}

void BufferRecorder::takeDeferredSnapshots()
{
    for (const CUdeviceptr address : std::exchange(m_owed, {})) {
        Buffer* buffer = m_table.holding(address);
        const ScopedContext scope(buffer != nullptr ? buffer->context : nullptr);
        if (buffer == nullptr || !bindToCurrentContext(*buffer))
            continue;
        const Span span = spanOf(*buffer, address - buffer->address);
        const std::optional<size_t> event = span.contents().deferredEvent;
        const Result<void> checked = event ? check(span) : Result<void>();
        if (!checked)
            m_watcher.skip(*event, span, checked.error());
        else if (event && !span.contents().isStored)
            m_watcher.store(*event, span);
        span.contents().deferredEvent.reset();
    }
}

void BufferRecorder::beforeLaunch()
{
    takeDeferredSnapshots();
    for (const CUdeviceptr address : std::exchange(m_new, {})) {
        Buffer* buffer = m_table.holding(address);
        const ScopedContext scope(buffer != nullptr ? buffer->context : nullptr);
        // Without one, all of the buffer is taken as written.
        if (buffer != nullptr && !buffer->shadow.isAllWritten() && bindToCurrentContext(*buffer) &&
            Scratch::hasRoomFor(buffer->bytes) && m_watcher.begin())
            std::ignore = m_watcher.prepare(spanOf(*buffer));
    }
}

bool BufferRecorder::hasListed()
{
    return std::ranges::any_of(m_table.all(), &Buffer::isListed);
}

void BufferRecorder::storeAll(size_t event)
{
    for (Buffer* buffer : m_table.all()) {
        if (buffer->isListed)
            storeLast(event, *buffer);
    }
}

void BufferRecorder::forget(CUcontext context)
{
    for (const Buffer* buffer : m_table.all()) {
        if (buffer->context == context)
            m_table.erase(*buffer);
    }
}

} // namespace tb::agent
