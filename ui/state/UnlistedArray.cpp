#include "ui/state/UnlistedArray.h"

namespace tb::ui {

void UnlistedArray::open(const Result<Snapshot>& snapshot, const std::string& device, const Done& done)
{
    if (!snapshot)
        return done(Failure(snapshot.error()));
    // The engine is the receiver, so that an array which is no longer wanted is still closed.
    const auto adopt = [this, done, engine = &m_engine,
                        wanted = QPointer(m_receiver.get())](const Result<OpenedArray>& opened) {
        if (!wanted)
            return opened ? engine->close(opened->state.id) : void();
        close();
        if (opened)
            m_state = opened->state;
        done(opened ? Result<void>() : Failure(opened.error()));
    };
    m_job = m_engine.open({.origin = *snapshot, .device = device, .isVerifiable = false}, {&m_engine, adopt});
}

void UnlistedArray::cancel()
{
    m_engine.cancel(m_job);
    m_receiver.reset();
}

void UnlistedArray::close()
{
    if (const std::optional<ArrayState> state = std::exchange(m_state, std::nullopt))
        m_engine.close(state->id);
}

void UnlistedArray::drop()
{
    cancel();
    close();
}

} // namespace tb::ui
