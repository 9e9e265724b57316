#include "ui/state/Comparer.h"

namespace tb::ui {

void Comparer::start(OpenArray& first, OpenArray& second)
{
    m_first = &first;
    m_second = &second;
    m_connections = std::make_unique<QObject>();
    for (const OpenArray* array : {&first, &second}) {
        connect(array, &OpenArray::settled, m_connections.get(), [this] { refresh(); });
        connect(array, &OpenArray::redefined, m_connections.get(), [this] {
            m_engine.cancel(m_pending);
            m_latestJob.reset();
            m_findings.reset();
            dropCopy();
        });
    }
    // Edits go to the first array, which must then be in sight.
    connect(&first, &OpenArray::busy, m_connections.get(), [this] {
        if (m_mode == Mode::Second)
            setMode(Mode::First);
    });
    m_findings.reset();
    dropCopy();
    refresh();
}

void Comparer::stop()
{
    m_engine.cancel(m_pending);
    dropCopy();
    m_first = m_second = nullptr;
    m_connections.reset();
    m_latestJob.reset();
    m_findings.reset();
    Q_EMIT changed();
}

OpenArray* Comparer::secondOf(const OpenArray* array) const
{
    return m_first && m_second && array == m_first && checkComparable(m_first->descriptor(), m_second->descriptor())
               ? m_second
               : nullptr;
}

void Comparer::setMode(Mode mode)
{
    m_mode = mode;
    Q_EMIT changed();
}

void Comparer::setWipe(double share)
{
    m_wipe = std::clamp(share, 0.0, 1.0);
    Q_EMIT changed();
}

std::optional<JobTarget> Comparer::both() const
{
    if (m_first->state().device == m_second->state().device)
        return JobTarget{{m_first->id(), m_second->id()}};
    return m_copy ? std::optional(JobTarget{{m_first->id(), m_copy->id}}) : std::nullopt;
}

void Comparer::dropCopy()
{
    if (const std::optional<ArrayState> copy = std::exchange(m_copy, std::nullopt))
        m_engine.close(copy->id);
}

void Comparer::refresh()
{
    m_engine.cancel(m_pending);
    m_latestJob = std::make_unique<QObject>();
    Q_EMIT changed();
    if (m_first->state().device == m_second->state().device || (m_copy && m_copiedWrites == m_second->state().writes))
        return compare();
    const auto adopt = [this, writes = m_second->state().writes](const Result<OpenedArray>& copy) {
        dropCopy();
        if (!copy)
            return conclude(Failure(copy.error()));
        m_copy = copy->state;
        m_copiedWrites = writes;
        Q_EMIT changed();
        compare();
    };
    m_pending = m_engine.run(
        m_second->target(), TakeSnapshot(), {}, m_latestJob.get(), [=, this](const Result<Snapshot>& snapshot) {
            if (snapshot)
                m_pending = m_engine.open({{}, *snapshot, m_first->state().device}, {m_latestJob.get(), adopt});
            else
                conclude(Failure(snapshot.error()));
        });
}

void Comparer::compare()
{
    if (const std::optional<JobTarget> arrays = both())
        m_pending =
            m_engine.run(*arrays, CompareArrays(), {}, m_latestJob.get(), std::bind_front(&Comparer::conclude, this));
}

void Comparer::conclude(const Result<Comparison>& findings)
{
    if (findings || findings.error().kind != ErrorKind::Cancelled)
        m_findings = findings;
    Q_EMIT changed();
}

} // namespace tb::ui
