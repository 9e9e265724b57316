#pragma once

#include "engine/Engine.h"

namespace tb::ui {

/// A background job whose reply counts only until the question changes. It ends with this object.
class LatestJob {
public:
    explicit LatestJob(Engine& engine) : m_engine(engine) {}
    ~LatestJob() { cancel(); }
    LatestJob(const LatestJob&) = delete;
    LatestJob& operator=(const LatestJob&) = delete;

    /// Cancels the job before. `done` may start the next.
    template <class Request, class Done>
    void run(const JobTarget& target, Request request, Done done)
    {
        cancel();
        m_job = m_engine.run(target, std::move(request), {}, &m_receiver,
                             [this, done = std::move(done), serial = m_serial](const auto& reply) {
                                 if (serial == m_serial)
                                     done(reply);
                             });
    }

    /// Its `done` is not called, even if the reply is already on its way.
    void cancel()
    {
        ++m_serial;
        m_engine.cancel(std::exchange(m_job, JobId::None));
    }

private:
    Engine& m_engine;
    QObject m_receiver;
    JobId m_job = JobId::None;
    size_t m_serial = 0;
};

} // namespace tb::ui
