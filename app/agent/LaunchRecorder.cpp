#include "app/agent/LaunchRecorder.h"

namespace tb::agent {
namespace {

bool beginsTiming(const Launch& launch)
{
    return launch.kernel->name.starts_with("stream_executor::") &&
           shortKernelName(launch.kernel->name) == "DelayKernel";
}

/// What the driver says of the current context now.
CUresult contextStatus()
{
    CUevent event = nullptr;
    const CUresult status = driver().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
    if (status == CUDA_SUCCESS)
        driver().cuEventDestroy(event);
    return status;
}

} // namespace

bool LaunchRecorder::launching(const LaunchPtr& launch, CUstream stream)
{
    if (m_faulted.contains(currentContext()))
        return false;
    const ScopedContext scope(nullptr);
    LaunchFilter& filter = m_recorder.launchFilter();
    if (!launch->kernel->isMatched)
        launch->kernel->isMatched = filter.matches(launch->kernel->name);
    // XLA chooses among kernels that round differently by timing them, so any check there would change its results.
    if (m_recorder.watcher().waiter().isTiming()) {
        m_recorder.watcher().noteLaunch(false);
        return false;
    }
    m_recorder.beforeLaunch();
    const std::thread::id thread = std::this_thread::get_id();
    m_pending.erase(thread);
    Pending& pending = m_pending
                           .emplace(thread, Pending{launch, stream,
                                                    beginsTiming(*launch) ? LaunchFilter::Counted()
                                                                          : filter.count(*launch->kernel->isMatched)})
                           .first->second;
    if (const Result<void> prepared = pending.counted.isChosen ? prepare(pending) : Result<void>(); !prepared) {
        pending.reach.reset();
        pending.whyNotAwaited = prepared.error();
        if (prepared.error().kind == ErrorKind::KernelFailed)
            lookForFault();
    }
    m_recorder.watcher().noteLaunch(pending.reach.has_value());
    return pending.reach.has_value();
}

/// Waits for earlier work, and finds what has changed since each span was last seen, which is not this launch's doing.
Result<void> LaunchRecorder::prepare(Pending& pending)
{
    Watcher& watcher = m_recorder.watcher();
    const bool searches = m_recorder.settings().untilNan;
    TB_TRY(watcher.begin(searches ? pending.stream : nullptr));
    if (pending.launch->mayWriteAnything && !pending.launch->isGraph)
        m_recorder.log().noteUnrecorded(
            "Drivers before 550 do not tell a kernel's parameters. So the arguments are not listed, "
            "and every buffer is checked after each launch.");
    Reach& reach = pending.reach.emplace(m_recorder, pending.launch);
    if (!searches)
        reach.listBuffers();
    pending.unchecked = reach.keepIf([&](const Span& span) { return watcher.prepare(span); });
    if (searches)
        return m_search.beforeLaunch(reach, pending.stream);
    TB_TRY(watcher.refresh(reach.spans()));
    watcher.storeEarlierChanges(reach.spans());
    return {};
}

/// They count as writes even where they change no value. Once is enough, since a graph writes the same places each
/// time.
void LaunchRecorder::noteCopiesOf(Launch& launch)
{
    for (CUarray handle : launch.writtenArrays)
        m_recorder.noteAllWritten(handle);
    if (std::exchange(launch.hasRun, true))
        return;
    for (ByteBox box : launch.writtenMemory) {
        if (Buffer* buffer = m_recorder.buffers().table().holding(box.offset); buffer != nullptr && box.bytes() > 0) {
            box.offset -= buffer->address;
            buffer->shadow.noteWritten(box);
        }
    }
}

void LaunchRecorder::launched(int status)
{
    auto pending = m_pending.extract(std::this_thread::get_id());
    if (!pending)
        return;
    const ScopedContext scope(nullptr);
    // With CUDA_LAUNCH_BLOCKING, a launch reports its own fault.
    if (status != CUDA_SUCCESS && !isFault(status)) {
        m_recorder.launchFilter().uncount(pending.mapped().counted);
        logRefusal(*pending.mapped().launch, status);
        return m_recorder.watcher().waiter().noteWork();
    }
    if (beginsTiming(*pending.mapped().launch)) {
        m_recorder.log().noteUnrecorded("The launches that XLA times in order to choose its kernels are left out.");
        return m_recorder.watcher().waiter().noteTiming(pending.mapped().stream);
    }
    noteCopiesOf(*pending.mapped().launch);
    if (pending.mapped().reach) {
        recordAwaited(pending.mapped());
    } else {
        recordUnawaited(pending.mapped());
        noticeFault(status);
    }
}

Result<void> LaunchRecorder::storeChanges(const Pending& pending, std::optional<size_t>& event)
{
    Watcher& watcher = m_recorder.watcher();
    Checker& checker = watcher.currentChecker();
    const std::vector<Span>& spans = pending.reach->spans();
    std::vector<CheckJob> jobs;
    jobs.reserve(spans.size());
    for (const Span& span : spans)
        jobs.push_back(TB_TRY(watcher.enqueueJob(span, pending.stream)));
    TB_TRY(checker.enqueue(Checker::Refresh, jobs, pending.stream));
    TB_TRY(watcher.waiter().mark(pending.stream));
    // While the GPU works.
    event = pending.reach->log(pending.counted.number);
    TB_TRY(watcher.waiter().awaitMark(pending.launch->kernel->stalls));

    const std::vector<Finding> findings = TB_TRY(checker.takeFindings());
    for (size_t index = 0; index < spans.size(); ++index) {
        Watcher::noteFinding(spans[index], findings[index], true);
        watcher.noteChecked(spans[index]);
    }
    for (size_t index = 0; index < spans.size(); ++index) {
        if (findings[index].changedEnd != 0)
            watcher.store(*event, spans[index]);
    }
    for (const auto& [span, why] : pending.unchecked)
        watcher.skip(*event, span, why);
    m_recorder.logFinishedTimings();
    return {};
}

Result<void> LaunchRecorder::searchForNans(const Pending& pending, std::optional<size_t>& event)
{
    for (const auto& [span, why] : pending.unchecked)
        admitUnchecked(why);
    if (const std::optional<NanSearch::Culprit> culprit =
            TB_TRY(m_search.afterLaunch(*pending.reach, pending.stream))) {
        m_search.report(*pending.reach, *culprit, pending.counted.number);
        m_recorder.stop();
    } else if (!pending.launch->kernel->hasBeenListed) {
        // Its arguments tell the shapes of its buffers.
        event = pending.reach->log(pending.counted.number);
    }
    return {};
}

void LaunchRecorder::admitUnchecked(const Error& why)
{
    m_recorder.log().noteUnrecorded(fmt::format("Not everything was checked for NaNs, because {}.", why.cause));
}

void LaunchRecorder::recordAwaited(Pending& pending)
{
    const bool searches = m_recorder.settings().untilNan;
    std::optional<size_t> event;
    const Result<void> outcome = searches ? searchForNans(pending, event) : storeChanges(pending, event);
    if (outcome)
        return;
    m_recorder.watcher().waiter().noteWork();
    const bool hasFaulted = outcome.error().kind == ErrorKind::KernelFailed;
    if (!event && (hasFaulted || !searches))
        event = pending.reach->log(pending.counted.number);
    if (hasFaulted)
        return logFault(errorName(contextStatus()), event, 0);
    m_recorder.watcher().noteLaunch(false);
    m_unawaited.add({pending.launch, pending.counted.number, event, pending.stream});
    if (searches)
        return admitUnchecked(outcome.error());
    for (const Span& span : pending.reach->spans())
        m_recorder.watcher().skip(*event, span, outcome.error());
}

void LaunchRecorder::recordUnawaited(const Pending& pending)
{
    std::optional<size_t> event;
    if (m_faulted.contains(currentContext()))
        return;
    if (pending.whyNotAwaited && m_recorder.settings().untilNan) {
        admitUnchecked(*pending.whyNotAwaited);
    } else if (pending.whyNotAwaited) {
        const Reach reach(m_recorder, pending.launch);
        event = reach.log(pending.counted.number);
        for (const Span& span : reach.spans())
            m_recorder.watcher().skip(*event, span, *pending.whyNotAwaited);
    }
    m_unawaited.add({pending.launch, pending.counted.number, event, pending.stream});
}

/// Once for each kernel, since a program that does not check will try again and again.
void LaunchRecorder::logRefusal(const Launch& launch, int status)
{
    if (!launch.isGraph && !std::exchange(launch.kernel->hasBeenRefused, true))
        m_recorder.failed(
            launch.kernel->name, errorName(static_cast<CUresult>(status)),
            {{"subject", "launch"}, {"grid", launch.calls.front().grid}, {"block", launch.calls.front().block}});
}

void LaunchRecorder::logFault(const std::string& error, std::optional<size_t> event, size_t others)
{
    m_faulted.insert(currentContext());
    m_recorder.log().add(
        "fault", {{"error", error}, {"event", event ? CaptureRecord(*event) : CaptureRecord()}, {"others", others}});
}

void LaunchRecorder::noticeFault(int status)
{
    if (!isFault(status) || m_faulted.contains(currentContext()))
        return;
    const std::vector<UnawaitedLaunches::Entry> suspects = m_unawaited.unfinished();
    std::optional<size_t> first;
    for (const UnawaitedLaunches::Entry& suspect : suspects) {
        const size_t event = suspect.event
                                 ? *suspect.event
                                 : Reach(m_recorder, suspect.launch).log(suspect.number, {{"left_out", true}});
        first = first.value_or(event);
    }
    logFault(errorName(static_cast<CUresult>(status)), first, std::max<size_t>(suspects.size(), 1) - 1);
}

void LaunchRecorder::lookForFault()
{
    if (currentContext() != nullptr && !m_unawaited.unfinished().empty()) {
        const ScopedContext scope(nullptr);
        noticeFault(contextStatus());
    }
}

void LaunchRecorder::forget(CUcontext context)
{
    m_reader.forgetKernels();
    m_unawaited.forget(context);
    m_faulted.erase(context);
}

} // namespace tb::agent
