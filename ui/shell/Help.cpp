#include "ui/shell/Help.h"

#include "ui/batch/BatchDialog.h"
#include "ui/bench/PlanDialog.h"
#include "ui/capture/CaptureDialog.h"
#include "ui/capture/CompareRunsDialog.h"
#include "ui/capture/LayoutDialog.h"
#include "ui/common/NewArrayDialog.h"
#include "ui/figure/FigureDialog.h"
#include "ui/help/Manual.h"
#include "ui/help/ManualWindow.h"
#include "ui/import/BufferDialog.h"
#include "ui/import/ImportDialog.h"
#include "ui/save/SaveDialog.h"
#include "ui/shell/CommandPalette.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMessageBox>

namespace tb::ui {
namespace {

/// By the names of widgets. Of those that are in sight, the first counts.
constexpr std::array<std::pair<const char*, const char*>, 15> kPagesOfWidgets{{
    {"copyCheck", "copies.md"},
    {"limitsView", "limits.md"},
    {"benchmarkRun", "benchmark.md"},
    {"entriesDock", "tensors.md#files-with-several-tensors"},
    {"captureDock", "capture.md"},
    {"kernelDock", "code.md#run-my-kernel"},
    {"samplerDock", "sampling.md"},
    {"rankingDock", "diff.md#the-ranking-table"},
    {"compareBar", "comparing.md"},
    {"plotDock", "measuring.md"},
    {"statisticsDock", "viewing.md#statistics"},
    {"historyDock", "editing.md#history"},
    {"texelsDock", "viewing.md#texels"},
    {"transfersDock", "transfers.md"},
    {"brushBar", "editing.md"},
}};

template <class Dialog>
bool isDialogOfKind(const QDialog& dialog)
{
    return dynamic_cast<const Dialog*>(&dialog) != nullptr;
}

QString pageForDialog(const QDialog& dialog)
{
    const std::array<std::pair<bool, const char*>, 14> pages{{
        {isDialogOfKind<FigureDialog>(dialog), "figures.md"},
        {isDialogOfKind<BatchDialog>(dialog), "batches.md"},
        {isDialogOfKind<ImportDialog>(dialog), "importing.md"},
        {isDialogOfKind<SaveDialog>(dialog), "saving.md"},
        {isDialogOfKind<NewArrayDialog>(dialog), "descriptors.md"},
        {isDialogOfKind<CaptureDialog>(dialog), "capture.md"},
        {isDialogOfKind<LayoutDialog>(dialog) || isDialogOfKind<CompareRunsDialog>(dialog), "captured-buffers.md"},
        {isDialogOfKind<PlanDialog>(dialog), "benchmark.md"},
        {isDialogOfKind<BufferDialog>(dialog), "opencl.md"},
        {dialog.findChild<QWidget*>("curve") != nullptr, "values.md"},
        {dialog.findChild<QWidget*>("codeApi") != nullptr, "code.md"},
        {dialog.objectName() == "lightingEdit", "lighting.md"},
        {dialog.objectName() == "materialEdit", "materials.md"},
        {isDialogOfKind<FormDialog>(dialog), "editing.md"},
    }};
    const auto found = std::ranges::find_if(pages, [](const auto& page) { return page.first; });
    return found != pages.end() ? found->second : "window.md";
}

/// A panel behind another tab counts as visible, but lies outside the window.
bool isInSight(const QWidget& widget)
{
    const QWidget* window = widget.window();
    return widget.isVisible() && window->rect().intersects({widget.mapTo(window, QPoint()), widget.size()});
}

bool isOwnedBy(const QObject* object, const QObject* owner)
{
    while (object != nullptr && object != owner)
        object = object->parent();
    return object != nullptr;
}

} // namespace

Help::Help(const MenuContext& context) : QObject(context.window), m_context(context)
{
    QCoreApplication::instance()->installEventFilter(this);
}

Help::~Help() = default;

void Help::fillMenu(QMenu* menu, QMenuBar& menus)
{
    Commands& commands = m_context.commands;
    QWidget* window = m_context.window;
    commands.add(menu,
                 {"help", tr("&Help for What Is on Show"), Qt::Key_F1, {}, [this] { showPage(pageForWindow()); }});
    commands.add(menu, {"manual", tr("&Manual"), {}, {}, [this] { showPage(kManualContents); }});
    menu->addSeparator();
    commands.add(menu, {"palette", tr("&Find a Command…"), tr("Ctrl+Shift+P"), {}, [window, &menus, &commands] {
                            (new CommandPalette(window, menus, commands["repeatEdit"]))->open();
                        }});
    commands.add(menu, {"keys", tr("&Keys"), tr("Shift+F1"), {}, [window, &menus] { showKeyList(window, menus); }});
    commands.add(menu, {"about", tr("&About Texelbench"), {}, {}, [window] {
                            QMessageBox::about(
                                window, tr("About Texelbench"),
                                tr("Texelbench %1\nA workbench for CUDA arrays and textures, under the MIT licence.")
                                    .arg(QApplication::applicationVersion()));
                        }});
}

void Help::showPage(const QString& page)
{
    if (!m_manual)
        m_manual = std::make_unique<ManualWindow>();
    m_manual->showPage(page);
}

bool Help::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::KeyPress || static_cast<QKeyEvent*>(event)->key() != Qt::Key_F1)
        return false;
    const auto* widget = qobject_cast<QWidget*>(watched);
    const auto* dialog = widget != nullptr ? qobject_cast<QDialog*>(widget->window()) : nullptr;
    if (!isOwnedBy(dialog, m_context.window))
        return false;
    showPage(pageForDialog(*dialog));
    return true;
}

QString Help::pageForWindow() const
{
    const QWidget* focused = m_context.window->focusWidget();
    QString inSight;
    for (const auto& [name, page] : kPagesOfWidgets) {
        const QWidget* widget = m_context.window->findChild<QWidget*>(name);
        if (widget == nullptr || !isInSight(*widget))
            continue;
        if (widget->isAncestorOf(focused))
            return page;
        inSight = inSight.isEmpty() ? page : inSight;
    }
    if (!inSight.isEmpty())
        return inSight;
    return m_context.session.current() != nullptr ? "viewing.md" : kManualContents;
}

} // namespace tb::ui
