#pragma once

#include "ui/state/Session.h"

#include <QAction>
#include <QMenu>

namespace tb::ui {

/// Makes the window's actions, and keeps each enabled only while it can work, with the reason in its tooltip otherwise.
class Commands : public QObject {
    Q_OBJECT

public:
    /// Empty while the command can run.
    using WhyNot = std::function<QString()>;

    struct Command {
        const char* name; ///< To find it by, and of its icon if resources/icons has one.
        QString text;
        QKeySequence shortcut;
        WhyNot whyNot;
        std::function<void()> run;
    };

    Commands(QObject* parent, Session& session);

    QAction* add(QMenu* menu, const Command& command);
    /// An action with a check mark, which `isOn` keeps true to the state.
    QAction* addToggle(QMenu* menu, const Command& command, const std::function<bool()>& isOn);
    /// Leaves an entry or a submenu out of its menu while there is a reason against it.
    void hideWhile(QAction* action, const WhyNot& whyNot);
    /// The action must exist.
    QAction* operator[](const char* name) const { return findChild<QAction*>(name); }

    WhyNot needsDevice() const;
    WhyNot needsArray() const;
    /// An array in a pane for which `suits` holds.
    WhyNot needsArray(const std::function<bool(const Pane&)>& suits, const QString& otherwise) const;

    /// An array with no edit under way, whose outcome a dialog could not know, and with nothing in `more` against it.
    WhyNot needsIdleArray(const WhyNot& more = {}) const;

    void refresh();

private:
    Session& m_session;
    std::vector<std::function<void()>> m_refreshers;
};

} // namespace tb::ui
