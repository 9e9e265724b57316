#pragma once

#include "recovery/RecoveryFolder.h"
#include "recovery/Workspace.h"
#include "ui/recovery/Protector.h"

#include <set>

namespace tb::ui {

class Session;

/// What outlasts a run of the window: it keeps this run's journals and workspace, and offers back those of earlier
/// ones. Without quit(), everything stays as a crash would leave it.
class Recovery : public QObject {
    Q_OBJECT

public:
    /// `root` holds the folders of all runs.
    Recovery(Session& session, Path root);

    /// The one whose array is worst off, or null.
    const Protector* leastProtected() const;
    /// Removes the journals, except those of arrays on a lost device, which the user had no way to save.
    void quit();

    /// False until the earlier runs have been looked at.
    bool isReady() const { return m_isReady; }
    /// The arrays that earlier runs left unsaved, oldest first.
    std::vector<FoundJournal> offered() const;
    /// Both open arrays on the current device, of which there must be one.
    void recoverOffered();
    void restoreLastSession();
    void discardOffered();
    /// The names of what restoreLastSession() would open.
    QStringList lastSession() const;

Q_SIGNALS:
    void protectionChanged();
    void offerChanged();

private:
    struct Leftovers {
        std::vector<std::unique_ptr<RecoveryFolder>> folders;
        std::vector<FoundJournal> journals;
        std::map<std::string, ViewSettings> views; ///< By key.
        Workspace last;
        Notes notes;
    };

    static std::shared_ptr<Leftovers> findLeftovers(const Path& root);
    void protect(OpenArray& array);
    void forget(const OpenArray* array);
    Result<Path> runFolder();
    void saveSoon();
    void saveWorkspace();
    void recover(const FoundJournal& journal);
    void restoreView(OpenArray& array, const std::string& key);

    Session& m_session;
    Path m_root;
    std::unique_ptr<RecoveryFolder> m_folder;
    std::shared_ptr<Leftovers> m_left = std::make_shared<Leftovers>();
    std::set<std::string> m_takenKeys; ///< Of the leftovers that are open again, or opening.
    QPointer<OpenArray> m_lastCurrent;
    bool m_isReady = false;
    QTimer m_saving;
    DiskQueue m_disk; ///< After the folders, so that it finishes while they are locked.
    std::map<const OpenArray*, std::unique_ptr<Protector>> m_protectors;
};

} // namespace tb::ui
