#include "ui/state/Comparer.h"

#include "view/Tones.h"

namespace tb::ui {

void Comparer::start(OpenArray& first, OpenArray& second)
{
    m_first = &first;
    m_second = &second;
    m_connections = std::make_unique<QObject>();
    for (const OpenArray* array : {&first, &second}) {
        connect(array, &OpenArray::settled, m_connections.get(), [this] { refresh(); });
        connect(array, &OpenArray::redefined, m_connections.get(), [this] { m_findings.reset(); });
    }
    // Edits go to the first array, which must then be in sight.
    connect(&first.edits(), &EditQueue::queued, m_connections.get(), [this] {
        if (m_mode == Mode::Second)
            setMode(Mode::First);
    });
    m_findings.reset();
    refresh();
}

void Comparer::stop()
{
    if (m_pending)
        m_pending->cancel();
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

void Comparer::refresh()
{
    if (m_pending)
        m_pending->cancel();
    m_latestJob = std::make_unique<QObject>();
    if (&m_first->worker() == &m_second->worker()) {
        compareWith([texture = m_second->texture()](Device&) { return texture; });
    } else {
        // The second array visits the first one's device.
        m_pending = m_second->measure(
            m_latestJob.get(),
            [texture = m_second->texture(), store = m_store](Device& device, Progress& progress) {
                return takeSnapshot(texture, *store, device, progress);
            },
            [this](const Result<Snapshot>& snapshot) {
                compareWith([snapshot](Device& device) {
                    return snapshot.and_then([&](const Snapshot& bytes) { return restoreSnapshot(bytes, device); });
                });
            });
    }
    Q_EMIT changed();
}

void Comparer::compareWith(const std::function<Result<Texture>(Device&)>& second)
{
    const auto work = [first = m_first->texture(), second](Device& device, Progress& progress) -> Result<Findings> {
        const Texture other = TB_TRY(second(device));
        Findings findings;
        findings.comparison = TB_TRY(compareArrays(first, other, device, progress));
        findings.differences = TB_TRY(differenceArray(first, other, device, progress, findings.comparison.keptValues));
        findings.largestFinite = findings.comparison.maxAbs;
        if (std::isinf(findings.largestFinite))
            findings.largestFinite =
                TB_TRY(findAutoRange(findings.differences, device, progress)).value_or(ValueRange{}).white;
        return findings;
    };
    m_pending = m_first->measure(m_latestJob.get(), work, [this](Result<Findings> findings) {
        if (findings || findings.error().kind != ErrorKind::Cancelled)
            m_findings = std::move(findings);
        Q_EMIT changed();
    });
}

} // namespace tb::ui
