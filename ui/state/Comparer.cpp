#include "ui/state/Comparer.h"

#include "ui/widgets/QtText.h"

namespace tb::ui {

void Comparer::begin(OpenArray& first)
{
    forget();
    m_saved.reset();
    m_reloadTime.reset();
    m_followed.reset();
    m_first = &first;
    m_connections = std::make_unique<QObject>();
    follow(first);
    // Edits go to the first array, which must then be in sight.
    connect(&first, &OpenArray::busy, m_connections.get(), [this] {
        if (m_mode == Mode::Second)
            setMode(Mode::First);
    });
}

void Comparer::follow(const OpenArray& array)
{
    connect(&array, &OpenArray::settled, m_connections.get(), [this] { refresh(); });
    connect(&array, &OpenArray::redefined, m_connections.get(), [this] { forget(); });
}

void Comparer::start(OpenArray& first, OpenArray& second)
{
    begin(first);
    m_second = &second;
    follow(second);
    connect(&second, &OpenArray::contentsChanged, m_connections.get(),
            [this, reloads = second.state().reloads]() mutable {
                if (std::exchange(reloads, m_second->state().reloads) != m_second->state().reloads)
                    m_reloadTime = QTime::currentTime();
            });
    refresh();
}

void Comparer::startWithSaved(Session& session, OpenArray& first)
{
    begin(first);
    m_second = nullptr;
    m_saved = std::make_unique<SavedReference>(session, first);
    connect(m_saved.get(), &SavedReference::changed, this, [this] {
        forget();
        m_second = m_saved->array();
        m_followed.reset();
        refresh();
    });
    connect(m_saved.get(), &SavedReference::reloaded, this, [this] { m_reloadTime = QTime::currentTime(); });
    connect(m_saved.get(), &SavedReference::superseded, this, [this] { m_reloadTime.reset(); });
    refresh();
}

void Comparer::forget()
{
    m_engine.cancel(m_pending);
    m_latestJob.reset();
    m_findings.reset();
    m_parts.clear();
    dropCopy();
}

void Comparer::stop()
{
    forget();
    m_first = m_second = nullptr;
    m_connections.reset();
    m_saved.reset();
    Q_EMIT changed();
}

QString Comparer::firstName() const
{
    return m_saved ? tr("Current array") : m_first->name();
}

QString Comparer::secondName() const
{
    return m_saved ? m_saved->name() : m_second->name();
}

std::vector<size_t> Comparer::absentImages() const
{
    return m_saved && m_second ? m_saved->fit()->absentImages : std::vector<size_t>();
}

QString Comparer::structureText() const
{
    if (m_saved && !m_saved->fit())
        return {};
    const ReferenceFit fit = m_saved ? *m_saved->fit() : ReferenceFit{m_second->descriptor(), m_second->tags()};
    return toQt(structureDifferences(m_first->descriptor(), m_first->tags(), fit.descriptor, fit.tags) + ' ' +
                notesText(fit.notes))
        .trimmed();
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
    if (!m_first || !m_second)
        return std::nullopt;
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
    if (m_saved && m_saved->error())
        m_findings = Failure(*m_saved->error());
    Q_EMIT changed();
    if (!m_second)
        return;
    // The second follows the first from slice to slice. It settles in turn, which calls this again.
    const std::optional<SliceInfo>& own = m_first->slice();
    if (const std::optional<SliceInfo>& other = m_second->slice();
        own && other && own->tensor.shape == other->tensor.shape && m_followed != own->slicing) {
        m_followed = own->slicing;
        Slicing slicing = own->slicing;
        slicing.asFloats = other->slicing.asFloats;
        if (slicing != other->slicing && checkSlicing(other->tensor, slicing))
            return m_second->reslice(slicing);
    }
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
                m_pending =
                    m_engine.open({.origin = *snapshot, .device = m_first->state().device, .isVerifiable = false},
                                  {m_latestJob.get(), adopt});
            else
                conclude(Failure(snapshot.error()));
        });
}

void Comparer::compare()
{
    // Findings about whole tensors hold for every slice.
    const std::pair edits(m_first->state().edits, m_second->state().edits);
    if (m_findings && *m_findings && (*m_findings)->isOfTensors && edits == m_foundEdits)
        return;
    m_comparedEdits = edits;
    if (const std::optional<JobTarget> arrays = both())
        m_pending = m_engine.run(*arrays, CompareArrays{{absentImages()}}, {}, m_latestJob.get(),
                                 std::bind_front(&Comparer::conclude, this));
}

void Comparer::conclude(const Result<Comparison>& findings)
{
    if (findings || findings.error().kind != ErrorKind::Cancelled) {
        m_findings = findings;
        m_foundEdits = m_comparedEdits;
        m_parts = findings ? differingParts(m_first->descriptor(), *findings) : std::vector<DifferingPart>();
    }
    Q_EMIT changed();
}

} // namespace tb::ui
