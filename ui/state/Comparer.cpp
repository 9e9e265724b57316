#include "ui/state/Comparer.h"

#include "ui/state/Session.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// The follower's slicing for the leader's elements. Empty unless both are tensors of one shape.
std::optional<Slicing> slicingLike(const std::optional<SliceInfo>& leader, const std::optional<SliceInfo>& follower)
{
    if (!leader || !follower || leader->tensor.shape != follower->tensor.shape)
        return std::nullopt;
    Slicing slicing = leader->slicing;
    slicing.asFloats = follower->slicing.asFloats;
    return slicing;
}

} // namespace

Comparer::Comparer(Session& session, OpenArray& first, OpenArray* second, const std::optional<Region>& region)
    : m_session(session), m_engine(session.engine()), m_first(first), m_second(second), m_copy(m_engine),
      m_region(region)
{
    follow(first);
    if (second != nullptr) {
        follow(*second);
        connect(second, &OpenArray::contentsChanged, this, [this, reloads = second->state().reloads]() mutable {
            if (std::exchange(reloads, m_second->state().reloads) != m_second->state().reloads)
                m_reloadTime = QTime::currentTime();
            Q_EMIT changed();
        });
    } else {
        followSaved();
    }
}

Comparer::~Comparer()
{
    cancel();
}

void Comparer::follow(const OpenArray& array)
{
    connect(&array, &OpenArray::settled, this, &Comparer::refresh);
    connect(&array, &OpenArray::redefined, this, [this] {
        forget();
        Q_EMIT changed();
    });
    // A command that writes nothing cancels the jobs too, and no settled() follows it.
    connect(&array, &OpenArray::summaryChanged, this, [this] {
        if (m_wasInterrupted && m_first.isIdle() && (!m_second || m_second->isIdle()))
            refresh();
        else if (std::exchange(m_wasAligning, isAligning()) && !m_wasAligning)
            Q_EMIT changed();
    });
}

void Comparer::followSaved()
{
    m_saved = std::make_unique<SavedReference>(m_session, m_first);
    connect(m_saved.get(), &SavedReference::changed, this, [this] {
        forget();
        m_second = m_saved->array();
        if (m_second)
            follow(*m_second);
        m_aligned.reset();
        refresh();
    });
    connect(m_saved.get(), &SavedReference::reloaded, this, [this] { m_reloadTime = QTime::currentTime(); });
    connect(m_saved.get(), &SavedReference::superseded, this, [this] { m_reloadTime.reset(); });
}

void Comparer::cancel()
{
    m_compareJob.cancel();
    m_measureJob.cancel();
    m_copy.cancel();
    for (auto& [map, held] : m_maps)
        held.array.cancel();
    m_isCurrent = m_wasInterrupted = false;
}

void Comparer::forget()
{
    cancel();
    m_findings.reset();
    m_figures.reset();
    m_parts.clear();
    m_copy.drop();
    for (auto& [map, held] : m_maps)
        held.array.drop();
    m_wasInterrupted = true;
}

bool Comparer::isComparable() const
{
    return m_second && checkComparable(m_first.descriptor(), m_second->descriptor());
}

QString Comparer::firstName() const
{
    return m_saved ? tr("Current array") : m_first.name();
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
    return toQt(structureDifferences(m_first.descriptor(), m_first.tags(), fit.descriptor, fit.tags) + ' ' +
                notesText(fit.notes))
        .trimmed();
}

std::optional<JobTarget> Comparer::jobTarget() const
{
    if (!m_second)
        return std::nullopt;
    if (m_first.state().device == m_second->state().device)
        return JobTarget{{m_first.id(), m_second->id()}};
    return m_copy.state() ? std::optional(JobTarget{{m_first.id(), m_copy.state()->id}}) : std::nullopt;
}

bool Comparer::isAligning() const
{
    if (!m_second || (!m_first.isReslicing() && !m_second->isReslicing()))
        return false;
    const std::optional<Slicing> slicing = slicingLike(m_first.slice(), m_second->slice());
    return slicing && slicing != m_second->slice()->slicing;
}

bool Comparer::alignSlices()
{
    const std::optional<SliceInfo> ofFirst = m_first.wantedSlice();
    const std::optional<SliceInfo> ofSecond = m_second->wantedSlice();
    const bool hasMoved =
        ofFirst && std::exchange(m_firstSlicing, ofFirst->slicing).value_or(ofFirst->slicing) != ofFirst->slicing;
    // The user's slider leads, and else the one that has moved, as by a link.
    const bool firstLeads = m_saved || m_session.current() == &m_first || (hasMoved && m_session.current() != m_second);
    const std::optional<SliceInfo>& own = firstLeads ? ofSecond : ofFirst;
    const std::optional<Slicing> slicing = slicingLike(firstLeads ? ofFirst : ofSecond, own);
    if (!slicing || slicing == own->slicing) {
        m_aligned.reset();
        return false;
    }
    // Once only, since the follower may be unable to show it.
    if (std::exchange(m_aligned, slicing) == slicing || !checkSlicing(own->tensor, *slicing))
        return false;
    if (!firstLeads)
        m_firstSlicing = slicing;
    (firstLeads ? *m_second : m_first).reslice(*slicing);
    return true;
}

void Comparer::refresh()
{
    cancel();
    if (m_saved && m_saved->error())
        m_figures = m_findings = Failure(*m_saved->error());
    Q_EMIT changed();
    if (!m_second)
        return;
    if (alignSlices()) {
        m_wasInterrupted = true;
        return;
    }
    if (!isComparable())
        return conclude(Failure(checkComparable(m_first.descriptor(), m_second->descriptor()).error()));
    const size_t writes = m_second->state().writes;
    if (m_first.state().device == m_second->state().device || (m_copy.state() && m_copiedWrites == writes))
        return compare();
    m_copy.make(m_second->target(), TakeSnapshot(), m_first.state().device, [this, writes](const Result<void>& made) {
        if (!made)
            return conclude(Failure(made.error()));
        m_copiedWrites = writes;
        Q_EMIT changed();
        compare();
    });
}

void Comparer::compare()
{
    m_comparedEdits = {m_first.state().edits, m_second->state().edits};
    // Findings about whole tensors hold for every slice, unless they name images.
    if (m_findings && *m_findings && (*m_findings)->isOfTensors && m_parts.empty() && m_comparedEdits == m_foundEdits)
        return conclude(Result<Comparison>(*m_findings));
    m_compareJob.run(*jobTarget(), CompareArrays{{absentImages()}}, std::bind_front(&Comparer::conclude, this));
}

bool Comparer::wasCancelled(const Error& error)
{
    m_wasInterrupted = m_wasInterrupted || error.kind == ErrorKind::Cancelled;
    return error.kind == ErrorKind::Cancelled;
}

void Comparer::conclude(const Result<Comparison>& findings)
{
    if (!findings && wasCancelled(findings.error()))
        return;
    const bool figuresHold =
        m_figures && !m_region && findings && findings->isOfTensors && m_comparedEdits == m_foundEdits;
    m_findings = findings;
    m_foundEdits = m_comparedEdits;
    m_parts = findings ? differingParts(m_first.descriptor(), *findings) : std::vector<DifferingPart>();
    m_isCurrent = findings.has_value();
    if (!figuresHold)
        m_figures = findings ? std::nullopt : m_findings;
    Q_EMIT changed();
    // What the panes wait for goes ahead of the figures.
    Q_EMIT compared();
    for (const auto& [map, held] : m_maps)
        makeMap(map);
    if (!figuresHold)
        measure();
}

void Comparer::setRegion(const std::optional<Region>& region)
{
    if (std::exchange(m_region, region) == region || (m_findings && !*m_findings))
        return;
    m_figures.reset();
    Q_EMIT figuresChanged();
    measure();
}

void Comparer::measure()
{
    m_measureJob.cancel();
    if (!m_isCurrent)
        return;
    m_measureJob.run(*jobTarget(), MeasureComparison{m_region, absentImages()},
                     [this](const Result<Comparison>& figures) {
                         if (!figures && wasCancelled(figures.error()))
                             return;
                         m_figures = figures;
                         Q_EMIT figuresChanged();
                     });
}

void Comparer::holdMap(const ErrorMap& map)
{
    if (++m_maps.try_emplace(map, m_engine).first->second.users == 1)
        makeMap(map);
}

void Comparer::releaseMap(const ErrorMap& map)
{
    if (--m_maps.at(map).users == 0)
        m_maps.erase(map);
}

const ArrayState* Comparer::arrayOf(const ErrorMap& map) const
{
    const auto held = m_maps.find(map);
    return held != m_maps.end() && held->second.array.state() ? &*held->second.array.state() : nullptr;
}

const Error* Comparer::whyNoMap() const
{
    const auto held = std::ranges::find_if(m_maps, [](const auto& each) { return each.second.error.has_value(); });
    return held != m_maps.end() ? &*held->second.error : nullptr;
}

void Comparer::makeMap(const ErrorMap& map)
{
    if (!m_isCurrent)
        return;
    m_maps.at(map).array.make(*jobTarget(), MapErrors{map, (*m_findings)->basis}, m_first.state().device,
                              [this, map](const Result<void>& made) {
                                  if (!made && wasCancelled(made.error()))
                                      return;
                                  m_maps.at(map).error = made ? std::nullopt : std::optional(made.error());
                                  Q_EMIT changed();
                              });
}

} // namespace tb::ui
