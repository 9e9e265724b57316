#include "ui/state/Comparisons.h"

#include "ui/state/Session.h"

namespace tb::ui {

Comparisons::Comparisons(Session& session) : m_session(session)
{
    connect(&session, &Session::stateChanged, this, &Comparisons::followScope);
}

Comparisons::~Comparisons() = default;

Comparer& Comparisons::adopt(OpenArray& first, OpenArray* second)
{
    // The old one goes first, since it may hold a saved file in the device's memory.
    m_comparers.erase(&first);
    auto comparer = std::make_unique<Comparer>(m_session, first, second, m_region);
    connect(comparer.get(), &Comparer::changed, this, &Comparisons::changed);
    connect(comparer.get(), &Comparer::figuresChanged, this, &Comparisons::changed);
    Comparer& added = *(m_comparers[&first] = std::move(comparer));
    added.refresh();
    return added;
}

void Comparisons::tellOfPartners()
{
    if (m_comparers.empty() && m_reference == nullptr)
        m_scope = CompareScope::Whole;
    Q_EMIT partnersChanged();
    Q_EMIT changed();
}

void Comparisons::setReference(OpenArray* reference)
{
    m_reference = reference;
    m_comparers.clear();
    tellOfPartners();
}

void Comparisons::start(OpenArray& first, OpenArray& second)
{
    adopt(first, &second);
    tellOfPartners();
}

void Comparisons::startWithSaved(OpenArray& first)
{
    adopt(first, nullptr);
    tellOfPartners();
}

void Comparisons::stop(const OpenArray& first)
{
    const auto found = m_comparers.find(&first);
    if (found == m_comparers.end() || (m_reference != nullptr && found->second->second() == m_reference))
        return setReference(nullptr);
    m_comparers.erase(found);
    tellOfPartners();
}

void Comparisons::forget(const OpenArray& array)
{
    if (!involves(&array))
        return;
    if (&array == m_reference)
        m_reference = nullptr;
    std::erase_if(m_comparers,
                  [&](const auto& each) { return each.first == &array || each.second->second() == &array; });
    tellOfPartners();
}

Comparer* Comparisons::of(OpenArray* array)
{
    if (const auto found = m_comparers.find(array); found != m_comparers.end())
        return found->second.get();
    const bool isListed = m_session.arrays().rowOf(array) >= 0;
    return m_reference != nullptr && array != m_reference && isListed ? &adopt(*array, m_reference) : nullptr;
}

bool Comparisons::involves(const OpenArray* array) const
{
    return array != nullptr && (array == m_reference || std::ranges::any_of(m_comparers, [array](const auto& each) {
                                    return each.first == array || each.second->second() == array;
                                }));
}

bool Comparisons::isSingledOut(const OpenArray* array) const
{
    const auto own = m_comparers.find(array);
    const bool hasPartner =
        own != m_comparers.end() && (own->second->isWithSaved() || own->second->second() != m_reference);
    return array == m_reference || hasPartner ||
           std::ranges::any_of(m_comparers, [array](const auto& each) { return each.second->second() == array; });
}

void Comparisons::setScope(CompareScope scope)
{
    m_scope = scope;
    followScope();
    Q_EMIT changed();
}

void Comparisons::followScope()
{
    const Pane* pane = m_session.pane();
    std::optional<Region> region;
    if (pane != nullptr && m_scope != CompareScope::Whole)
        region = m_scope == CompareScope::Image ? pane->shownRegion() : pane->selection();
    if (std::exchange(m_region, region) == region)
        return;
    for (const auto& [first, comparer] : m_comparers)
        comparer->setRegion(m_region);
}

} // namespace tb::ui
