#include "base/Progress.h"

#include <algorithm>

namespace tb {

Result<void> Progress::check() const
{
    if (m_cancelled)
        return fail(ErrorKind::Cancelled, "Cancelled.");
    return {};
}

void Progress::beginStage(std::string stage)
{
    const std::scoped_lock lock(m_mutex);
    m_stage = std::move(stage);
    m_fraction = 0;
}

std::string Progress::stage() const
{
    const std::scoped_lock lock(m_mutex);
    return m_stage;
}

Result<void> Progress::advance(double done, double total)
{
    m_fraction = total > 0 ? std::clamp(done / total, 0.0, 1.0) : 0.0;
    if (m_pause)
        m_pause();
    return check();
}

} // namespace tb
