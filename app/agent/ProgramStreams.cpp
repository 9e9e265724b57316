#include "app/agent/ProgramStreams.h"

namespace tb::agent {

void ProgramStreams::created(CUstream stream)
{
    m_nonBlocking[stream] = currentContext();
}

void ProgramStreams::destroying(CUstream stream)
{
    const auto known = m_nonBlocking.extract(stream);
    if (!known)
        return;
    const ScopedContext scope(known.mapped());
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (driver().cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE)
        return;
    CUstream& heir = m_heirs[known.mapped()];
    if (heir == nullptr && driver().cuStreamCreate(&heir, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS)
        return;
    m_nonBlocking[heir] = known.mapped();
    CUevent end = nullptr;
    if (driver().cuEventCreate(&end, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
        return;
    driver().cuEventRecord(end, stream);
    driver().cuStreamWaitEvent(heir, end, 0);
    driver().cuEventDestroy(end);
}

void ProgramStreams::forget(CUcontext context)
{
    std::erase_if(m_nonBlocking, [context](const auto& each) { return each.second == context; });
    m_heirs.erase(context);
}

void ProgramStreams::countCaptures(int change)
{
    m_captures += change;
}

Result<std::optional<Marks>> ProgramStreams::markContext()
{
    if (isAnyCapturing())
        return std::nullopt;
    Marks marks;
    TB_TRY(marks.add(nullptr));
    CUcontext current = currentContext();
    for (const auto& [stream, context] : m_nonBlocking) {
        if (context == current)
            TB_TRY(marks.add(stream));
    }
    return marks;
}

} // namespace tb::agent
