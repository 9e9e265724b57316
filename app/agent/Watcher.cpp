#include "app/agent/Watcher.h"

#include "app/agent/ArrayReading.h"
#include "app/agent/Unwritten.h"

namespace tb::agent {
namespace {

constexpr size_t kMostSpareBytes = 256 * kMiB;

template <class Word>
size_t countNansAmong(Bytes bytes, Word infinity)
{
    const std::span words(reinterpret_cast<const Word*>(bytes.data()), bytes.size() / sizeof(Word));
    return std::ranges::count_if(
        words, [=](Word word) { return (word & (std::numeric_limits<Word>::max() >> 1)) > infinity; });
}

size_t countNans(Encoding encoding, Bytes bytes)
{
    if (encoding == Encoding::F16)
        return countNansAmong<std::uint16_t>(bytes, 0x7c00);
    return encoding == Encoding::F32 ? countNansAmong<std::uint32_t>(bytes, 0x7f800000) : 0;
}

/// The fields "nans" and "infinities", each by the type that the bytes may be read as, where that has any.
Result<CaptureRecord> countByType(const Span& span, Checker& checker)
{
    constexpr std::array kNames{"f16", "bf16", "f32", "f64"};
    const std::array jobs{span.job(FloatKind::F16), span.job(FloatKind::BF16), span.job(FloatKind::F32),
                          span.job(FloatKind::F64)};
    const std::vector<Finding> findings = TB_TRY(checker.run(Checker::CountKept, jobs));
    CaptureRecord counts{{"nans", CaptureRecord::object()}, {"infinities", CaptureRecord::object()}};
    for (size_t index = 0; index < jobs.size(); ++index) {
        if (findings[index].nans > 0)
            counts["nans"][kNames[index]] = findings[index].nans;
        if (findings[index].infinities > 0)
            counts["infinities"][kNames[index]] = findings[index].infinities;
    }
    return counts;
}

/// A pool does not say where a tensor ends, and its last values may have stayed as they were. So twice what has been
/// seen to be written is stored.
Span storedPartOf(const Span& span)
{
    if (!span.isInPool())
        return span;
    Span part = spanOf(*span.buffer, span.begin);
    if (const size_t end = span.contents().end; end > span.begin)
        part.end = std::min(part.end, span.begin + std::max(roundUp(2 * (end - span.begin), 512), 16 * kKiB));
    part.end = std::min(part.end, span.buffer->shadow.coveredBytes());
    return part;
}

} // namespace

Watcher::Watcher(const std::filesystem::path& folder, const CaptureSettings& settings, EventLog& log)
    : m_settings(settings), m_log(log), m_store(folder, settings.budget),
      m_waiter(settings.patience, settings.followsLaunches())
{
}

void Watcher::noteLaunch(bool isChecked)
{
    ++m_epoch;
    m_uncheckedEpoch = isChecked ? m_uncheckedEpoch : m_epoch;
}

bool Watcher::isFresh(const Span& span) const
{
    const Watched& watched = span.watched();
    return m_settings.followsLaunches() && watched.checkedAt == m_epoch && !watched.isStale && !span.isInPool() &&
           (span.buffer != nullptr ? !span.buffer->hostCanWrite() : span.array->address == 0);
}

void Watcher::noteChecked(const Span& span) const
{
    span.watched().checkedAt = m_epoch;
    span.watched().isStale = false;
}

Checker* Watcher::checkerOf(CUcontext context)
{
    const auto found = m_checkers.find(context);
    return found != m_checkers.end() && found->second.isLoaded() ? &found->second : nullptr;
}

Result<Checker*> Watcher::begin(CUstream next)
{
    Checker& checker = m_checkers.try_emplace(currentContext(), m_waiter).first->second;
    TB_TRY(checker.isLoaded() ? m_waiter.awaitContext(next) : m_waiter.awaitContextAfresh());
    if (!checker.isLoaded())
        TB_TRY(checker.load());
    // A pass that we gave up waiting for has ended since.
    if (checker.hasFindings())
        TB_TRY(checker.takeFindings());
    checker.scratch().trim(kMostSpareBytes);
    return &checker;
}

Shadow::Start Watcher::startOf(const Span& span) const
{
    const Buffer* buffer = span.buffer;
    if (buffer != nullptr && buffer->kind == Buffer::Managed)
        return Shadow::Start::Zeros;
    // A pool is too large for a shadow from the start, and its kernels take their tensors as arguments.
    const bool isUntouched = span.watched().createdAt >= (span.isInPool() ? m_uncheckedEpoch : m_epoch) ||
                             (span.array != nullptr && !span.array->kernelsCanWrite());
    return m_settings.followsLaunches() && isUntouched && (buffer == nullptr || buffer->kind != Buffer::Found)
               ? Shadow::Start::Leftovers
               : Shadow::Start::Unknown;
}

Result<void> Watcher::prepare(const Span& span)
{
    Shadow& shadow = span.watched().shadow;
    const bool needsPacking = span.array != nullptr && !span.array->packed;
    if (!shadow.needsCover(span.end) && !needsPacking)
        return {};
    if (!m_settings.untilNan && !span.isInPool() && span.end > m_store.budget())
        return fail(ErrorKind::WriteFailed, "the {} is larger than the size budget",
                    span.array != nullptr ? "array" : "buffer");
    TB_TRY(m_waiter.awaitContext());
    Checker& checker = currentChecker();
    const bool grows = span.end > shadow.coveredBytes();
    if (TrackedArray* array = span.array; needsPacking) {
        TB_TRY(checkReadable(array->descriptor));
        // The driver misplaces the bytes of YUV that it copies within the device.
        const auto place = array->descriptor.format.isYuv() ? Scratch::Place::Host : Scratch::Place::Anywhere;
        array->packed = TB_TRY(checker.scratch().allocate(span.end, place));
        TB_TRY(enqueueRead(*array, *array->packed, checker.stream()));
    }
    const Shadow::Start start = startOf(span);
    if (grows && start == Shadow::Start::Unknown && !span.isInPool()) {
        span.contents().hasWrites = true;
        span.contents().isStored = false;
    }
    const size_t covered =
        span.isInPool() && grows ? std::min(span.buffer->bytes, roundUp(span.end, 256 * kMiB)) : span.end;
    const bool isNew = shadow.coveredBytes() == 0;
    TB_TRY(shadow.cover(span.source(), covered, start, checker));
    if (isNew)
        noteChecked(span);
    return {};
}

Result<CheckJob> Watcher::enqueueJob(const Span& span, CUstream stream, FloatKind kind) const
{
    if (span.array != nullptr)
        TB_TRY(enqueueRead(*span.array, *span.array->packed, stream));
    return span.job(kind);
}

void Watcher::noteFinding(const Span& span, const Finding& finding, bool isByKernel)
{
    if (finding.changedEnd == 0)
        return;
    Contents& contents = span.contents();
    contents.hasWrites = true;
    contents.hasKernelChanges = contents.hasKernelChanges || isByKernel;
    contents.latestEnd = contents.deferredEvent ? contents.end : std::min<size_t>(finding.changedEnd, span.end);
    contents.end = std::max(contents.end, contents.latestEnd);
    contents.isStored = false;
    if (!span.isInPool())
        return;
    // What began within the changed bytes was an earlier tensor, or a slice of this one. This may be a slice too.
    std::map<size_t, Contents>& all = span.buffer->contents;
    all.erase(all.upper_bound(span.begin), all.lower_bound(std::max(contents.latestEnd, span.begin + 1)));
    for (auto& [offset, other] : std::ranges::subrange(all.begin(), all.find(span.begin)))
        other.isStored = other.isStored && other.latestEnd <= span.begin;
}

Result<void> Watcher::refresh(std::span<const Span> spans)
{
    Checker& checker = currentChecker();
    std::vector<const Span*> stale;
    std::vector<CheckJob> jobs;
    for (const Span& span : spans) {
        if (isFresh(span))
            continue;
        stale.push_back(&span);
        jobs.push_back(TB_TRY(enqueueJob(span, checker.stream())));
    }
    const std::vector<Finding> findings = TB_TRY(checker.run(Checker::Refresh, jobs));
    for (size_t index = 0; index < stale.size(); ++index) {
        const Span& span = *stale[index];
        // Zeros that the host has written into managed memory cannot be seen either.
        noteFinding(span, findings[index],
                    span.watched().checkedAt != m_epoch || (span.buffer != nullptr && span.buffer->hostCanWrite()));
    }
    for (const Span* span : stale)
        noteChecked(*span);
    return {};
}

Result<CaptureRecord> Watcher::takeBuffer(const Span& whole)
{
    const Span span = storedPartOf(whole);
    const size_t size = span.end - span.begin;
    TB_TRY(m_store.checkRoomForBuffer(size));
    if (m_bytes.size() < size) {
        m_bytes = {};
        m_bytes = HostBuffer::allocate(size).value_or(HostBuffer());
    }
    if (m_bytes.size() < size)
        return fail(ErrorKind::OutOfMemory, "the host had too little memory");
    Checker& checker = currentChecker();
    Shadow& shadow = span.buffer->shadow;
    const MutableBytes bytes = m_bytes.bytes().first(size);
    TB_TRY(checker.read(shadow.address() + span.begin, bytes));

    const std::string file = TB_TRY(m_store.addBytes(bytes));
    CaptureRecord fields{{"file", file}, {"bytes", size}};
    fields.update(TB_TRY(countByType(span, checker)));
    const Contents& contents = span.contents();
    if (span.isInPool() && contents.latestEnd > span.begin)
        fields["written_bytes"] = contents.latestEnd - span.begin;
    const bool hasKernelChanges = contents.hasKernelChanges || (span.isInPool() && contents.hasWrites);
    TB_TRY(findUnwritten(shadow, span.begin, bytes, hasKernelChanges, &checker)).addTo(fields);
    return fields;
}

Result<CaptureRecord> Watcher::takeArray(TrackedArray& array, bool readsShadow)
{
    const Descriptor& descriptor = array.descriptor;
    TB_TRY(checkReadable(descriptor));
    if (arrayBytes(descriptor) > m_store.budget())
        return fail(ErrorKind::WriteFailed, "the array is larger than the size budget");
    const Result<HostImage> image = HostImage::allocate(descriptor);
    if (!image)
        return fail(ErrorKind::OutOfMemory, "the host had too little memory");
    const MutableBytes bytes(image->level(0).data(), arrayBytes(descriptor));
    const Checker* checker = checkerOf(array.context);
    TB_TRY(readsShadow ? checker->read(array.shadow.address(), bytes) : readArray(array, *image));

    const std::string file = TB_TRY(m_store.addArray(*image));
    const bool isMaskCurrent =
        readsShadow || !array.kernelsCanWrite() || (m_settings.followsLaunches() && array.checkedAt == m_epoch);
    const Unwritten unwritten =
        isMaskCurrent ? TB_TRY(findUnwritten(array.shadow, 0, bytes, array.contents.hasKernelChanges, checker))
                      : Unwritten();
    size_t nans = countNans(descriptor.format.encoding(), bytes);
    for (const auto& [begin, end] : unwritten.runs)
        nans -= countNans(descriptor.format.encoding(), bytes.subspan(begin, end - begin));
    CaptureRecord fields{{"file", file}, {"nans", nans}};
    unwritten.addTo(fields);
    return fields;
}

void Watcher::log(size_t event, const Span& span, const Result<CaptureRecord>& taken)
{
    Contents& contents = span.contents();
    contents.deferredEvent.reset();
    contents.isStored = true;
    if (taken && *taken == contents.latest)
        return;
    contents.latest = taken.value_or(CaptureRecord());
    // New texels must not be listed ahead of older ones.
    if (span.array != nullptr && taken)
        event = span.array->event = std::max(span.array->event, event);
    CaptureRecord fields{{"event", event}};
    fields.update(span.record());
    fields.update(taken ? *taken : CaptureRecord{{"skipped", taken.error().cause}});
    m_log.add(span.array != nullptr ? "snapshot" : "contents", std::move(fields));
    if (!taken && m_store.isDiskFull())
        m_log.endEarly(taken.error().cause);
}

void Watcher::store(size_t event, const Span& span)
{
    log(event, span, span.array != nullptr ? takeArray(*span.array, true) : takeBuffer(span));
}

void Watcher::storeArray(size_t event, TrackedArray& array)
{
    log(event, spanOf(array), takeArray(array, false));
}

void Watcher::skip(size_t event, const Span& span, const Error& why)
{
    log(event, span, Failure(why));
    // It is taken at the next chance, and may have been written by then.
    span.contents().isStored = false;
    span.contents().hasWrites = true;
    span.contents().hasKernelChanges = true;
    span.watched().isStale = true;
}

void Watcher::storeEarlierChanges(std::span<const Span> spans)
{
    std::optional<size_t> unknownCause;
    for (const Span& span : spans) {
        const Contents& contents = span.contents();
        if (contents.isStored || !contents.hasWrites || (contents.deferredEvent && !m_settings.afterUploads))
            continue;
        const Result<CaptureRecord> taken = span.array != nullptr ? takeArray(*span.array, true) : takeBuffer(span);
        if (!contents.deferredEvent && !unknownCause && !(taken && *taken == contents.latest))
            unknownCause = m_log.add("change");
        log(contents.deferredEvent.value_or(unknownCause.value_or(0)), span, taken);
    }
}

void Watcher::forget(CUcontext context)
{
    m_waiter.forget(context);
    m_checkers.erase(context);
}

} // namespace tb::agent
