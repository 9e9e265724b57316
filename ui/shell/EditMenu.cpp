#include "ui/edit/OrientDialog.h"
#include "ui/shell/EditCommands.h"
#include "ui/shell/LoadCommands.h"
#include "ui/widgets/QtText.h"

#include <QClipboard>
#include <QGuiApplication>

namespace tb::ui {
namespace {

void addHistoryCommands(QMenu* menu, const MenuContext& c)
{
    // An edit that is still under way will be there to undo.
    const auto canUndo = [](const Pane& pane) {
        return pane.array().history().position > 0 || pane.array().isBeingEdited();
    };
    const auto canRedo = [](const Pane& pane) {
        return pane.array().history().position < pane.array().history().steps.size() || pane.array().isBeingEdited();
    };
    QAction* undo = c.commands.add(menu, {"undo", Commands::tr("&Undo"), QKeySequence::Undo,
                                          c.commands.needsArray(canUndo, Commands::tr("There is nothing to undo.")),
                                          [c] { c.array().send(Undo()); }});
    QAction* redo = c.commands.add(menu, {"redo", Commands::tr("&Redo"), Commands::tr("Ctrl+Shift+Z"),
                                          c.commands.needsArray(canRedo, Commands::tr("There is nothing to redo.")),
                                          [c] { c.array().send(Redo()); }});
    redo->setShortcuts({redo->shortcut(), Commands::tr("Ctrl+Y")});
    const auto whyNoRepeat = [c] {
        if (!c.session.lastEdit())
            return Commands::tr("No edit has been made yet.");
        const EditKind* kind = findEditKind(*c.session.lastEdit());
        return kind != nullptr ? toQt(kind->whyNot(c.array().descriptor())) : QString();
    };
    QAction* repeat =
        c.commands.add(menu, {"repeatEdit", Commands::tr("R&epeat Last Edit"), Qt::Key_F4,
                              c.commands.needsIdleArray(whyNoRepeat), [c] { c.array().apply(*c.session.lastEdit()); }});
    QObject::connect(menu, &QMenu::aboutToShow, menu, [c, undo, redo, repeat] {
        const std::optional<Edit>& last = c.session.lastEdit();
        repeat->setText(
            Commands::tr("R&epeat %1").arg(last ? asMenuText(toQt(last->name())) : Commands::tr("Last Edit")));
        const History state = c.session.current() != nullptr ? c.array().history() : History();
        const auto stepName = [&](size_t step) {
            return step < state.steps.size() ? asMenuText(toQt(state.steps[step].name)) : QString();
        };
        undo->setText(
            Commands::tr("&Undo %1").arg(state.position > 0 ? stepName(state.position - 1) : QString()).trimmed());
        redo->setText(Commands::tr("&Redo %1").arg(stepName(state.position)).trimmed());
    });
}

void pasteAsNewArray(Session& session)
{
    const Result<Snapshot> clip = session.clipboard().contents();
    if (!clip) {
        session.tell(clip.error());
        return;
    }
    static int pasted = 0;
    session.open(Commands::tr("Pasted %1").arg(++pasted), *clip);
}

void addClipboardCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const QList<QAction*> onCanvas{
        commands.add(menu, {"copy", Commands::tr("&Copy"), QKeySequence::Copy, commands.needsArray(),
                            [c] { c.session.clipboard().copy(c.pane()); }}),
        commands.add(menu, {"copyView", Commands::tr("Copy Vie&w"), Commands::tr("Ctrl+Shift+C"), commands.needsArray(),
                            [c] { QGuiApplication::clipboard()->setImage(c.canvases.picture()); }}),
        commands.add(menu, {"paste", Commands::tr("&Paste"), QKeySequence::Paste, commands.needsArray(),
                            [c] { pasteOrAsk(c); }})};
    addPasteAsLayerCommand(menu, c);
    commands.add(menu, {"pasteAsNew", Commands::tr("Paste as &New Array"), Commands::tr("Ctrl+Shift+V"),
                        commands.needsDevice(), [c] { pasteAsNewArray(c.session); }});
    QAction* selectAll =
        commands.add(menu, {"selectAll", Commands::tr("Select &All"), QKeySequence::SelectAll, commands.needsArray(),
                            [c] { c.pane().setSelection(c.pane().shownRegion()); }});
    // The tables have a Copy and a Select All of their own.
    for (QAction* action : {onCanvas.front(), selectAll})
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    for (Canvas* canvas : c.canvases.all())
        canvas->addActions(onCanvas + QList{selectAll});
}

void addToolCommands(QMenu* menu, const MenuContext& c)
{
    const std::array<std::tuple<Tool, const char*, QString, Qt::Key>, 5> tools{
        {{Tool::Pan, "pan", Commands::tr("&Pan and Pin"), Qt::Key_H},
         {Tool::Select, "select", Commands::tr("&Select"), Qt::Key_S},
         {Tool::Line, "lineTool", Commands::tr("&Line Profile"), Qt::Key_L},
         {Tool::Brush, "brush", Commands::tr("&Brush"), Qt::Key_B},
         {Tool::Eyedropper, "eyedropper", Commands::tr("&Eyedropper"), Qt::Key_I}}};
    for (const auto& [each, name, title, key] : tools) {
        const Tool tool = each;
        c.commands.addToggle(menu, {name, title, key, c.commands.needsArray(), [c, tool] { c.session.setTool(tool); }},
                             [c, tool] { return c.session.tool() == tool; });
    }
}

void addTexelCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const auto isPinned = [](const Pane& pane) { return pane.pin().has_value(); };
    QAction* typeValue =
        commands.add(menu, {"typeValue", Commands::tr("Type &Value"), Qt::Key_Return,
                            commands.needsArray(isPinned, Commands::tr("Click a texel to pin it first.")),
                            [c] { c.canvas().promptForValue(); }});
    typeValue->setShortcuts({Qt::Key_Return, Qt::Key_Enter});
    typeValue->setShortcutContext(Qt::WidgetShortcut);

    menu->addSeparator();
    addDeclaredEdits(menu, c, EditInfo::Group::Texels);
    for (Canvas* canvas : c.canvases.all())
        canvas->addActions({typeValue, commands["fill"]});
    const Commands::WhyNot idle = commands.needsIdleArray();
    addLoadCommand(menu, c);
    commands.add(menu,
                 {"orient", Commands::tr("Flip &or Rotate…"), Commands::tr("Ctrl+T"), idle, c.asking(askToOrient)});
}

} // namespace

void fillEditMenu(QMenu* menu, const MenuContext& c)
{
    addHistoryCommands(menu, c);
    menu->addSeparator();
    addClipboardCommands(menu, c);
    menu->addSeparator();
    addToolCommands(menu->addMenu(Commands::tr("&Tool")), c);
    addTexelCommands(menu, c);
    completeMnemonics(menu);
}

} // namespace tb::ui
