#pragma once

#include "ui/state/Session.h"

#include <QCoreApplication>

class QDockWidget;
class QMainWindow;
class QMenu;

namespace tb::ui {

class Commands;
class Navigator;

/// The panels around the canvas, and their arrangement. Those below it are drawers: closed at first, and opened one
/// at a time from the status bar. The window owns it.
class Docks : public QObject {
    Q_DECLARE_TR_FUNCTIONS(Docks)

public:
    Docks(QMainWindow& window, Session& session, Commands& commands, const Navigator& navigator);

    /// The commands that show, hide and arrange the panels.
    void addCommands(QMenu* menu);
    /// A button for each drawer.
    QWidget* makeDrawerButtons();
    /// True while a file's entries are there to choose from.
    bool showsEntries() const;

    QByteArray layout() const;
    /// False, and nothing changes, if `saved` is not what layout() gave.
    bool restoreLayout(const QByteArray& saved);

private:
    QDockWidget* add(const char* name, const QString& title, Qt::DockWidgetArea area, QWidget* contents);
    void addAsTabs(const QList<QDockWidget*>& docks);
    void addResources(Session& session);
    void addEntries(Session& session);
    void addInspectors(Session& session);
    void addDrawers(Session& session, const Navigator& navigator);
    QDockWidget* addRanking(Session& session, const Navigator& navigator);
    void show(QDockWidget* dock);
    /// The same, but the focus stays where it is.
    void open(QDockWidget* dock);
    void hideDrawersTabbedWith(QDockWidget* drawer);
    /// Gives the list of arrays the height of its rows, where it shares a column.
    void fitResources();
    /// A tab names its dock already. The title bar is needed only to move or close it.
    void hideTitlesOfTabbedDocks();
    void resetLayout();
    void toggleAll();

    QMainWindow& m_window;
    Commands& m_commands;
    QList<QDockWidget*> m_docks;
    QList<QDockWidget*> m_drawers;
    QDockWidget* m_resources = nullptr;
    QDockWidget* m_entries = nullptr;
    int m_resourcesNeeded = 0;
    QByteArray m_defaultLayout;
    QByteArray m_layoutBeforeHiding;
    bool m_showsTitles = false;
};

} // namespace tb::ui
