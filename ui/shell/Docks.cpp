#include "ui/shell/Docks.h"

#include "ui/capture/CapturePanel.h"
#include "ui/edit/HistoryPanel.h"
#include "ui/inspect/DescriptorPanel.h"
#include "ui/inspect/StatisticsPanel.h"
#include "ui/inspect/TexelTable.h"
#include "ui/kernel/KernelPanel.h"
#include "ui/resources/ResourcesPanel.h"
#include "ui/sampler/SamplerPanel.h"
#include "ui/shell/Commands.h"
#include "ui/transfers/TransfersPanel.h"
#include "ui/widgets/Controls.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <algorithm>

namespace tb::ui {
namespace {

constexpr int kLayoutVersion = 1;

void focusFirstControlOf(QWidget& panel)
{
    for (QWidget* widget = panel.nextInFocusChain(); widget != &panel; widget = widget->nextInFocusChain()) {
        if (panel.isAncestorOf(widget) && (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->isEnabled() &&
            widget->isVisibleTo(&panel))
            return widget->setFocus(Qt::ShortcutFocusReason);
    }
    panel.setFocus(Qt::ShortcutFocusReason);
}

} // namespace

Docks::Docks(QMainWindow& window, Session& session, Commands& commands, const Navigator& navigator)
    : QObject(&window), m_window(window), m_commands(commands)
{
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    auto* resources = new ResourcesPanel(session);
    resources->addArrayActions(
        {commands["save"], commands["copy"], commands["reload"], commands["verify"], commands["close"]});
    add("resourcesDock", tr("Resources"), Qt::LeftDockWidgetArea, resources);
    addInspectors(session);
    addTables(session, navigator);
    m_defaultLayout = layout();
}

QDockWidget* Docks::add(const char* name, const QString& title, Qt::DockWidgetArea area, QWidget* contents)
{
    auto* dock = named(new QDockWidget(title), name);
    dock->setWidget(contents);
    m_window.addDockWidget(area, dock);
    if (!m_docks.isEmpty() && m_window.dockWidgetArea(m_docks.back()) == area)
        m_window.tabifyDockWidget(m_docks.back(), dock);
    m_docks << dock;
    for (const auto changed : {&QDockWidget::visibilityChanged, &QDockWidget::topLevelChanged})
        connect(dock, changed, this, &Docks::hideTitlesOfTabbedDocks, Qt::QueuedConnection);
    return dock;
}

void Docks::addInspectors(Session& session)
{
    constexpr Qt::DockWidgetArea kArea = Qt::RightDockWidgetArea;
    QDockWidget* first =
        add("descriptorDock", tr("Descriptor"), kArea, new DescriptorPanel(session, m_commands["tags"]));
    auto* sampler =
        new SamplerPanel(session, m_commands["zoomToFetch"], m_commands["copyAsCode"], m_commands["runKernel"]);
    connect(add("samplerDock", tr("Sampler"), kArea, sampler), &QDockWidget::visibilityChanged, sampler,
            &SamplerPanel::setActive);
    auto* statistics = new StatisticsPanel(session, m_commands["autoRange"], m_commands["firstNotFinite"],
                                           m_commands["previousNan"], m_commands["nextNan"]);
    connect(add("statisticsDock", tr("Statistics"), kArea, statistics), &QDockWidget::visibilityChanged, statistics,
            &StatisticsPanel::setActive);
    add("historyDock", tr("History"), kArea, new HistoryPanel(session));
    first->raise();
}

void Docks::addTables(Session& session, const Navigator& navigator)
{
    constexpr Qt::DockWidgetArea kArea = Qt::BottomDockWidgetArea;
    QDockWidget* first = add("transfersDock", tr("Transfers"), kArea, new TransfersPanel(session.transfers()));
    add("texelsDock", tr("Texels"), kArea, new TexelTable(session, navigator));
    auto* capture = new CapturePanel(session);
    for (QDockWidget* dock : {add("kernelDock", tr("Kernel"), kArea, new KernelPanel(session)),
                              add("captureDock", tr("Capture"), kArea, capture)}) {
        const auto makeRoom = [this, dock] {
            if (const int least = m_window.height() / 3; !dock->visibleRegion().isEmpty() && dock->height() < least)
                m_window.resizeDocks({dock}, {least}, Qt::Vertical);
        };
        connect(dock, &QDockWidget::visibilityChanged, this, makeRoom, Qt::QueuedConnection);
    }
    connect(capture, &CapturePanel::reachedNan, m_commands["firstNotFinite"], &QAction::trigger);
    connect(capture, &CapturePanel::opened, this, [this] {
        m_commands["captureDockShow"]->trigger();
        m_commands.refresh();
    });
    first->raise();
}

void Docks::addCommands(QMenu* menu)
{
    for (QDockWidget* dock : m_docks) {
        m_commands.add(menu, {qPrintable(dock->objectName() + "Show"), dock->windowTitle(), {}, {}, [dock] {
                                  dock->show();
                                  dock->raise();
                                  focusFirstControlOf(*dock->widget());
                              }});
    }
    m_commands.add(menu, {"hideDocks", tr("&Hide or Show All Panels"), Qt::Key_F11, {}, [this] { toggleAll(); }});
    m_commands.add(menu, {"resetLayout", tr("&Reset Layout"), {}, {}, [this] { resetLayout(); }});
    m_commands.addToggle(menu,
                         {"dockTitles",
                          tr("&Title Bars on All Panels"),
                          {},
                          {},
                          [this] {
                              m_showsTitles = !m_showsTitles;
                              hideTitlesOfTabbedDocks();
                          }},
                         [this] { return m_showsTitles; });
}

QByteArray Docks::layout() const
{
    return m_window.saveState(kLayoutVersion);
}

bool Docks::restoreLayout(const QByteArray& saved)
{
    return m_window.restoreState(saved, kLayoutVersion);
}

void Docks::hideTitlesOfTabbedDocks()
{
    for (QDockWidget* dock : m_docks) {
        const bool isTabbed = !m_showsTitles && !dock->isFloating() &&
                              std::ranges::any_of(m_window.tabifiedDockWidgets(dock),
                                                  [](const QDockWidget* other) { return !other->isHidden(); });
        if (QWidget* blank = dock->titleBarWidget(); isTabbed != (blank != nullptr)) {
            dock->setTitleBarWidget(isTabbed ? new QWidget : nullptr);
            delete blank;
        }
    }
}

void Docks::resetLayout()
{
    restoreLayout(m_defaultLayout);
    // The default was saved before the docks had any size.
    for (QDockWidget* dock : m_docks) {
        const QSize size = dock->widget()->sizeHint();
        const bool isBelow = m_window.dockWidgetArea(dock) == Qt::BottomDockWidgetArea;
        m_window.resizeDocks({dock}, {isBelow ? size.height() : size.width()}, isBelow ? Qt::Vertical : Qt::Horizontal);
    }
}

void Docks::toggleAll()
{
    if (std::ranges::all_of(m_docks, &QWidget::isHidden)) {
        if (!restoreLayout(m_layoutBeforeHiding))
            resetLayout();
        return;
    }
    m_layoutBeforeHiding = layout();
    std::ranges::for_each(m_docks, &QWidget::hide);
}

} // namespace tb::ui
