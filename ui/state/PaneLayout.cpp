#include "ui/state/PaneLayout.h"

namespace tb::ui {

PaneLayout::PaneLayout(ArrayListModel& arrays) : m_arrays(arrays) {}

bool PaneLayout::shows(const OpenArray* array) const
{
    return std::ranges::any_of(m_panes, [array](const Pane* pane) {
        return &pane->array() == array || (pane->overlay() && pane->overlay()->array == array);
    });
}

void PaneLayout::adopt(std::vector<Pane*> panes, size_t active)
{
    const std::vector<Pane*> before = std::exchange(m_panes, std::move(panes));
    m_active = m_panes.empty() ? 0 : std::min(active, m_panes.size() - 1);
    for (Pane* pane : m_panes)
        m_arrays.makeOwn(*pane);
    if (!m_panes.empty())
        m_arrays.makeOwn(*this->active());
    m_linker.setPanes(m_panes, this->active());
    for (Pane* pane : before) {
        if (std::ranges::count(m_panes, pane) > 0)
            continue;
        pane->setComparer(nullptr);
        pane->setSharedRange(std::nullopt);
        m_arrays.putAside(*pane);
    }
    Q_EMIT changed();
}

void PaneLayout::activate(size_t index)
{
    if (index != m_active && index < m_panes.size())
        adopt(m_panes, index);
}

void PaneLayout::bringUp(OpenArray& array)
{
    const auto shown = std::ranges::find(m_panes, m_arrays.paneOf(&array));
    if (shown != m_panes.end())
        activate(static_cast<size_t>(shown - m_panes.begin()));
    else
        place(m_active, array);
}

void PaneLayout::place(size_t index, OpenArray& array)
{
    index = std::min({index, m_panes.size(), kMostPanes - 1});
    if (index < m_panes.size() && &m_panes[index]->array() == &array)
        return activate(index);
    std::vector<Pane*> panes = m_panes;
    if (index < panes.size())
        panes.erase(panes.begin() + static_cast<ptrdiff_t>(index));
    Pane& added = m_arrays.idlePaneOf(array, panes);
    const Pane* model = panes.empty() ? nullptr : active();
    if (model != nullptr) {
        // Linked to unlike values, the newcomer might be all black or all white.
        PaneLinks links = m_linker.links();
        const bool isAlike = haveLikeValues({model->descriptor(), model->tags()}, {array.descriptor(), array.tags()});
        links.tone = isAlike && (links.tone || m_panes.size() == 1);
        m_linker.setLinks(links);
        if (index < m_panes.size())
            added.show(m_panes[index]->chosen(), m_panes[index]->errorView());
    }
    panes.insert(panes.begin() + static_cast<ptrdiff_t>(index), &added);
    if (model != nullptr)
        PaneLinker::bringInLine(*model, added, m_linker.links());
    adopt(std::move(panes), index);
}

void PaneLayout::stepTo(OpenArray& array)
{
    Pane* last = active();
    if (last == nullptr || (m_panes.size() > 1 && std::ranges::count(m_panes, m_arrays.paneOf(&array)) > 0))
        return bringUp(array);
    if (&last->array() == &array)
        return;
    std::vector<Pane*> panes = m_panes;
    Pane& next = m_arrays.idlePaneOf(array, panes);
    // With a range of its own for each, a smaller error would look as large as the last.
    if (panes.size() == 1)
        last->fixRanges(last->descriptor().size() == array.descriptor().size() &&
                        haveLikeValues({last->descriptor(), last->tags()}, {array.descriptor(), array.tags()}));
    PaneLinker::handOver(*last, next);
    panes[m_active] = &next;
    adopt(std::move(panes), m_active);
}

void PaneLayout::step(int rows)
{
    const int count = m_arrays.rowCount();
    for (int tries = 1; active() != nullptr && tries < count; ++tries) {
        OpenArray* next = m_arrays.at(((m_arrays.rowOf(&active()->array()) + tries * rows) % count + count) % count);
        if (std::ranges::count(m_panes, m_arrays.paneOf(next)) == 0)
            return stepTo(*next);
    }
}

void PaneLayout::layOut(const std::vector<OpenArray*>& arrays)
{
    std::vector<Pane*> panes;
    for (OpenArray* array : arrays) {
        if (panes.size() < kMostPanes)
            panes.push_back(&m_arrays.idlePaneOf(*array, panes));
    }
    if (panes.empty())
        return;
    const auto kept = std::ranges::find(panes, active());
    const size_t index = kept != panes.end() ? static_cast<size_t>(kept - panes.begin()) : 0;
    const Pane& model = *panes[index];
    PaneLinks links = m_linker.links();
    links.tone = std::ranges::all_of(panes, [&](const Pane* pane) {
        return haveLikeValues({model.descriptor(), model.tags()}, {pane->descriptor(), pane->tags()});
    });
    m_linker.setPanes({}, nullptr);
    m_linker.setLinks(links);
    for (Pane* pane : panes) {
        if (pane != &model)
            PaneLinker::bringInLine(model, *pane, links);
    }
    adopt(std::move(panes), index);
}

void PaneLayout::restore(std::vector<Pane*> panes, size_t active, const PaneLinks& links)
{
    m_linker.setPanes({}, nullptr);
    m_linker.setLinks(links);
    adopt(std::move(panes), active);
}

void PaneLayout::remove(size_t index)
{
    if (m_panes.size() < 2 || index >= m_panes.size())
        return;
    std::vector<Pane*> panes = m_panes;
    panes.erase(panes.begin() + static_cast<ptrdiff_t>(index));
    adopt(std::move(panes), m_active > index ? m_active - 1 : m_active);
}

void PaneLayout::keepActiveAlone()
{
    if (m_panes.size() > 1)
        adopt({active()}, 0);
}

void PaneLayout::forget(const OpenArray& array, OpenArray* successor)
{
    m_arrays.forEachPane([&](Pane& pane) {
        if (pane.overlay() && pane.overlay()->array == &array)
            pane.setOverlay(std::nullopt);
    });
    std::vector<Pane*> panes = m_panes;
    if (std::erase_if(panes, [&](const Pane* pane) { return &pane->array() == &array; }) == 0)
        return;
    if (panes.empty() && successor != nullptr)
        panes.push_back(m_arrays.paneOf(successor));
    const auto kept = std::ranges::find(panes, active());
    const size_t index = kept != panes.end() ? static_cast<size_t>(kept - panes.begin()) : m_active;
    adopt(std::move(panes), index);
}

void PaneLayout::clear()
{
    if (!m_panes.empty())
        adopt({}, 0);
}

void PaneLayout::setLinks(const PaneLinks& links)
{
    m_linker.setLinks(links);
    Q_EMIT changed();
}

} // namespace tb::ui
