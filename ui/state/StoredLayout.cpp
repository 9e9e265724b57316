#include "ui/state/StoredLayout.h"

#include "sampler/SamplerRules.h"
#include "ui/state/Session.h"

namespace tb::ui {

void storeLayout(Session& session, Workspace& workspace)
{
    const auto keyOf = [](const OpenArray* array) { return array != nullptr ? array->state().key : std::string(); };
    const OpenArray* reference = session.comparisons().reference();
    for (const Pane* pane : session.panes().all()) {
        const Comparer* comparer = pane->comparer();
        const bool hasPartner = comparer != nullptr && !comparer->isWithSaved() && comparer->second() != reference;
        const PaneOverlay overlay = pane->overlay().value_or(PaneOverlay());
        workspace.panes.push_back({keyOf(&pane->array()), pane->valueView(),
                                   keyOf(hasPartner ? comparer->second() : nullptr), pane->chosen(), pane->errorView(),
                                   keyOf(overlay.array), overlay.look});
    }
    workspace.activePane = session.panes().activeIndex();
    workspace.links = session.panes().links();
    workspace.referenceKey = keyOf(reference);
}

void restoreLayout(Session& session, const Workspace& workspace,
                   const std::map<std::string, QPointer<OpenArray>>& arrays)
{
    const auto arrayOf = [&](const std::string& key) {
        const auto found = arrays.find(key);
        return found != arrays.end() ? found->second.data() : nullptr;
    };
    if (OpenArray* reference = arrayOf(workspace.referenceKey))
        session.comparisons().setReference(reference);
    session.panes().keepActiveAlone();
    std::vector<Pane*> panes;
    size_t active = 0;
    for (const Workspace::Pane& stored : workspace.panes) {
        OpenArray* array = arrayOf(stored.key);
        if (array == nullptr || panes.size() == kMostPanes)
            continue;
        if (static_cast<size_t>(&stored - workspace.panes.data()) == workspace.activePane)
            active = panes.size();
        if (OpenArray* partner = arrayOf(stored.partnerKey))
            session.comparisons().start(*array, *partner);
        Pane& pane = *panes.emplace_back(&session.arrays().idlePaneOf(*array, panes));
        pane.show(PaneShows::Values);
        pane.restoreView(stored.view);
        if (OpenArray* overlaid = arrayOf(stored.overlayKey))
            pane.setOverlay(PaneOverlay{overlaid, stored.overlay});
        pane.show(stored.shows, stored.error);
    }
    if (!panes.empty())
        session.panes().restore(panes, active, workspace.links);
}

} // namespace tb::ui
