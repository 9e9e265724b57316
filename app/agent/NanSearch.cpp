#include "app/agent/NanSearch.h"

#include "capture/TypeGuess.h"

#include <cmath>
#include <cstring>

namespace tb::agent {
namespace {

FloatKind floatKindOf(ElementType type)
{
    switch (type) {
    case ElementType::F16: return FloatKind::F16;
    case ElementType::BF16: return FloatKind::BF16;
    case ElementType::F32:
    case ElementType::C64: return FloatKind::F32;
    case ElementType::F64:
    case ElementType::C128: return FloatKind::F64;
    default: return FloatKind::None;
    }
}

/// By what the launch has changed, where that is among the bytes that are looked at. The rest may be leftovers or, in a
/// pool, other tensors.
Result<std::optional<ValueType>> guessType(const Span& span, const Checker& checker)
{
    constexpr size_t kSampleBytes = 8 * kKiB;
    const size_t size = std::min(kSampleBytes, span.end - span.begin);
    const size_t middle = span.isInPool() ? span.begin : span.begin + (span.end - span.begin - size) / 2 / 256 * 256;
    std::vector<std::byte> changed;
    std::vector<std::byte> all;
    for (const size_t start : std::set{span.begin, middle}) {
        std::vector<std::byte> now(roundUp(size, 8));
        std::vector<std::byte> kept(now.size());
        TB_TRY(checker.read(span.source() + start, std::span(now).first(size)));
        TB_TRY(checker.read(span.buffer->shadow.address() + start, std::span(kept).first(size)));
        for (size_t at = 0; at < size; at += 8) {
            if (std::memcmp(&now[at], &kept[at], 8) != 0)
                changed.insert(changed.end(), &now[at], &now[at] + 8);
        }
        const size_t known = span.isInPool() && span.contents().end > start ? span.contents().end - start : size;
        all.insert(all.end(), now.data(), now.data() + roundUp(std::min(size, known), 8));
    }
    return guessTypeOf(changed.empty() ? all : changed);
}

/// The part of a pool's span that belongs to the tensor at its start, as far as that is known.
Span inputPartOf(Span span)
{
    if (const auto around = span.isInPool() ? span.buffer->tensorAround(span.begin) : std::nullopt)
        span.end = std::min(span.end, roundUp(around->second, kGranuleBytes));
    return span;
}

/// Calls note(isNan) for each such argument. Where the type is not declared, only the usual bit patterns count.
void findNonFiniteArguments(const KernelCall& call, const std::function<void(bool)>& note)
{
    for (const Kernel::Parameter& parameter : call.kernel->parameters) {
        const bool isNumber = parameter.value && !parameter.type.empty();
        if (parameter.isPointer || (isNumber && !isFloating(parameter.value->element)))
            continue;
        for (size_t at = 0; at < parameter.bytes; at += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, &call.arguments[parameter.offset + at], std::min<size_t>(4, parameter.bytes - at));
            const std::uint32_t magnitude = word & (parameter.bytes == 2 ? 0x7fff : 0x7fffffff);
            const bool isHalf = parameter.bytes == 2;
            if (isHalf ? magnitude == 0x7c00 || magnitude == 0x7f80
                       : magnitude == 0x7f800000 || magnitude == 0x7ff00000)
                note(false);
            if (isHalf ? magnitude == 0x7e00 || magnitude == 0x7fc0 || magnitude == 0x7fff
                       : magnitude == 0x7fc00000 || magnitude == 0x7ff80000 || (isNumber && word == 0x7fffffff))
                note(true);
        }
    }
}

} // namespace

Result<void> NanSearch::beforeLaunch(const Reach& reach, CUstream stream)
{
    std::vector<CheckJob> jobs;
    for (const Span& span : reach.spans()) {
        const bool isUnwritable = span.array != nullptr && !span.array->kernelsCanWrite() && !span.array->isStale;
        if (!m_watcher.isFresh(span) && !isUnwritable)
            jobs.push_back(TB_TRY(m_watcher.enqueueJob(span, stream)));
    }
    return m_watcher.currentChecker().enqueue(Checker::Keep, jobs, stream);
}

Result<std::vector<Span>> NanSearch::typedPartsOf(const Reach& reach, CUstream stream)
{
    std::vector<Span> parts = reach.typedParts();
    bool hasWaited = false;
    for (Span& part : parts) {
        part.isTypeGuessed = !part.type;
        part.type = part.type || part.guessedType == nullptr ? part.type : *part.guessedType;
        if (part.type)
            continue;
        if (!std::exchange(hasWaited, true)) {
            TB_TRY(m_watcher.waiter().mark(stream));
            TB_TRY(m_watcher.waiter().awaitMark(reach.launch().kernel->stalls));
        }
        const std::optional<ValueType> guess = TB_TRY(guessType(part, m_watcher.currentChecker()));
        part.type = guess ? guess->element : ElementType::F32;
        if (guess && part.guessedType != nullptr)
            *part.guessedType = part.type;
    }
    return parts;
}

Result<std::optional<NanSearch::Culprit>> NanSearch::afterLaunch(const Reach& reach, CUstream stream)
{
    Checker& checker = m_watcher.currentChecker();
    Waiter& waiter = m_watcher.waiter();
    const std::vector<Span> parts = TB_TRY(typedPartsOf(reach, stream));
    std::vector<CheckJob> searches;
    std::vector<CheckJob> updates;
    for (const Span& span : parts) {
        const bool canChange = span.array == nullptr || span.array->kernelsCanWrite() || reach.launch().isGraph;
        CheckJob job = canChange ? TB_TRY(m_watcher.enqueueJob(span, stream, floatKindOf(*span.type))) : span.job();
        // Memory that the host writes must be left alone once the program goes on.
        if (canChange && (span.buffer == nullptr || !(span.buffer->isPool || span.buffer->hostCanWrite())))
            updates.push_back(job);
        job.endGranule = job.kind == FloatKind::None ? job.firstGranule : job.endGranule;
        searches.push_back(job);
    }
    TB_TRY(checker.enqueue(Checker::FindNew, searches, stream));
    TB_TRY(waiter.mark(stream));
    // The shadows follow while the program gets to its next launch.
    TB_TRY(checker.enqueue(Checker::Keep, updates, stream));
    waiter.noteTrailingWork(stream);
    TB_TRY(waiter.awaitMark(reach.launch().kernel->stalls));
    if (checker.hasFindings()) {
        TB_TRY(waiter.mark(stream).and_then([&] { return waiter.awaitMark(reach.launch().kernel->stalls); }));
        if (const std::optional<Culprit> culprit = TB_TRY(judge(reach, parts)))
            return culprit;
        TB_TRY(checker.run(Checker::Keep, updates));
    }
    TB_TRY(follow(reach));
    return std::nullopt;
}

Result<void> NanSearch::follow(const Reach& reach)
{
    // In a pool, what has changed tells where a tensor ends.
    std::vector<Span> inPools;
    for (const Span& span : reach.spans()) {
        if (span.isInPool())
            inPools.push_back(span);
        else
            m_watcher.noteChecked(span);
    }
    return inPools.empty() ? Result<void>() : m_watcher.refresh(inPools);
}

Result<NanSearch::Kinds> NanSearch::kindsAmongInputs(const Reach& reach, const std::vector<Span>& parts,
                                                     const std::vector<Finding>& made)
{
    Kinds kinds;
    for (const KernelCall& call : reach.launch().calls)
        findNonFiniteArguments(call, [&](bool isNan) { (isNan ? kinds.nans : kinds.infinities) = true; });
    std::vector<CheckJob> jobs;
    for (size_t index = 0; index < parts.size(); ++index) {
        const Span& span = parts[index];
        if (floatKindOf(*span.type) != FloatKind::None &&
            (span.isArgument || made[index].nans + made[index].infinities > 0))
            jobs.push_back(inputPartOf(span).job(floatKindOf(*span.type)));
    }
    Checker& checker = m_watcher.currentChecker();
    const std::vector<Finding> before = TB_TRY(checker.run(Checker::CountKept, jobs));
    for (size_t index = 0; index < jobs.size(); ++index) {
        kinds.infinities = kinds.infinities || before[index].infinities > 0;
        kinds.nans = kinds.nans || before[index].nans > before[index].fillers;
        if (kinds.nans || before[index].fillers == 0)
            continue;
        // An output is often filled with 0xff beforehand. That is an input only if the launch has left it alone.
        CheckJob now = jobs[index];
        now.kept = const_cast<char*>(now.now);
        kinds.nans = TB_TRY(checker.run(Checker::CountKept, {&now, 1})).front().fillers == before[index].fillers;
    }
    return kinds;
}

Result<std::optional<NanSearch::Culprit>> NanSearch::judge(const Reach& reach, const std::vector<Span>& parts)
{
    const std::vector<Finding> made = TB_TRY(m_watcher.currentChecker().takeFindings());
    const Kinds inputs = TB_TRY(kindsAmongInputs(reach, parts, made));
    for (const bool isNan : {true, false}) {
        for (size_t index = 0; index < made.size() && !(isNan ? inputs.nans : inputs.infinities); ++index) {
            const Finding& found = made[index];
            if (const size_t count = isNan ? found.nans : found.infinities; count > 0)
                return Culprit{parts[index].isInPool() || parts[index].array != nullptr ? parts[index]
                                                                                        : spanOf(*parts[index].buffer),
                               *parts[index].type, isNan, ~(isNan ? found.firstNan : found.firstInfinity), count};
        }
    }
    if (!std::exchange(m_hasToldOfInputs, true))
        m_recorder.log().add(
            "note",
            {{"text", fmt::format("Some launches wrote {} that their inputs already had, and so did not end "
                                  "the search. The first was {}.",
                                  inputs.nans ? "NaNs" : "infinities", shortKernelName(reach.launch().kernel->name))}});
    return std::nullopt;
}

void NanSearch::report(const Reach& reach, const Culprit& culprit, std::optional<size_t> number)
{
    EventLog& log = m_recorder.log();
    reach.listBuffers();
    const size_t before = log.add("change", {{"before", "nan"}});
    const size_t event = reach.log(number);
    CaptureRecord fields{{"event", event},
                         {"element", kElementTypeNames[static_cast<size_t>(culprit.type)]},
                         {"is_nan", culprit.isNan},
                         {"at", culprit.offset - culprit.span.begin},
                         {"count", culprit.count}};
    fields.update(culprit.span.record());
    log.add("nan", std::move(fields));

    // The culprit comes first, in case the budget does not hold them all.
    std::vector<Span> spans = reach.spans();
    std::ranges::stable_partition(spans,
                                  [&](const Span& span) { return &span.contents() == &culprit.span.contents(); });
    // In a pool, how far the launch has written is not known until its state before is stored.
    Contents& spoiled = culprit.span.contents();
    spoiled.end = culprit.span.end;
    spoiled.latestEnd = 0;
    for (const Span& span : spans) {
        // The shadows were kept without a look at what changed.
        span.contents().hasKernelChanges = span.watched().createdAt + 1 < m_watcher.epoch();
        if (span.isArgument || &span.contents() == &spoiled)
            m_watcher.store(before, span);
        span.contents().isStored = span.watched().isStale = true;
        if (m_watcher.refresh({&span, 1}) && !span.contents().isStored)
            m_watcher.store(event, span);
    }
}

} // namespace tb::agent
