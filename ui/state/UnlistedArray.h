#pragma once

#include "engine/Engine.h"

namespace tb::ui {

/// An array that a job makes for a view, such as a copy on another device. No list shows it, and it is freed with this
/// object.
class UnlistedArray {
public:
    using Done = std::function<void(const Result<void>&)>;

    explicit UnlistedArray(Engine& engine) : m_engine(engine) {}
    ~UnlistedArray() { drop(); }
    UnlistedArray(const UnlistedArray&) = delete;
    UnlistedArray& operator=(const UnlistedArray&) = delete;

    /// The one that was made last. It stays while the next is being made.
    const std::optional<ArrayState>& state() const { return m_state; }

    /// Runs a request that gives a Snapshot, and opens that on `device`. It replaces any that is under way.
    template <class Request>
    void make(const JobTarget& target, Request request, const std::string& device, const Done& done)
    {
        cancel();
        m_receiver = std::make_unique<QObject>();
        m_job = m_engine.run(target, std::move(request), {}, m_receiver.get(),
                             [=, this](const Result<Snapshot>& snapshot) { open(snapshot, device, done); });
    }
    void cancel();
    void drop();

private:
    void open(const Result<Snapshot>& snapshot, const std::string& device, const Done& done);
    void close();

    Engine& m_engine;
    std::optional<ArrayState> m_state;
    std::unique_ptr<QObject> m_receiver;
    JobId m_job = JobId::None;
};

} // namespace tb::ui
