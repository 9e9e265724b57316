#pragma once

#include "measure/FetchExplanation.h"
#include "measure/Seams.h"
#include "ui/state/OpenArray.h"

namespace tb::ui {

/// One way of looking at an array: a view, and the markers in it. The array knows nothing of its panes, and must
/// outlive them.
class Pane : public QObject {
    Q_OBJECT

public:
    Pane(Engine& engine, OpenArray& array, const ViewSettings& view);

    Engine& engine() const { return m_engine; }
    OpenArray& array() const { return m_array; }
    const Descriptor& descriptor() const { return m_array.descriptor(); }
    const Tags& tags() const { return m_array.tags(); }

    const ViewSettings& view() const { return m_view; }
    /// Unless it moves the fetch too, the fetch follows to the image and the level that it chooses.
    void setView(const ViewSettings& view);
    void changeView(const std::function<void(ViewSettings&)>& change);
    /// True while the automatic range of another slice or version is being found. A frame would flash in the last
    /// slice's range, so none is drawn. viewChanged() tells of the end.
    bool awaitsRange() const { return m_awaitedRanges > 0; }
    /// The image that the view has chosen.
    Region shownRegion() const;

    /// The pin and the selection are in the chosen image: setting one chooses it, and they follow when it changes.
    const std::optional<PickedTexel>& pin() const { return m_pin; }
    void setPin(const std::optional<PickedTexel>& pin);
    /// Of the tensor's element for which the pin was set, until that moves.
    const std::optional<Index>& pinnedElement() const { return m_pinnedElement; }
    void setPinnedElement(const Index& index) { m_pinnedElement = index; }
    const std::optional<Region>& selection() const { return m_selection; }
    void setSelection(const std::optional<Region>& selection);
    /// The latest seam check, until the array changes.
    const std::optional<SeamReport>& seams() const { return m_seams; }
    void setSeams(std::optional<SeamReport> seams);
    /// What the view's fetch last returned. It trails the view.
    const std::optional<FetchExplanation>& fetch() const { return m_fetch; }
    void setFetch(std::optional<FetchExplanation> fetch);

Q_SIGNALS:
    void viewChanged();
    /// The pin, the selection, the seams or the fetch.
    void markersChanged();

private:
    void fitToArray(const Descriptor& old);
    void keepFetchInView(const ViewSettings& before);
    void keepMarkersInView(const ViewSettings& before);
    void noteContentsChanged();
    void refreshAutoRange(bool isAwaited = false);
    void refreshImageRanges();

    Engine& m_engine;
    OpenArray& m_array;
    ViewSettings m_view;
    size_t m_sampledLevel; ///< The level that was chosen when the view last went through the sampler.
    std::optional<PickedTexel> m_pin;
    std::optional<Index> m_pinnedElement;
    /// The count of edits, and the part of complex values, for which the whole tensor's range was found.
    std::optional<std::pair<size_t, ComplexPart>> m_heldFor;
    std::optional<Slicing> m_slicing; ///< As of the last change of the contents.
    size_t m_sourceSwitches;          ///< Likewise.
    int m_awaitedRanges = 0;
    std::optional<Region> m_selection;
    std::optional<SeamReport> m_seams;
    std::optional<FetchExplanation> m_fetch;
};

} // namespace tb::ui
