#pragma once

#include "capture/Capture.h"
#include "ui/state/Session.h"

namespace tb::ui {

/// For a snapshot that has a file.
ImportRequest requestForSnapshot(const CapturedSnapshot& snapshot);

/// One open array that shows snapshot after snapshot, and so keeps its view. Once the user has edited or saved it, it
/// is theirs, and the next snapshot opens another. So is a recorded one that they have renamed or made the reference.
class SnapshotArray : public QObject {
    Q_OBJECT

public:
    explicit SnapshotArray(Session& session) : m_session(session) {}

    OpenArray* array() const { return m_array; }
    /// What the array was last given, where a program showed that.
    const ShownPtr& shown() const { return m_snapshot.shown; }
    bool isLoading() const { return m_isLoading; }
    bool isUsers() const;
    /// True where the user has closed it.
    bool wasClosed() const { return m_wasOpened && !m_array; }
    /// True for what a program shows, and for a snapshot in this capture's folder.
    bool isOf(const Path& capture) const { return shown() || m_snapshot.file.parent_path().parent_path() == capture; }
    /// True also where it could not be opened.
    bool isAt(const CapturedSnapshot& snapshot) const;

    /// Returns whether it has begun to load, after which loaded() follows. The snapshot has contents.
    bool show(const CapturedSnapshot& snapshot, const QString& name);
    /// Whether its name has its step, as in "x at step 90".
    void setNamesStep(bool namesStep);
    /// Leaves an array to the user, and closes any other.
    void close();
    /// The edits so far have been written back to the program, so the next snapshot may replace them.
    void noteEditsDelivered();

Q_SIGNALS:
    void loaded();

private:
    std::string nameWithStep() const;
    void leaveToUser();
    void open(const ArrayOrigin& origin);
    void endLoading();

    Session& m_session;
    QPointer<OpenArray> m_array;
    CapturedSnapshot m_snapshot;
    QString m_name;
    ShowSettings m_applied;
    std::optional<ViewSettings> m_leftView; ///< That of an array that was left to the user.
    std::optional<size_t> m_deliveredEdits;
    size_t m_sourceSwitches = 0;
    bool m_isLoading = false;
    bool m_namesStep = false;
    bool m_wasOpened = false;
    bool m_hasMarkedNans = false;
};

} // namespace tb::ui
