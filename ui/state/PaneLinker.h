#pragma once

#include "ui/state/Pane.h"

namespace tb::ui {

/// Carries each change of one pane to the others, as far as the links say.
class PaneLinker {
public:
    /// The active pane leads with its markers and its tensor's sliders.
    void setPanes(const std::vector<Pane*>& panes, Pane* active);
    const PaneLinks& links() const { return m_links; }
    /// A link that is turned on brings the other panes to the active one's settings.
    void setLinks(const PaneLinks& links);

    /// Gives a pane that is not linked yet the model's settings and markers.
    static void bringInLine(const Pane& model, Pane& pane, const PaneLinks& links);
    /// The same for a pane that takes the model's place. It also gets its mode, and shows what that showed. The
    /// overlay moves along, unless the pane has its own.
    static void handOver(Pane& model, Pane& pane);

private:
    void follow(Pane& pane);
    /// Calls `change` for every other pane, unless this is itself the result of such a change.
    void forOthers(const Pane& leader, const std::function<void(Pane&)>& change);
    void spreadView(const Pane& leader, const PaneLinks& parts, bool withLevel);
    void spreadChoice(const Pane& leader, PaneShows before);
    void spreadMarkers();
    void alignOverlays();
    void joinTone(Pane& pane);
    void shareRanges();

    std::vector<Pane*> m_panes;
    Pane* m_active = nullptr;
    PaneLinks m_links;
    std::unique_ptr<QObject> m_connections;
    bool m_isSpreading = false;
};

} // namespace tb::ui
