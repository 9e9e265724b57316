#pragma once

#include "engine/jobs/CaptureJobs.h"
#include "ui/capture/CaptureArrays.h"
#include "ui/capture/UpdatePace.h"

namespace tb::ui {

/// A place in a capture: an event and one of the program's arrays. It puts that array on the canvas as it then was,
/// with the program's sampler, and on request compares it with its state before, or with that in another run.
class CaptureStepper : public QObject {
    Q_OBJECT

public:
    /// With `live`, it steps through that run's timeline, and follows its end unless that is paused.
    CaptureStepper(Session& session, LiveRun* live);

    /// Starts at the launch that made a NaN or faulted, or else where the arrays have their last contents.
    void setCapture(OpenedCapture opened);
    /// For the same capture, read again with other layouts. The place stays.
    void updateCapture(OpenedCapture opened);
    /// Empty for a live run.
    const OpenedCapture& opened() const { return m_opened; }
    const Capture& capture() const { return m_live != nullptr ? m_live->timeline().capture() : *m_opened.capture; }
    size_t eventIndex() const;
    /// The event whose version the chosen array has. While it follows a run, that may be short of the last.
    size_t indexOnShow() const;
    size_t resource() const { return m_resource; }
    const CaptureArrays& arrays() const { return m_arrays; }
    /// The array that shows a breakpoint's version, once it does.
    OpenArray* arrayAt(const ShownPtr& breakpoint) const;

    /// Without a resource, it turns to one that the event is about. It pauses a live run.
    void goTo(size_t event, std::optional<size_t> resource = std::nullopt);
    /// At the same place.
    void turnTo(size_t resource);
    /// The index of its event, and its resource.
    std::optional<std::pair<size_t, size_t>> firstNan() const;
    void goToFirstNan();
    bool showsChanges() const { return m_showsChanges; }
    void setShowsChanges(bool shows);
    /// Goes to the first difference, and from then on compares each step with the other run's. Null ends that.
    void compareWith(std::shared_ptr<const ComparedRun> run);
    bool comparesRuns() const { return m_otherRun != nullptr; }
    /// What a resource is compared with at an event, or null.
    const CapturedSnapshot* comparedAt(size_t event, size_t resource) const;
    /// True while its arrays have yet to catch up with the place.
    bool isBehind() const;
    /// Why the array is not shown as it was at this event, or nothing.
    QString whyNotShown() const;

Q_SIGNALS:
    /// To another place or resource. It does not come for each step of a run that it follows.
    void moved();
    /// The array that goToFirstNan() asked for is now the current one.
    void reachedNan();
    /// The same for a buffer with an element to go to: the NaN that a launch has made, or the largest difference.
    void reachedElement(const tb::Index& index);
    /// The chosen array is as it was at the place.
    void arrived();

private:
    size_t resourceToShowAt(size_t event) const;
    void goToNanAt(size_t event, size_t resource);
    void followLiveRun();
    void followCurrentArray();

    /// Of the event that a round goes to.
    size_t indexToShow();
    /// Starts to bring the arrays to the present place.
    void beginRound();
    /// Follows once the chosen array has loaded.
    void arrange();
    void markUnwritten(Pane& pane);

    Session& m_session;
    LiveRun* m_live;
    OpenedCapture m_opened;
    std::shared_ptr<const ComparedRun> m_otherRun;
    size_t m_place = 0; ///< The number of an event of m_opened.
    size_t m_resource = 0;
    size_t m_lastSeen = 0; ///< The number of the run's last event at the round before.
    bool m_showsChanges = false;
    bool m_hasCompared = false; ///< Since the changes were asked for. The user may have ended that comparison.
    bool m_seeksNan = false;
    std::optional<Index> m_soughtElement;
    bool m_choosesArray = false;        ///< The user has asked for this place, so its array becomes the current one.
    ShownPtr m_breakpoint;              ///< The one that was last turned to.
    std::optional<size_t> m_firstOfRun; ///< Likewise.
    CaptureArrays m_arrays;
    std::optional<Sampler> m_appliedSampler;
    UpdatePace m_pace;
    QElapsedTimer m_sinceOthers;
    QTimer m_othersTimer;
};

} // namespace tb::ui
