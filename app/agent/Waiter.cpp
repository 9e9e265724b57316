#include "app/agent/Waiter.h"

#include <cmath>

namespace tb::agent {

void Waiter::beginUnwatchedCall()
{
    ++m_unwatchedCalls;
    noteWork();
}

void Waiter::noteTiming(CUstream stream)
{
    std::ignore = m_timings[currentContext()].add(stream);
}

bool Waiter::isTiming()
{
    const auto timing = m_timings.empty() ? m_timings.end() : m_timings.find(currentContext());
    if (timing == m_timings.end())
        return false;
    if (const Result<void> ended = timing->second.await(0); !ended && ended.error().kind == ErrorKind::Cancelled)
        return true;
    m_timings.erase(timing);
    return false;
}

double Waiter::patienceFor(const void* waited) const
{
    return m_stalled.contains(waited) ? 0.002 : m_patience;
}

Result<void> Waiter::noteOutcome(const void* waited, Result<void> outcome)
{
    if (!outcome && outcome.error().kind == ErrorKind::Cancelled)
        m_stalled.insert(waited);
    else
        m_stalled.erase(waited);
    return outcome;
}

Result<void> Waiter::awaitContext(CUstream next)
{
    if (m_isToldOfLaunches && m_idle.contains(currentContext()) &&
        (!m_trailing || m_trailing == std::pair(next, std::this_thread::get_id())))
        return {};
    return awaitContextAfresh();
}

Result<void> Waiter::awaitContextAfresh()
{
    if (isTiming())
        return fail(ErrorKind::Cancelled, "the program was timing its kernels");
    CUcontext context = currentContext();
    const bool wasIdle = m_idle.erase(context) > 0 && m_isToldOfLaunches;
    if (std::exchange(m_trailing, std::nullopt))
        noteWork();
    const double patience = patienceFor(context);
    TB_TRY(noteOutcome(context,
                       poll([this] { return m_unwatchedCalls == 0 ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY; }, patience)));
    if (const std::optional<Marks> marks = TB_TRY(m_streams.markContext()))
        TB_TRY(noteOutcome(context, marks->await(patience)));
    else if (!wasIdle)
        return fail(ErrorKind::BadArgument,
                    "Texelbench could not wait for the GPU while a CUDA graph was being captured");
    m_idle.insert(context);
    return {};
}

void Waiter::awaitTrailingWork()
{
    if (m_trailing)
        std::ignore = awaitContextAfresh();
}

Result<void> Waiter::awaitStream(CUstream stream)
{
    Marks marks;
    TB_TRY(marks.add(stream));
    return noteOutcome(stream, marks.await(patienceFor(stream)));
}

Result<void> Waiter::mark(CUstream stream)
{
    CUcontext context = currentContext();
    m_idle.erase(context);
    m_trailing.reset();
    CUevent& event = m_marks[context];
    if (event == nullptr)
        TB_TRY(TB_AGENT_CALL(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING));
    return TB_AGENT_CALL(cuEventRecord, event, stream);
}

Result<void> Waiter::awaitMark(int& stalls)
{
    CUcontext context = currentContext();
    const double patience = std::max(m_patience / std::pow(8.0, stalls++), std::min(m_patience, 0.01));
    TB_TRY(noteOutcome(context, poll([event = m_marks[context]] { return driver().cuEventQuery(event); }, patience)));
    stalls = 0;
    m_idle.insert(context);
    return {};
}

void Waiter::forget(CUcontext context)
{
    m_streams.forget(context);
    m_idle.erase(context);
    m_marks.erase(context);
    m_timings.erase(context);
    m_stalled.erase(context);
}

} // namespace tb::agent
