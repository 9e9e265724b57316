#include "ui/shell/Docks.h"

#include "ui/capture/CapturePanel.h"
#include "ui/edit/HistoryPanel.h"
#include "ui/inspect/DescriptorPanel.h"
#include "ui/inspect/StatisticsPanel.h"
#include "ui/inspect/TexelTable.h"
#include "ui/kernel/KernelPanel.h"
#include "ui/plots/PlotPanel.h"
#include "ui/ranking/RankingPanel.h"
#include "ui/resources/ResourcesPanel.h"
#include "ui/sampler/SamplerPanel.h"
#include "ui/shell/Commands.h"
#include "ui/tensor/EntriesPanel.h"
#include "ui/transfers/TransfersPanel.h"
#include "ui/widgets/Controls.h"

#include <QDockWidget>
#include <QLayout>
#include <QMainWindow>
#include <QMenu>
#include <QTabBar>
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
    addResources(session);
    addEntries(session);
    addInspectors(session);
    addDrawers(session, navigator);
    m_defaultLayout = layout();
}

QDockWidget* Docks::add(const char* name, const QString& title, Qt::DockWidgetArea area, QWidget* contents)
{
    auto* dock = named(new QDockWidget(title), name);
    dock->setWidget(contents);
    m_window.addDockWidget(area, dock);
    m_docks << dock;
    for (const auto changed : {&QDockWidget::visibilityChanged, &QDockWidget::topLevelChanged})
        connect(dock, changed, this, &Docks::hideTitlesOfTabbedDocks, Qt::QueuedConnection);
    return dock;
}

void Docks::addAsTabs(const QList<QDockWidget*>& docks)
{
    for (qsizetype index = 1; index < docks.size(); ++index)
        m_window.tabifyDockWidget(docks[index - 1], docks[index]);
    docks.front()->raise();
}

void Docks::addResources(Session& session)
{
    auto* resources = new ResourcesPanel(session);
    for (const char* name :
         {"layOut", "useAsReference", "save", "rename", "copy", "reload", "verify", "close", "closeOthers", "closeAll"})
        resources->addArrayActions({m_commands[name]});
    m_resources = add("resourcesDock", tr("Resources"), Qt::RightDockWidgetArea, resources);
    connect(resources, &ResourcesPanel::sizeHintChanged, this, &Docks::fitResources, Qt::QueuedConnection);
    connect(m_resources, &QDockWidget::visibilityChanged, this, &Docks::fitResources, Qt::QueuedConnection);
}

void Docks::addEntries(Session& session)
{
    auto* entries = new EntriesPanel(session);
    m_entries = add("entriesDock", tr("Entries"), Qt::LeftDockWidgetArea, entries);
    m_entries->hide();
    connect(entries, &EntriesPanel::filled, this, [this, entries] {
        const int besideWidth = m_resources->width();
        const bool wasHidden = m_entries->isHidden();
        show(m_entries);
        // Once the page between them has made room.
        if (wasHidden)
            QMetaObject::invokeMethod(
                this,
                [=, this] {
                    m_window.resizeDocks({m_entries, m_resources}, {entries->sizeHint().width(), besideWidth},
                                         Qt::Horizontal);
                },
                Qt::QueuedConnection);
    });
}

bool Docks::showsEntries() const
{
    return !m_entries->isHidden() && m_entries->findChild<EntriesPanel*>()->hasFile();
}

void Docks::fitResources()
{
    // Only when its rows call for another height, so that one the user has chosen stays until then.
    QWidget& list = *m_resources->widget();
    const int needed = std::min(list.sizeHint().height(), m_window.height() / 3);
    if (!list.isVisible() || m_resources->isFloating() || std::exchange(m_resourcesNeeded, needed) == needed)
        return;
    m_window.resizeDocks({m_resources}, {list.y() + needed}, Qt::Vertical);
    // The layout would take part of a growth back, to share it with the panels below.
    list.setMinimumHeight(needed);
    m_resources->layout()->activate();
    m_window.layout()->activate();
    list.setMinimumHeight(0);
}

void Docks::addInspectors(Session& session)
{
    constexpr Qt::DockWidgetArea kArea = Qt::RightDockWidgetArea;
    auto* sampler =
        new SamplerPanel(session, m_commands["zoomToFetch"], m_commands["copyAsCode"], m_commands["runKernel"]);
    auto* statistics = new StatisticsPanel(session, m_commands["autoRange"], m_commands["firstNotFinite"],
                                           m_commands["previousNan"], m_commands["nextNan"]);
    const QList<QDockWidget*> docks{
        add("descriptorDock", tr("Descriptor"), kArea, new DescriptorPanel(session, m_commands["tags"])),
        add("samplerDock", tr("Sampler"), kArea, sampler), add("statisticsDock", tr("Statistics"), kArea, statistics),
        add("historyDock", tr("History"), kArea, new HistoryPanel(session))};
    connect(docks[1], &QDockWidget::visibilityChanged, sampler, &SamplerPanel::setActive);
    connect(docks[2], &QDockWidget::visibilityChanged, statistics, &StatisticsPanel::setActive);
    addAsTabs(docks);
}

void Docks::addDrawers(Session& session, const Navigator& navigator)
{
    constexpr Qt::DockWidgetArea kArea = Qt::BottomDockWidgetArea;
    auto* capture = new CapturePanel(session);
    auto* plot = new PlotPanel(session, navigator);
    QDockWidget* plotDock = add("plotDock", tr("Plot"), kArea, plot);
    connect(plotDock, &QDockWidget::visibilityChanged, plot, &PlotPanel::setActive);
    connect(plot, &PlotPanel::lineDrawn, this, [this, plotDock] { open(plotDock); });
    m_drawers = {add("transfersDock", tr("Transfers"), kArea, new TransfersPanel(session.transfers())),
                 add("texelsDock", tr("Texels"), kArea, new TexelTable(session, navigator)), plotDock,
                 add("kernelDock", tr("Kernel"), kArea, new KernelPanel(session)),
                 add("captureDock", tr("Capture"), kArea, capture)};
    m_drawers << addRanking(session, navigator);
    addAsTabs(m_drawers);
    std::ranges::for_each(m_drawers, &QWidget::hide);
    connect(&session.engine().live(), &LiveRun::pausedAtNan, this,
            [this] { m_commands["captureDockShow"]->trigger(); });
    connect(capture, &CapturePanel::reachedNan, m_commands["firstNotFinite"], &QAction::trigger);
    connect(capture, &CapturePanel::reachedElement, this,
            [&navigator](const Index& index) { navigator.goToElement(index); });
    connect(capture, &CapturePanel::opened, this, [this] {
        m_commands["captureDockShow"]->trigger();
        m_commands.refresh();
    });
}

QDockWidget* Docks::addRanking(Session& session, const Navigator& navigator)
{
    auto* ranking = new RankingPanel(session, navigator);
    QDockWidget* dock = add("rankingDock", tr("Ranking"), Qt::BottomDockWidgetArea, ranking);
    connect(dock, &QDockWidget::visibilityChanged, ranking, &RankingPanel::setActive);
    connect(ranking, &RankingPanel::referenceChanged, this, [this, dock](bool hasReference, bool isWanted) {
        if (!hasReference)
            dock->hide();
        if (!isWanted)
            return;
        const bool wasHidden = dock->isHidden();
        open(dock);
        // The picture keeps the room that the rows do not need.
        const auto fitRows = [this, dock] {
            m_window.resizeDocks({dock}, {dock->widget()->y() + dock->widget()->sizeHint().height()}, Qt::Vertical);
        };
        if (wasHidden)
            QMetaObject::invokeMethod(this, fitRows, Qt::QueuedConnection);
    });
    return dock;
}

QWidget* Docks::makeDrawerButtons()
{
    QWidget* buttons = row({});
    buttons->layout()->setSpacing(0);
    for (QDockWidget* dock : m_drawers) {
        auto* button = named(new QToolButton, qPrintable(dock->objectName() + "Button"));
        button->setText(dock->windowTitle());
        button->setToolTip(tr("Show or hide the %1 panel").arg(dock->windowTitle()));
        button->setCheckable(true);
        button->setAutoRaise(true);
        buttons->layout()->addWidget(button);
        if (const auto* ranking = qobject_cast<RankingPanel*>(dock->widget())) {
            button->hide();
            connect(ranking, &RankingPanel::referenceChanged, button, &QWidget::setVisible);
        }
        if (qobject_cast<CapturePanel*>(dock->widget()) != nullptr) {
            button->hide();
            connect(button, &QToolButton::toggled, button, &QWidget::show);
        }
        connect(dock, &QDockWidget::visibilityChanged, button, &QToolButton::setChecked);
        connect(button, &QToolButton::clicked, this, [this, dock](bool wanted) {
            if (wanted)
                return show(dock);
            hideDrawersTabbedWith(dock);
            dock->hide();
        });
    }
    return buttons;
}

void Docks::hideDrawersTabbedWith(QDockWidget* drawer)
{
    for (QDockWidget* other : m_window.tabifiedDockWidgets(drawer)) {
        if (m_drawers.contains(other))
            other->hide();
    }
}

void Docks::show(QDockWidget* dock)
{
    open(dock);
    focusFirstControlOf(*dock->widget());
}

void Docks::open(QDockWidget* dock)
{
    const bool wasHidden = dock->isHidden();
    dock->show();
    dock->raise();
    if (!m_drawers.contains(dock))
        return;
    hideDrawersTabbedWith(dock);
    const auto makeRoom = [this, dock] {
        if (const int least = m_window.height() / 3; dock->height() < least)
            m_window.resizeDocks({dock}, {least}, Qt::Vertical);
    };
    if (wasHidden)
        QMetaObject::invokeMethod(this, makeRoom, Qt::QueuedConnection);
}

void Docks::addCommands(QMenu* menu)
{
    for (QDockWidget* dock : m_docks) {
        m_commands.add(
            menu, {qPrintable(dock->objectName() + "Show"), dock->windowTitle(), {}, {}, [this, dock] { show(dock); }});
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
    const bool isRestored = m_window.restoreState(saved, kLayoutVersion);
    if (!m_entries->findChild<EntriesPanel*>()->hasFile())
        m_entries->hide();
    return isRestored;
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
    for (QTabBar* tabs : m_window.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
        tabs->setAccessibleName(tr("Panels"));
}

void Docks::resetLayout()
{
    restoreLayout(m_defaultLayout);
    // The default was saved before the docks had any size.
    m_window.resizeDocks({m_resources}, {m_resources->sizeHint().width()}, Qt::Horizontal);
    m_resourcesNeeded = 0;
    QMetaObject::invokeMethod(this, &Docks::fitResources, Qt::QueuedConnection);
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
