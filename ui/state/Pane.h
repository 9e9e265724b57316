#pragma once

#include "measure/FetchExplanation.h"
#include "measure/Profile.h"
#include "measure/Seams.h"
#include "ui/state/OpenArray.h"
#include "view/ErrorMap.h"
#include "view/Linking.h"
#include "view/Overlaying.h"
#include "view/Pairing.h"

namespace tb::ui {

class Comparer;
class OverlaySource;

struct PaneOverlay {
    OpenArray* array = nullptr;
    OverlayLook look;
};

/// One way of looking at an array: a view, the markers in it, and what is shown with it. The array knows nothing of its
/// panes, and must outlive them.
class Pane : public QObject {
    Q_OBJECT

public:
    Pane(Engine& engine, OpenArray& array, const ViewSettings& view);
    ~Pane() override;

    Engine& engine() const { return m_engine; }
    OpenArray& array() const { return m_array; }
    const Descriptor& descriptor() const { return m_array.descriptor(); }
    const Tags& tags() const { return m_array.tags(); }

    /// While errors are shown, its tone is theirs.
    const ViewSettings& view() const { return m_view; }
    /// With the tone of the values, whatever is shown.
    ViewSettings valueView() const;
    void setValueView(ViewSettings view);
    /// The same for a view from elsewhere, whose fetch belongs to its own level and so does not move.
    void restoreView(ViewSettings view);
    /// The errors whose tone the view has. For a moment after a comparison changes, it trails shows().
    const std::optional<ErrorView>& tonedFor() const { return m_tonedFor; }
    /// What the view's tone is for: the array, or its errors.
    Format shownFormat() const;
    Tags shownTags() const;
    ViewedArray viewed() const;
    /// Unless it moves the fetch too, the fetch follows to the image and the level that it chooses.
    void setView(const ViewSettings& view);
    void changeView(const std::function<void(ViewSettings&)>& change);
    void resetTone();
    /// The image that the view has chosen.
    Region shownRegion() const;

    /// True while the automatic range of another slice or version is being found, or a comparison is not ready. A frame
    /// would flash in a wrong range or against a wrong slice, so none is drawn. shownChanged() tells of the end.
    bool holdsFrameBack() const;
    /// The automatic range of this pane alone. Empty until it has been found.
    const std::optional<ValueRange>& ownRange() const { return m_ownRange; }
    /// Turns the automatic range of the errors into a fixed one, and that of the values too if asked.
    void fixRanges(bool ofValues);
    /// Stands in for that while the range is automatic.
    void setSharedRange(const std::optional<ValueRange>& range);

    /// The markers are in the chosen image: setting one chooses it, and they follow when it changes.
    const std::optional<PickedTexel>& pin() const { return m_pin; }
    void setPin(const std::optional<PickedTexel>& pin);
    /// Of the tensor's element for which the pin was set, until that moves.
    const std::optional<Index>& pinnedElement() const { return m_pinnedElement; }
    void setPinnedElement(const Index& index) { m_pinnedElement = index; }
    const std::optional<Region>& selection() const { return m_selection; }
    void setSelection(const std::optional<Region>& selection);
    const std::optional<ProfileLine>& line() const { return m_line; }
    void setLine(const std::optional<ProfileLine>& line);
    /// Takes another pane's pin, and its selection and line if the position is linked. The view stays as it is.
    void mirrorMarkers(const Pane& leader, const PaneLinks& links);
    /// The latest seam check, until the array changes.
    const std::optional<SeamReport>& seams() const { return m_seams; }
    void setSeams(std::optional<SeamReport> seams);
    /// What the view's fetch last returned. It trails the view.
    const std::optional<FetchExplanation>& fetch() const { return m_fetch; }
    void setFetch(std::optional<FetchExplanation> fetch);

    /// Null where the array is compared with nothing, and while the pane is not on the canvas.
    Comparer* comparer() const;
    void setComparer(Comparer* comparer);
    /// What the user has chosen, and what of that is possible now.
    PaneShows chosen() const { return m_chosen; }
    PaneShows shows() const;
    ErrorView errorView() const { return m_errorView; }
    /// Its measure means nothing for SSIM.
    Errors errors() const;
    /// Where the chosen errors are drawn from a map, and that map's array once it is there.
    const std::optional<ErrorMap>& errorMap() const { return m_map; }
    const ArrayState* errorMapArray() const;
    void show(PaneShows shows) { show(shows, m_errorView); }
    void show(PaneShows shows, ErrorView error);
    /// What another pane has chosen to show, with its wipe and the tone of its errors.
    void takeChoiceOf(const Pane& other);
    /// Goes back to the values without telling the linked panes.
    void dropChoice();
    /// The share of the width, from the left, that a wipe gives the pane's own array.
    double wipe() const { return m_wipe; }
    void setWipe(double share);

    const std::optional<PaneOverlay>& overlay() const { return m_overlay; }
    /// Null without an overlay.
    const OverlaySource* overlaySource() const { return m_overlaySource.get(); }
    /// Take it away before its array is closed.
    void setOverlay(const std::optional<PaneOverlay>& overlay);
    /// Another array has got another view, which gives a heat map of it its tone.
    void noteViewOf(const OpenArray& array);

Q_SIGNALS:
    /// setView() has changed the view. It comes before viewChanged().
    void viewReplaced(const tb::ViewSettings& before);
    void viewChanged();
    /// Anything that a frame shows.
    void shownChanged();
    /// The pin, the selection, the line, the seams or the fetch.
    void markersChanged();
    void ownRangeChanged();
    /// The user has chosen something else to be shown, or moved the wipe.
    void choiceChanged(tb::PaneShows before);
    /// The view has got the tone of other errors, or that of the values back.
    void toneSwitched();

private:
    void fitToArray(const Descriptor& old);
    void keepFetchInView(const ViewSettings& before);
    void keepMarkersInView(const ViewSettings& before);
    void noteContentsChanged();

    void followRangeSettings(const ViewSettings& before);
    void refreshAutoRange(bool isAwaited = false);
    void refreshHiddenValueRange();
    void refreshErrorRange();
    void adoptRange(const std::optional<ValueRange>& range);
    void refreshImageRanges();

    std::optional<ErrorView> shownErrors() const;
    void followComparer();
    void holdMap(const std::optional<ErrorMap>& map);
    void switchTone(std::optional<ErrorView> error);

    Engine& m_engine;
    OpenArray& m_array;
    ViewSettings m_view;
    size_t m_sampledLevel; ///< The level that was chosen when the view last went through the sampler.
    std::optional<PickedTexel> m_pin;
    std::optional<Index> m_pinnedElement;
    std::optional<Region> m_selection;
    std::optional<ProfileLine> m_line;
    std::optional<SeamReport> m_seams;
    std::optional<FetchExplanation> m_fetch;

    /// The count of edits, and the part of complex values, for which the whole tensor's range was found.
    std::optional<std::pair<size_t, ComplexPart>> m_heldFor;
    std::optional<Slicing> m_slicing; ///< As of the last change of the contents.
    size_t m_sourceSwitches;          ///< Likewise.
    int m_awaitedRanges = 0;
    std::optional<ValueRange> m_ownRange;
    std::optional<ValueRange> m_sharedRange;
    std::unique_ptr<QObject> m_rangeReceiver; ///< Replaced with the tone, so that late ranges are dropped.
    JobId m_errorRangeJob = JobId::None;

    QPointer<Comparer> m_comparer;
    std::optional<ErrorMap> m_map;
    QPointer<Comparer> m_mapHolder;
    PaneShows m_chosen = PaneShows::Values;
    ErrorView m_errorView = ErrorView::Absolute;
    double m_wipe = 0.5;
    std::optional<ErrorView> m_tonedFor;
    ViewSettings m_valueTone; ///< While the view has that of errors.
    /// The errors' tone as it was left, while they are not shown.
    std::optional<std::pair<ErrorView, ViewSettings>> m_leftErrorTone;
    bool m_marksNonFinite = false;
    std::optional<PaneOverlay> m_overlay;
    std::unique_ptr<OverlaySource> m_overlaySource;
};

} // namespace tb::ui
