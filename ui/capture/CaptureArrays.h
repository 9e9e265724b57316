#pragma once

#include "engine/LiveRun.h"
#include "ui/capture/SnapshotArray.h"

#include <deque>
#include <set>

namespace tb::ui {

/// The open arrays of a capture: one for each name that a program has shown, or one for all that the agent has
/// recorded. A round brings them to an event, one load after another.
class CaptureArrays : public QObject {
    Q_OBJECT

public:
    struct Round {
        size_t event = 0;     ///< Its index.
        size_t chosen = 0;    ///< The resource that loads first.
        bool isAsked = false; ///< By the user, so that the chosen one opens even if they have closed it.
        /// What the chosen one is compared with, or null: its earlier state, or that of the run named next.
        const CapturedSnapshot* before = nullptr;
        QString otherRun;
        bool updatesAll = true; ///< Otherwise only what is chosen, new or compared.
    };

    /// `live` is the run that the capture belongs to, or null.
    CaptureArrays(Session& session, const Capture& capture, const LiveRun* live);
    /// Borrows it, as the constructor does.
    void setCapture(const Capture& capture);

    /// False where it was skipped or is empty.
    static bool canOpen(const CapturedSnapshot* snapshot);

    /// Lists the round's loads, in the place of any that are left. Returns false where it leaves an array behind.
    bool plan(const Round& round);
    /// Goes on with them, and returns at the first that takes time.
    void load();
    bool isLoading() const { return isWaiting() || !m_loads.empty(); }

    /// Null for a name that no round has come to.
    const SnapshotArray* find(size_t resource) const;
    SnapshotArray& of(size_t resource);
    /// Of a name's array.
    std::optional<size_t> resourceOf(const OpenArray* array) const;
    OpenArray* before() const { return m_before.array(); }
    /// The mask of what the chosen one has not had written, or null.
    OpenArray* unwritten() const { return m_unwritten.array(); }
    /// Leaves them open, as ordinary arrays.
    void forgetAll() { m_arrays.clear(); }

Q_SIGNALS:
    /// An array has taken another snapshot.
    void changed();
    /// The chosen one is at the event. `hasLoaded` is false where it already was.
    void chosenReady(bool hasLoaded);
    void roundEnded();

private:
    /// Announce stands for chosenReady().
    enum class Role : std::uint8_t { Before, Unwritten, Chosen, Announce, Other };
    struct Load {
        Role role;
        size_t resource;
        std::optional<CapturedSnapshot> snapshot; ///< Empty where there is nothing to show.
    };

    ShownPtr breakpointOf(size_t resource) const;
    void add(Role role, size_t resource, const CapturedSnapshot* snapshot);
    void addPresent(Role role, size_t resource, size_t event);
    bool isWaiting() const;
    /// Returns whether it has begun to load.
    bool begin(const Load& load);
    /// An array that shows another step than the round's must not seem to be of that step.
    void markOtherSteps();

    Session& m_session;
    const Capture* m_capture;
    const LiveRun* m_live;
    std::map<size_t, SnapshotArray> m_arrays;
    SnapshotArray m_before;
    SnapshotArray m_unwritten;

    // Of the round. A running program may have dropped its event before the round ends.
    std::deque<Load> m_loads;
    size_t m_eventNumber = 0;
    QString m_otherRun;
    std::optional<std::int64_t> m_step; ///< Empty while following a run, whose names go at their own pace.
    std::set<size_t> m_withoutContents; ///< The names whose version cannot be opened.
    bool m_isAsked = false;
    bool m_isLoadingChosen = false;
};

} // namespace tb::ui
