#include "ui/shell/MainWindow.h"

#include "import/FileOrder.h"
#include "ui/bench/BenchmarkPage.h"
#include "ui/canvas/BrushBar.h"
#include "ui/canvas/CompareBar.h"
#include "ui/canvas/OverlayBar.h"
#include "ui/canvas/ReadoutBar.h"
#include "ui/canvas/ViewBar.h"
#include "ui/capture/BreakpointBar.h"
#include "ui/capture/CapturePanel.h"
#include "ui/limits/LimitsPage.h"
#include "ui/recovery/RecoveryWidgets.h"
#include "ui/save/SaveDialog.h"
#include "ui/shell/DeviceBar.h"
#include "ui/shell/Docks.h"
#include "ui/shell/Help.h"
#include "ui/shell/JobBar.h"
#include "ui/shell/LoadingPage.h"
#include "ui/shell/Menus.h"
#include "ui/shell/MessageBar.h"
#include "ui/shell/Opener.h"
#include "ui/shell/WelcomePage.h"
#include "ui/tensor/AxisBar.h"
#include "ui/widgets/FloatingColumn.h"
#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LocalPaths.h"
#include "ui/widgets/QtText.h"

#include <QAbstractButton>
#include <QAbstractItemView>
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

namespace tb::ui {
namespace {

/// Of the keys in QSettings.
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

/// Pages that are out of sight then leave their width to the panels.
void fitCurrentPageOnly(QStackedWidget* stack)
{
    const auto fit = [stack] {
        for (int index = 0; index < stack->count(); ++index)
            stack->widget(index)->setSizePolicy(
                index == stack->currentIndex() ? QSizePolicy::Preferred : QSizePolicy::Ignored, QSizePolicy::Preferred);
        // Left to Qt, the window would hear of the new least width only several events later.
        for (QWidget* widget = stack; widget != nullptr; widget = widget->parentWidget())
            widget->updateGeometry();
    };
    QObject::connect(stack, &QStackedWidget::currentChanged, stack, fit);
    fit();
}

Theme savedTheme()
{
    return QSettings().value("theme") == "light" ? Theme::Light : Theme::Dark;
}

} // namespace

MainWindow::MainWindow(Session& session)
    : m_session(session), m_commands(new Commands(this, session)), m_canvases(new CanvasGrid(session)),
      m_pages(named(new QTabWidget, "pages", tr("Pages"))), m_arrayPage(new QStackedWidget),
      m_help(new Help({this, session, *m_commands, *m_canvases}))
{
    applyTheme(savedTheme());
    setWindowIcon(themedIcon("texelbench"));
    setAcceptDrops(true);
    buildMenus();
    buildPages();
    m_docks = new Docks(*this, session, *m_commands, m_canvases->navigator());
    buildFloatingBars();
    buildWindowMenu();
    m_help->fillMenu(menuBar()->addMenu(tr("&Help")), *menuBar());
    statusBar()->addPermanentWidget(m_docks->makeDrawerButtons());
    statusBar()->addPermanentWidget(makeProtectionLabel(session.engine()));
    statusBar()->addPermanentWidget(new JobBar(session.engine()), 1);
    statusBar()->addPermanentWidget(new DeviceBar(session));
    connect(&session, &Session::currentChanged, this, &MainWindow::showCurrent);
    connect(&session, &Session::loadingChanged, this, &MainWindow::showCurrent);
    const auto showIdlePage = [this] {
        if (m_session.current() == nullptr)
            showCurrent();
    };
    connect(findChild<QDockWidget*>("entriesDock"), &QDockWidget::visibilityChanged, this, showIdlePage,
            Qt::QueuedConnection);
    setWindowTitle(tr("Texelbench"));
    connect(&session, &Session::stateChanged, this, [this] {
        const OpenArray* array = m_session.current();
        setWindowTitle(array != nullptr ? tr("%1 – Texelbench").arg(array->name()) : tr("Texelbench"));
    });
    connect(&session, &Session::askedToEditWithoutUndo, this,
            [this](const QString& reason, const std::function<void()>& proceed) {
                confirm(this, tr("%1\nThis edit cannot be undone, and ends the array's history. Go on?").arg(reason),
                        tr("Edit Without Undo"), proceed);
            });
    connect(&session.arrays(), &ArrayListModel::rowsInserted, this, [this] { m_pages->setCurrentIndex(0); });
    showCurrent();

    // The least width that was found while the panels were being made no longer holds.
    layout()->invalidate();
    layout()->activate();
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(0, 30)));
    const QSettings settings;
    restoreGeometry(settings.value("geometry").toByteArray());
    m_docks->restoreLayout(settings.value("docks").toByteArray());
    // They open by themselves, and would only squeeze the welcome page.
    for (const char* name : {"plotDock", "rankingDock"})
        findChild<QDockWidget*>(name)->hide();
}

MainWindow::~MainWindow()
{
    // A panel may change the session as it goes, when this object and some other panels are gone already.
    for (const QObject* child : findChildren<QObject*>())
        m_session.disconnect(child);
    m_session.disconnect(this);
    m_session.arrays().disconnect(this);
}

void MainWindow::buildMenus()
{
    const MenuContext context{this, m_session, *m_commands, *m_canvases};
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
    tools->addActions({commands["pan"], commands["select"], commands["lineTool"], commands["brush"],
                       commands["eyedropper"], commands["fill"]});
    tools->addSeparator();
    tools->addActions({commands["undo"], commands["redo"]});
    tools->addSeparator();
    tools->addAction(commands["fit"]);
    QWidget* picture = row({tools, m_canvases});
    picture->layout()->setSpacing(0);
    return column({new ViewBar(m_session, commands["play"], m_displayMenu,
                               {commands["linkPosition"], commands["linkSlice"], commands["linkTone"]}),
                   new AxisBar(m_session), named(new CompareBar(m_session, m_canvases->navigator()), "compareBar"),
                   named(new OverlayBar(m_session), "overlayBar"), named(new BrushBar(m_session), "brushBar"), picture,
                   new ReadoutBar(m_session, *m_canvases)},
                  picture);
}

void MainWindow::buildPages()
{
    const Commands& commands = *m_commands;
    m_pages->setDocumentMode(true);
    m_pages->addTab(m_arrayPage, tr("Array"));
    m_pages->addTab(new LimitsPage(m_session), tr("Device Limits"));
    m_pages->addTab(new BenchmarkPage(m_session), tr("Copy Benchmark"));
    m_commands->add(m_deviceMenu,
                    {"limitsPage", tr("Device &Limits"), tr("Ctrl+2"), {}, [this] { m_pages->setCurrentIndex(1); }});
    m_commands->add(m_deviceMenu, {"benchmarkPage", tr("Copy &Benchmark"), tr("Ctrl+3"), {}, [this] {
                                       m_pages->setCurrentIndex(2);
                                   }});
    m_arrayPage->addWidget(new WelcomePage(m_session, commands, std::bind_front(&Help::showPage, m_help)));
    m_arrayPage->addWidget(buildWorkArea());
    m_arrayPage->addWidget(new LoadingPage(m_session));

    QLabel* choose = plainLabel("chooseEntry");
    choose->setText(tr("Choose a tensor in the Entries panel."));
    choose->setAlignment(Qt::AlignCenter);
    m_arrayPage->addWidget(choose);
    fitCurrentPageOnly(m_arrayPage);
    fitCurrentPageOnly(qobject_cast<QStackedWidget*>(m_arrayPage->parentWidget()));

    // In the tab bar's spare corner, where they cost the picture no height.
    auto* tools = new QToolBar;
    tools->setIconSize({16, 16});
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools->layout()->setContentsMargins({});
    tools->addActions({commands["new"], commands["open"], commands["save"], commands["verify"]});
    commands["new"]->setIconText(tr("New Array…"));
    commands["verify"]->setIconText(tr("Verify"));
    m_pages->setCornerWidget(tools);
    setCentralWidget(m_pages);
}

void MainWindow::buildFloatingBars()
{
    auto* breakpoint = new BreakpointBar(m_session, findChild<CapturePanel*>()->liveStepper());
    connect(breakpoint, &BreakpointBar::changed, m_commands, &Commands::refresh);
    new FloatingColumn(m_pages, {m_canvases, m_pages},
                       {makeRecoveryBar(m_session, (*m_commands)["recover"]), new MessageBar(m_session), breakpoint});
}

void MainWindow::buildWindowMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Window"));
    m_commands->add(menu, {"arrayPage", tr("&Array"), tr("Ctrl+1"), {}, [this] { m_pages->setCurrentIndex(0); }});
    menu->addActions({(*m_commands)["limitsPage"], (*m_commands)["benchmarkPage"]});
    menu->addSeparator();
    m_docks->addCommands(menu);
    menu->addSeparator();
    const auto theme = std::make_shared<Theme>(savedTheme());
    m_commands->addToggle(menu,
                          {"lightTheme",
                           tr("Li&ght Theme"),
                           {},
                           {},
                           [theme] {
                               *theme = *theme == Theme::Light ? Theme::Dark : Theme::Light;
                               QSettings().setValue("theme", *theme == Theme::Light ? "light" : "dark");
                               applyTheme(*theme);
                           }},
                          [theme] { return *theme == Theme::Light; });
}

void MainWindow::showCurrent()
{
    const OpenArray* array = m_session.current();
    const int idlePage = m_docks->showsEntries() ? 3 : 0;
    const int emptyPage = m_session.loading() ? 2 : idlePage;
    m_arrayPage->setCurrentIndex(array != nullptr ? 1 : emptyPage);
    if (array != nullptr && qobject_cast<QAbstractItemView*>(focusWidget()) == nullptr &&
        !findChild<QWidget*>("axisBar")->isAncestorOf(focusWidget()))
        m_canvases->active().setFocus();
}

void MainWindow::openPaths(const std::vector<Path>& paths)
{
    openInputs(this, m_session, paths);
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        QWidget* focused = focusWidget();
        // Space plays the layers, except where it works the control that has the focus.
        const bool worksControl = key->key() == Qt::Key_Space && (qobject_cast<QAbstractButton*>(focused) != nullptr ||
                                                                  qobject_cast<QComboBox*>(focused) != nullptr);
        // Plain letters are commands for the picture, which must not change unseen.
        const bool isTyped =
            key->key() < Qt::Key_Escape && !key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
        if (worksControl || (isTyped && m_pages->currentWidget() != m_arrayPage)) {
            event->accept();
            return true;
        }
    }
    return QMainWindow::event(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(!localPathsIn(*event->mimeData()).empty());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    openPaths(inShellOrder(localPathsIn(*event->mimeData())));
    event->acceptProposedAction();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    QStringList atRisk;
    OpenArray* unsaved = nullptr;
    for (int row = 0; OpenArray* array = m_session.arrays().at(row); ++row) {
        if (array->isModified() && !array->device().isLost) {
            atRisk << tr("%1 has unsaved changes.").arg(array->name());
            unsaved = unsaved != nullptr ? unsaved : array;
        }
    }
    if (const std::optional<JobStatus> job = m_session.engine().shownJob())
        atRisk << tr("\"%1\" is still running.").arg(toQt(job->title));
    if (!atRisk.isEmpty() && !m_discardConfirmed) {
        event->ignore();
        QMessageBox* question = confirm(this, (atRisk << tr("Quit anyway?")).join('\n'),
                                        unsaved != nullptr ? tr("Discard and Quit") : tr("Quit"), [this] {
                                            m_discardConfirmed = true;
                                            close();
                                        });
        if (unsaved != nullptr)
            offerToSave(*question, m_session, *unsaved, [this] { close(); });
        return;
    }
    m_session.recovery().quit();
    QSettings settings;
    settings.setValue("version", kSettingsVersion);
    settings.setValue("geometry", saveGeometry());
    settings.setValue("docks", m_docks->layout());
}

} // namespace tb::ui
