#pragma once

#include "ui/state/Jobs.h"

#include <QThreadPool>

namespace tb::ui {

/// Runs work on files in order, on a thread that holds up no device. The destructor waits for all of it.
class DiskQueue {
public:
    explicit DiskQueue(Jobs& jobs) : m_jobs(jobs) { m_pool.setMaxThreadCount(1); }

    void post(std::function<void()> work) { m_pool.start(std::move(work)); }
    /// Hands what `work` returns to `done` on the UI thread, unless `receiver` is gone by then.
    template <class Work, class Done>
    void post(QObject* receiver, Work work, Done done)
    {
        post([=, &jobs = m_jobs, guard = QPointer(receiver)] {
            jobs.deliver([=, result = work()] {
                if (guard)
                    done(result);
            });
        });
    }

private:
    Jobs& m_jobs;
    QThreadPool m_pool;
};

} // namespace tb::ui
