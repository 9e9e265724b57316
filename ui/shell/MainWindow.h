#pragma once

#include "io/InputFile.h"
#include "ui/state/Session.h"

#include <QCoreApplication>
#include <QMainWindow>

class QStackedWidget;
class QTabWidget;

namespace tb::ui {

class CanvasGrid;
class Commands;
class Docks;
class Help;

/// Arranges the pages, docks and menus around a session, which must outlive it.
class MainWindow : public QMainWindow {
    Q_DECLARE_TR_FUNCTIONS(MainWindow)

public:
    explicit MainWindow(Session& session);
    ~MainWindow() override;

    void openPaths(const std::vector<Path>& paths);

protected:
    bool event(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void buildMenus();
    QWidget* buildWorkArea();
    void buildPages();
    void buildFloatingBars();
    void buildWindowMenu();
    void showCurrent();

    Session& m_session;
    Commands* m_commands;
    CanvasGrid* m_canvases;
    QTabWidget* m_pages;
    QStackedWidget* m_arrayPage;
    Help* m_help;
    QMenu* m_displayMenu = nullptr;
    QMenu* m_deviceMenu = nullptr;
    Docks* m_docks = nullptr;
    bool m_discardConfirmed = false;
};

} // namespace tb::ui
