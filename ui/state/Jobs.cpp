#include "ui/state/Jobs.h"

namespace tb::ui {

void Jobs::deliver(std::function<void()> function)
{
    QMetaObject::invokeMethod(this, std::move(function), Qt::QueuedConnection);
}

const Jobs::Running* Jobs::shown() const
{
    for (const auto& [id, job] : m_running) {
        if (!job.title.isEmpty())
            return &job;
    }
    return nullptr;
}

void Jobs::finish(int id)
{
    m_running.erase(id);
    Q_EMIT changed();
}

} // namespace tb::ui
