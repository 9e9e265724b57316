#include "ui/state/PaneLinker.h"

#include <QScopedValueRollback>

namespace tb::ui {
namespace {

/// Values are toned with values, and errors with errors of their kind.
bool shareTone(const Pane& one, const Pane& other)
{
    return one.tonedFor() == other.tonedFor() && canShareTone(one.viewed(), other.viewed());
}

/// An array is in two panes for the sake of what differs between them, which may be the level.
bool shareLevel(const Pane& one, const Pane& other)
{
    return one.descriptor().isMipmapped() && (&one.array() != &other.array() || one.shows() != other.shows());
}

void takeParts(const ViewedArray& leader, Pane& pane, const PaneLinks& parts, bool withLevel)
{
    ViewedArray follower = pane.viewed();
    if (parts.slice)
        takeSlice(leader, follower);
    if (parts.slice && withLevel)
        follower.view.level = std::min(leader.view.level, follower.descriptor.levelCount() - 1);
    if (parts.position)
        takePosition(leader, follower);
    if (parts.tone)
        takeTone(leader, follower);
    pane.setView(follower.view);
}

} // namespace

void PaneLinker::bringInLine(const Pane& model, Pane& pane, const PaneLinks& links)
{
    const bool isToned = shareTone(model, pane);
    const ViewedArray leader =
        isToned ? model.viewed() : ViewedArray{model.descriptor(), model.tags(), model.valueView()};
    const bool sharesTone = isToned || (!pane.tonedFor() && canShareTone(leader, pane.viewed()));
    takeParts(leader, pane, {links.position, links.slice, links.tone && sharesTone}, shareLevel(model, pane));
    if (links.slice)
        pane.array().followSliders(model.array());
    pane.mirrorMarkers(model, links);
}

void PaneLinker::handOver(Pane& model, Pane& pane)
{
    const bool isAlike = haveLikeValues({model.descriptor(), model.tags()}, {pane.descriptor(), pane.tags()});
    pane.changeView([&](ViewSettings& view) {
        if (model.descriptor().shape() == pane.descriptor().shape() && view.mode != model.view().mode &&
            viewModeRow(model.view().mode).suits(pane.descriptor())) {
            view.mode = model.view().mode;
            view.fit = true;
        }
        view.exposure = model.valueView().exposure;
    });
    bringInLine(model, pane, {.tone = isAlike});
    pane.takeChoiceOf(model);
    if (!pane.overlay()) {
        pane.setOverlay(model.overlay());
        model.setOverlay(std::nullopt);
    }
}

void PaneLinker::setPanes(const std::vector<Pane*>& panes, Pane* active)
{
    m_panes = panes;
    m_active = active;
    m_connections = std::make_unique<QObject>();
    for (Pane* pane : m_panes)
        follow(*pane);
    alignOverlays();
    shareRanges();
}

void PaneLinker::follow(Pane& pane)
{
    QObject* context = m_connections.get();
    QObject::connect(&pane, &Pane::viewReplaced, context, [this, &pane](const ViewSettings& before) {
        const PaneLinks changed = changedParts(before, pane.view());
        spreadView(pane,
                   {changed.position && m_links.position, changed.slice && m_links.slice, changed.tone && m_links.tone},
                   before.level != pane.view().level);
        if (changed.slice)
            spreadMarkers();
    });
    QObject::connect(&pane, &Pane::markersChanged, context, [this, &pane] {
        if (&pane == m_active)
            spreadMarkers();
    });
    QObject::connect(&pane, &Pane::choiceChanged, context,
                     [this, &pane](PaneShows before) { spreadChoice(pane, before); });
    QObject::connect(&pane, &Pane::toneSwitched, context, [this, &pane] { joinTone(pane); });
    QObject::connect(&pane, &Pane::ownRangeChanged, context, [this] { shareRanges(); });
    QObject::connect(&pane.array(), &OpenArray::contentsChanged, context, [this, &pane] {
        if (&pane == m_active && m_links.slice)
            forOthers(pane, [&](Pane& other) { other.array().followSliders(pane.array()); });
        alignOverlays();
    });
}

void PaneLinker::setLinks(const PaneLinks& links)
{
    const PaneLinks before = std::exchange(m_links, links);
    const PaneLinks added{links.position && !before.position, links.slice && !before.slice, links.tone && !before.tone};
    if (m_active != nullptr) {
        spreadView(*m_active, added, true);
        if (added.slice)
            forOthers(*m_active, [this](Pane& other) { other.array().followSliders(m_active->array()); });
        spreadMarkers();
    }
    shareRanges();
}

void PaneLinker::forOthers(const Pane& leader, const std::function<void(Pane&)>& change)
{
    if (m_isSpreading)
        return;
    const QScopedValueRollback spreading(m_isSpreading, true);
    for (Pane* pane : m_panes) {
        if (pane != &leader)
            change(*pane);
    }
}

void PaneLinker::spreadView(const Pane& leader, const PaneLinks& parts, bool withLevel)
{
    if (m_panes.size() < 2 || parts == PaneLinks{false, false, false})
        return;
    const ViewedArray led = leader.viewed();
    forOthers(leader, [&](Pane& pane) {
        takeParts(led, pane, {parts.position, parts.slice, parts.tone && shareTone(leader, pane)},
                  withLevel && shareLevel(leader, pane));
    });
}

void PaneLinker::spreadChoice(const Pane& leader, PaneShows before)
{
    // Another pane of the same array is there to show something else.
    const auto isAlone = [this](const Pane& pane) {
        return std::ranges::count(m_panes, &pane.array(), [](const Pane* each) { return &each->array(); }) == 1;
    };
    if (!m_links.tone || !isAlone(leader))
        return;
    forOthers(leader, [&](Pane& pane) {
        if (pane.chosen() == before && isAlone(pane))
            pane.takeChoiceOf(leader);
    });
}

void PaneLinker::spreadMarkers()
{
    if (m_active != nullptr)
        forOthers(*m_active, [this](Pane& pane) { pane.mirrorMarkers(*m_active, m_links); });
}

void PaneLinker::alignOverlays()
{
    for (const Pane* pane : m_panes) {
        if (!pane->overlay())
            continue;
        // The slider that the user may be moving is never pulled back.
        if (OpenArray& above = *pane->overlay()->array; &above == &m_active->array())
            pane->array().followSliders(above);
        else
            above.followSliders(pane->array());
    }
}

void PaneLinker::joinTone(Pane& pane)
{
    const auto peer =
        std::ranges::find_if(m_panes, [&](const Pane* each) { return each != &pane && shareTone(*each, pane); });
    if (m_links.tone && peer != m_panes.end()) {
        const QScopedValueRollback spreading(m_isSpreading, true);
        takeParts((*peer)->viewed(), pane, {false, false, true}, false);
    }
    shareRanges();
}

void PaneLinker::shareRanges()
{
    for (Pane* pane : m_panes) {
        std::optional<ValueRange> shared;
        for (const Pane* other : m_panes) {
            if (!m_links.tone || m_panes.size() < 2 || !other->view().autoRange || !other->ownRange() ||
                !shareTone(*pane, *other))
                continue;
            shared = widerRange(shared, rangeFor(other->viewed(), *other->ownRange(), pane->viewed()));
        }
        pane->setSharedRange(shared);
    }
}

} // namespace tb::ui
