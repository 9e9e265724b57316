#pragma once

#include "ui/state/ArrayListModel.h"
#include "ui/state/PaneLinker.h"
#include "view/Figure.h"

namespace tb::ui {

/// The panes on the canvas, of which one is active, and the links between them. The list of arrays owns the panes.
class PaneLayout : public QObject {
    Q_OBJECT

public:
    explicit PaneLayout(ArrayListModel& arrays);

    /// In reading order. Empty while no array is current.
    const std::vector<Pane*>& all() const { return m_panes; }
    Pane* active() const { return m_panes.empty() ? nullptr : m_panes[m_active]; }
    size_t activeIndex() const { return m_active; }
    /// In a pane, or over one.
    bool shows(const OpenArray* array) const;

    void activate(size_t index);
    /// Activates a pane that shows the array, or else puts it into the active one.
    void bringUp(OpenArray& array);
    /// Puts the array into a pane, and activates that. An index beyond the last adds a pane, if there is room.
    void place(size_t index, OpenArray& array);
    /// The same for the active pane, whose position, slice and tone the array takes over whatever the links say.
    void stepTo(OpenArray& array);
    /// Steps to the array that is so many rows on in the list, and around at its ends. It skips those of other panes.
    void step(int rows);
    /// One pane for each of the first six. Their tones are linked if their values are of one kind.
    void layOut(const std::vector<OpenArray*>& arrays);
    /// Takes the panes as they are.
    void restore(std::vector<Pane*> panes, size_t active, const PaneLinks& links);
    /// The last pane stays.
    void remove(size_t index);
    void keepActiveAlone();
    /// Removes the panes of an array that is about to be closed. If those were all, `successor` gets one.
    void forget(const OpenArray& array, OpenArray* successor);
    void clear();

    const PaneLinks& links() const { return m_linker.links(); }
    /// A link that is turned on brings the other panes to the active one's settings.
    void setLinks(const PaneLinks& links);

Q_SIGNALS:
    /// The panes, the active one or the links.
    void changed();

private:
    void adopt(std::vector<Pane*> panes, size_t active);

    ArrayListModel& m_arrays;
    std::vector<Pane*> m_panes;
    size_t m_active = 0;
    PaneLinker m_linker;
};

} // namespace tb::ui
