#pragma once

#include "ui/state/OpenArray.h"

#include <QTimer>

namespace tb::ui {

/// Keeps the workspace up to date, and offers back what earlier runs have left: their unsaved arrays, and the last
/// session.
class Recovery : public QObject {
    Q_OBJECT

public:
    explicit Recovery(Session& session);

    /// Without this call, everything stays as a crash would leave it.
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
    void offerChanged();

private:
    void saveSoon();
    void saveWorkspace();
    void reopen(const std::string& name, const std::string& key, const ArrayOrigin& origin);
    void restoreView(OpenArray& array, const std::string& key);
    void restoreLayoutAtEnd();

    Session& m_session;
    Leftovers m_left;
    std::set<std::string> m_takenKeys;                     ///< Of the leftovers that are open again, or opening.
    std::map<std::string, QPointer<OpenArray>> m_reopened; ///< By their keys, once their views are back.
    QPointer<OpenArray> m_lastCurrent;
    bool m_isReady = false;
    QTimer m_saving;
};

} // namespace tb::ui
