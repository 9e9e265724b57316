#include "app/agent/CopyTimer.h"

namespace tb::agent {

void CopyTimer::logFinished()
{
    std::erase_if(m_running, [this](const Copy& copy) {
        const ScopedContext scope(copy.context);
        float milliseconds = 0;
        const CUresult state = driver().elapsedTime(&milliseconds, copy.start, copy.end);
        if (state == CUDA_ERROR_NOT_READY)
            return false;
        if (state == CUDA_SUCCESS)
            m_log.add("timing", {{"event", copy.event}, {"seconds", milliseconds / 1e3}});
        driver().cuEventDestroy(copy.start);
        driver().cuEventDestroy(copy.end);
        return true;
    });
}

void CopyTimer::forget(CUcontext context)
{
    std::erase_if(m_running, [context](const Copy& copy) { return copy.context == context; });
}

} // namespace tb::agent
