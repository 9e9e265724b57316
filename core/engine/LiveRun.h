#pragma once

#include "capture/Timeline.h"
#include "engine/Engine.h"
#include "live/LiveEvents.h"

namespace tb {

/// The engine's part that listens to running programs, and keeps what they show. Call it on the engine's thread.
class LiveRun : public QObject {
    Q_OBJECT

public:
    explicit LiveRun(EngineParts& parts);
    ~LiveRun() override;

    /// Where programs look for a window.
    static Path defaultSocket();
    /// While another window has the socket, this one waits its turn.
    void listenAt(const Path& socket);

    const Timeline& timeline() const { return m_timeline; }
    void setBudget(size_t bytes);
    /// Those that are connected, and the last one that was.
    const std::vector<LiveProgram>& programs() const { return m_programs; }

    /// The resource that was shown first since a program began while no other was running. A single number gives way
    /// to the first that has more.
    std::optional<size_t> firstOfRun() const { return m_firstOfRun; }

    /// The number of the event at which it is paused. The programs go on, and so does the timeline.
    std::optional<size_t> pausedAt() const { return m_pausedAt; }
    /// Keeps the versions as of that event for as long as the budget allows. Without a number, it resumes.
    void pauseAt(std::optional<size_t> event);
    /// At a version with NaNs whose name had none the step before.
    void setPausesAtNan(bool pauses) { m_pausesAtNan = pauses; }
    /// The number of the event with the first NaN since a program began. It is kept, and so is the version before it.
    std::optional<size_t> firstNan() const;

    /// The calls that wait for the user, oldest first.
    const std::vector<ShownPtr>& breakpoints() const { return m_breakpoints; }
    /// Lets the program go on with the contents of an idle array or, with ArrayId::None, with what it had. After an
    /// error it still waits. Otherwise breakpointEnded() follows.
    void answer(BreakpointId breakpoint, ArrayId array, const ReplyTo<void>& reply);

Q_SIGNALS:
    /// Anything that this class tells.
    void changed();
    void pausedAtNan();
    /// `isEdited` says that the program has taken edits, which are now the latest version.
    void breakpointEnded(const tb::ShownPtr& breakpoint, bool isEdited);
    /// A program was refused or has gone from a breakpoint, or the socket cannot be had.
    void warned(const std::string& sentences);

private:
    struct Thread;

    void takeEvents();
    void take(const ShownPtr& shown);
    void take(const LiveProgram& program);
    void take(const BreakpointEnded& ended);
    std::vector<size_t> withVersionBefore(size_t event) const;
    void trim();

    EngineParts& m_parts;
    Timeline m_timeline;
    std::vector<LiveProgram> m_programs;
    std::vector<ShownPtr> m_breakpoints;
    std::map<BreakpointId, ShownPtr> m_answers; ///< The edited versions that are on their way.
    std::optional<size_t> m_pausedAt;
    std::optional<size_t> m_firstOfRun;
    bool m_isFirstOfRunPicture = false;
    std::vector<size_t> m_firstNan; ///< The number of its event, and that of the version before it.
    bool m_pausesAtNan = false;
    std::unique_ptr<Thread> m_thread;
};

} // namespace tb
