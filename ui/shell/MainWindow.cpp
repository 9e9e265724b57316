#include "ui/shell/MainWindow.h"

#include "ui/bench/BenchmarkPage.h"
#include "ui/canvas/ReadoutBar.h"
#include "ui/canvas/ViewBar.h"
#include "ui/dialogs/FormDialog.h"
#include "ui/limits/LimitsPage.h"
#include "ui/panels/DescriptorPanel.h"
#include "ui/panels/ResourcesPanel.h"
#include "ui/panels/StatisticsPanel.h"
#include "ui/panels/TransfersPanel.h"
#include "ui/shell/JobBar.h"
#include "ui/shell/Menus.h"
#include "ui/shell/MessageBar.h"
#include "ui/shell/Opener.h"
#include "ui/shell/WelcomePage.h"
#include "ui/widgets/QtText.h"

#include "ui/canvas/CompareBar.h"
#include "ui/capture/CapturePanel.h"
#include "ui/panels/HistoryPanel.h"
#include "ui/panels/KernelPanel.h"
#include "ui/panels/TexelTable.h"
#include "ui/sampler/SamplerPanel.h"
#include "ui/tools/BrushBar.h"
#include <QApplication>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <algorithm>

namespace tb::ui {
namespace {

/// Of the keys in QSettings and of the saved dock layout.
constexpr int kSettingsVersion = 1;

QWidget* column(std::initializer_list<QWidget*> widgets, QWidget* stretched)
{
    auto* holder = new QWidget;
    auto* layout = new QVBoxLayout(holder);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget, widget == stretched ? 1 : 0);
    return holder;
}

std::vector<Path> droppedPaths(const QMimeData& data)
{
    std::vector<Path> paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths.push_back(toPath(url.toLocalFile()));
    }
    return paths;
}

Theme savedTheme()
{
    return QSettings().value("theme") == "light" ? Theme::Light : Theme::Dark;
}

} // namespace

MainWindow::MainWindow(Session& session)
    : m_session(session), m_commands(new Commands(this, session)), m_canvas(new Canvas(session)),
      m_pages(named(new QTabWidget, "pages", tr("Pages"))), m_arrayPage(new QStackedWidget)
{
    applyTheme(savedTheme());
    setWindowIcon(themedIcon("texelbench"));
    setAcceptDrops(true);
    buildMenus();
    buildPages();
    buildDocks();
    buildWindowMenu();
    statusBar()->addPermanentWidget(new JobBar(session.jobs()), 1);
    connect(&session, &Session::currentChanged, this, &MainWindow::showCurrent);
    setWindowTitle(tr("Texelbench"));
    connect(&session, &Session::stateChanged, this, [this] {
        const OpenArray* array = m_session.current();
        setWindowTitle(array != nullptr ? tr("%1 – Texelbench").arg(array->name()) : tr("Texelbench"));
    });
    connect(&session, &Session::askedToEditForGood, this,
            [this](const QString& reason, const std::function<void()>& proceed) {
                confirm(this, tr("%1\nThis edit cannot be undone, and ends the array's history. Go on?").arg(reason),
                        tr("Edit for Good"), proceed);
            });
    connect(&session.arrays(), &ArrayListModel::rowsInserted, this, [this] { m_pages->setCurrentIndex(0); });
    showCurrent();

    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(0, 30)));
    m_defaultLayout = saveState(kSettingsVersion);
    const QSettings settings;
    restoreGeometry(settings.value("geometry").toByteArray());
    restoreState(settings.value("docks").toByteArray(), kSettingsVersion);
}

void MainWindow::buildMenus()
{
    const MenuContext context{this, m_session, *m_commands, *m_canvas};
    fillFileMenu(menuBar()->addMenu(tr("&File")), context);
    fillEditMenu(menuBar()->addMenu(tr("&Edit")), context);
    fillArrayMenu(menuBar()->addMenu(tr("&Array")), context);
    fillViewMenu(menuBar()->addMenu(tr("&View")), context);
    m_displayMenu = menuBar()->addMenu(tr("D&isplay"));
    fillDisplayMenu(m_displayMenu, context);
    fillSamplerMenu(menuBar()->addMenu(tr("&Sampler")), context);
    m_deviceMenu = menuBar()->addMenu(tr("&Device"));
    fillDeviceMenu(m_deviceMenu, context);
}

QWidget* MainWindow::buildWorkArea()
{
    const Commands& commands = *m_commands;
    auto* tools = named(new QToolBar, "tools", tr("Tools"));
    tools->setOrientation(Qt::Vertical);
    tools->setIconSize({18, 18});
    tools->layout()->setContentsMargins(2, 0, 2, 0);
    tools->addActions(
        {commands["pan"], commands["select"], commands["brush"], commands["eyedropper"], commands["fill"]});
    tools->addSeparator();
    tools->addActions({commands["undo"], commands["redo"]});
    tools->addSeparator();
    tools->addAction(commands["fit"]);
    QWidget* picture = row({tools, m_canvas});
    picture->layout()->setSpacing(0);
    return column({new ViewBar(m_session, commands["play"], m_displayMenu),
                   new CompareBar(m_session, m_canvas->navigator()), new BrushBar(m_session), picture,
                   new ReadoutBar(m_session, *m_canvas)},
                  picture);
}

void MainWindow::buildPages()
{
    const Commands& commands = *m_commands;
    m_arrayPage->addWidget(new WelcomePage({commands["open"], commands["folder"], commands["new"]},
                                           {commands["cube"], commands["volume"], commands["layers"]}));
    m_arrayPage->addWidget(buildWorkArea());
    m_pages->setDocumentMode(true);
    m_pages->addTab(m_arrayPage, tr("Array"));
    m_pages->addTab(new LimitsPage(m_session), tr("Device Limits"));
    m_pages->addTab(new BenchmarkPage(m_session), tr("Copy Benchmark"));
    m_commands->add(m_deviceMenu,
                    {"limitsPage", tr("Device &Limits"), tr("Ctrl+2"), {}, [this] { m_pages->setCurrentIndex(1); }});
    m_commands->add(m_deviceMenu, {"benchmarkPage", tr("Copy &Benchmark"), tr("Ctrl+3"), {}, [this] {
                                       m_pages->setCurrentIndex(2);
                                   }});

    // In the tab bar's spare corner, where they cost the picture no height.
    auto* tools = new QToolBar;
    tools->setIconSize({16, 16});
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools->layout()->setContentsMargins({});
    tools->addActions({commands["new"], commands["open"], commands["save"], commands["verify"]});
    commands["new"]->setIconText(tr("New Array…"));
    commands["verify"]->setIconText(tr("Verify"));
    m_pages->setCornerWidget(tools);
    setCentralWidget(column({new MessageBar(m_session), m_pages}, m_pages));
}

void MainWindow::buildDocks()
{
    const auto addDock = [this](const char* name, const QString& title, Qt::DockWidgetArea area, QWidget* contents) {
        auto* dock = named(new QDockWidget(title), name);
        dock->setWidget(contents);
        addDockWidget(area, dock);
        for (const auto changed : {&QDockWidget::visibilityChanged, &QDockWidget::topLevelChanged})
            connect(dock, changed, this, &MainWindow::hideTitlesOfTabbedDocks, Qt::QueuedConnection);
        return dock;
    };
    auto* resources = new ResourcesPanel(m_session);
    resources->addArrayActions({(*m_commands)["save"], (*m_commands)["copy"], (*m_commands)["reload"],
                                (*m_commands)["verify"], (*m_commands)["close"]});
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    addDock("resourcesDock", tr("Resources"), Qt::LeftDockWidgetArea, resources);
    QDockWidget* descriptorDock =
        addDock("descriptorDock", tr("Descriptor"), Qt::RightDockWidgetArea, new DescriptorPanel(m_session));
    auto* statistics = new StatisticsPanel(m_session, (*m_commands)["autoRange"], (*m_commands)["firstNotFinite"]);
    QDockWidget* statisticsDock = addDock("statisticsDock", tr("Statistics"), Qt::RightDockWidgetArea, statistics);
    connect(statisticsDock, &QDockWidget::visibilityChanged, statistics, &StatisticsPanel::setActive);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    auto* sampler = new SamplerPanel(m_session, (*m_commands)["zoomToFetch"], (*m_commands)["copyAsCode"],
                                     (*m_commands)["runKernel"]);
    QDockWidget* samplerDock = addDock("samplerDock", tr("Sampler"), Qt::RightDockWidgetArea, sampler);
    connect(samplerDock, &QDockWidget::visibilityChanged, sampler, &SamplerPanel::setActive);
    tabifyDockWidget(descriptorDock, samplerDock);
    tabifyDockWidget(samplerDock, statisticsDock);
    tabifyDockWidget(statisticsDock,
                     addDock("historyDock", tr("History"), Qt::RightDockWidgetArea, new HistoryPanel(m_session)));
    descriptorDock->raise();
    QDockWidget* transfersDock =
        addDock("transfersDock", tr("Transfers"), Qt::BottomDockWidgetArea, new TransfersPanel(m_session.transfers()));
    tabifyDockWidget(transfersDock, addDock("texelsDock", tr("Texels"), Qt::BottomDockWidgetArea,
                                            new TexelTable(m_session, m_canvas->navigator())));
    QDockWidget* kernelDock = addDock("kernelDock", tr("Kernel"), Qt::BottomDockWidgetArea, new KernelPanel(m_session));
    auto* capture = new CapturePanel(m_session);
    QDockWidget* captureDock = addDock("captureDock", tr("Capture"), Qt::BottomDockWidgetArea, capture);
    for (QDockWidget* dock : {kernelDock, captureDock}) {
        tabifyDockWidget(transfersDock, dock);
        const auto makeRoom = [this, dock] {
            if (const int least = height() / 3; !dock->visibleRegion().isEmpty() && dock->height() < least)
                resizeDocks({dock}, {least}, Qt::Vertical);
        };
        connect(dock, &QDockWidget::visibilityChanged, this, makeRoom, Qt::QueuedConnection);
    }
    connect(capture, &CapturePanel::opened, this, [this] {
        (*m_commands)["captureDockShow"]->trigger();
        m_commands->refresh();
    });
    transfersDock->raise();
}

void MainWindow::hideTitlesOfTabbedDocks()
{
    for (QDockWidget* dock : findChildren<QDockWidget*>()) {
        const bool isTabbed =
            !m_showsDockTitles && !dock->isFloating() &&
            std::ranges::any_of(tabifiedDockWidgets(dock), [](const QDockWidget* other) { return !other->isHidden(); });
        if (QWidget* blank = dock->titleBarWidget(); isTabbed != (blank != nullptr)) {
            dock->setTitleBarWidget(isTabbed ? new QWidget : nullptr);
            delete blank;
        }
    }
}

void MainWindow::buildWindowMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Window"));
    m_commands->add(menu, {"arrayPage", tr("&Array"), tr("Ctrl+1"), {}, [this] { m_pages->setCurrentIndex(0); }});
    menu->addActions({(*m_commands)["limitsPage"], (*m_commands)["benchmarkPage"]});
    menu->addSeparator();
    for (QDockWidget* dock : findChildren<QDockWidget*>()) {
        m_commands->add(menu, {qPrintable(dock->objectName() + "Show"), dock->windowTitle(), {}, {}, [dock] {
                                   dock->show();
                                   dock->raise();
                               }});
    }
    m_commands->add(menu, {"hideDocks", tr("&Hide or Show All Panels"), Qt::Key_F11, {}, [this] { toggleDocks(); }});
    m_commands->add(menu, {"resetLayout", tr("&Reset Layout"), {}, {}, [this] { resetLayout(); }});
    m_commands->addToggle(menu,
                          {"dockTitles",
                           tr("&Title Bars on All Panels"),
                           {},
                           {},
                           [this] {
                               m_showsDockTitles = !m_showsDockTitles;
                               hideTitlesOfTabbedDocks();
                           }},
                          [this] { return m_showsDockTitles; });
    menu->addSeparator();
    m_commands->addToggle(menu,
                          {"lightTheme",
                           tr("Li&ght Theme"),
                           {},
                           {},
                           [] {
                               QSettings().setValue("theme", savedTheme() == Theme::Light ? "dark" : "light");
                               applyTheme(savedTheme());
                           }},
                          [] { return savedTheme() == Theme::Light; });

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    m_commands->add(help, {"keys", tr("&Keys"), Qt::Key_F1, {}, [this] { showKeyList(this, *menuBar()); }});
    m_commands->add(help, {"about", tr("&About Texelbench"), {}, {}, [this] {
                               QMessageBox::about(
                                   this, tr("About Texelbench"),
                                   tr("Texelbench %1\nA workbench for CUDA arrays and textures, under the MIT licence.")
                                       .arg(QApplication::applicationVersion()));
                           }});
}

void MainWindow::resetLayout()
{
    restoreState(m_defaultLayout, kSettingsVersion);
    // The default was saved before the docks had any size.
    for (QDockWidget* dock : findChildren<QDockWidget*>()) {
        const QSize size = dock->widget()->sizeHint();
        const bool isBelow = dockWidgetArea(dock) == Qt::BottomDockWidgetArea;
        resizeDocks({dock}, {isBelow ? size.height() : size.width()}, isBelow ? Qt::Vertical : Qt::Horizontal);
    }
}

void MainWindow::toggleDocks()
{
    const QList<QDockWidget*> docks = findChildren<QDockWidget*>();
    if (std::ranges::all_of(docks, &QWidget::isHidden)) {
        if (!restoreState(m_layoutWithDocks, kSettingsVersion))
            resetLayout();
        return;
    }
    m_layoutWithDocks = saveState(kSettingsVersion);
    std::ranges::for_each(docks, &QWidget::hide);
}

void MainWindow::showCurrent()
{
    const OpenArray* array = m_session.current();
    m_arrayPage->setCurrentIndex(array != nullptr ? 1 : 0);
    if (array != nullptr && qobject_cast<QAbstractItemView*>(focusWidget()) == nullptr)
        m_canvas->setFocus();
}

void MainWindow::openPaths(const std::vector<Path>& paths)
{
    openInputs(this, m_session, paths);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(!droppedPaths(*event->mimeData()).empty());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    openPaths(droppedPaths(*event->mimeData()));
    event->acceptProposedAction();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    QStringList atRisk;
    for (int row = 0; const OpenArray* array = m_session.arrays().at(row); ++row) {
        if (array->isModified())
            atRisk << tr("%1 has unsaved changes.").arg(array->name());
    }
    if (const Jobs::Running* job = m_session.jobs().shown())
        atRisk << tr("\"%1\" is still running.").arg(job->title);
    if (!atRisk.isEmpty() && !m_discardConfirmed) {
        event->ignore();
        confirm(this, (atRisk << tr("Quit anyway?")).join('\n'), tr("Quit"), [this] {
            m_discardConfirmed = true;
            close();
        });
        return;
    }
    QSettings settings;
    settings.setValue("version", kSettingsVersion);
    settings.setValue("geometry", saveGeometry());
    settings.setValue("docks", saveState(kSettingsVersion));
}

} // namespace tb::ui
