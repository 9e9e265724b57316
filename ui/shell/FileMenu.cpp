#include "import/FileOrder.h"
#include "import/Import.h"
#include "ui/batch/BatchDialog.h"
#include "ui/common/FileChooser.h"
#include "ui/common/NewArrayDialog.h"
#include "ui/import/ImportDialog.h"
#include "ui/save/SaveDialog.h"
#include "ui/shell/Menus.h"
#include "ui/shell/Opener.h"
#include "ui/shell/ResourceCommands.h"
#include "ui/shell/SampleCommands.h"
#include "ui/shell/ViewExport.h"
#include "ui/state/RecentInputs.h"
#include "ui/widgets/QtText.h"

#include "ui/command/CommandLines.h"
#include "ui/command/PaneCommand.h"
#include "ui/command/SourceArguments.h"
#include "ui/shell/CaptureCommands.h"
#include <QClipboard>
#include <QGuiApplication>

namespace tb::ui {
namespace {

void listRecentInputs(QMenu* menu, const MenuContext& c)
{
    menu->clear();
    for (const std::vector<Path>& inputs : recentInputs()) {
        const QString title = inputs.size() == 1
                                  ? fromPath(inputs.front())
                                  : Commands::tr("%1 and %2 more").arg(fromPath(inputs.front())).arg(inputs.size() - 1);
        menu->addAction(asMenuText(menu->fontMetrics().elidedText(title, Qt::ElideMiddle, 520)),
                        [c, inputs] { openInputs(c.window, c.session, inputs); });
    }
    const bool isEmpty = menu->isEmpty();
    menu->addSeparator();
    menu->addAction(isEmpty ? Commands::tr("Nothing Yet") : Commands::tr("Clear This List"), clearRecentInputs)
        ->setEnabled(!isEmpty);
}

void copyAsCommand(const MenuContext& c)
{
    const Result<std::string> array = arrayCommand(c.array().state());
    if (!array)
        return c.session.tell(
            {Severity::Error, Commands::tr("Nothing was copied. %1").arg(toQt(array.error().message()))});
    const Result<std::string> view = commandForPane(c.session, c.pane(), c.viewport());
    QGuiApplication::clipboard()->setText(toQt(view ? *array + " &&\n" + *view : *array));
    if (view)
        c.session.tell({Severity::Success,
                        Commands::tr("Copied two lines for a shell: one makes the array, and one draws this view.")});
    else
        c.session.tell(
            {Severity::Warning, Commands::tr("Copied the line that makes the array, and none for the view. %1")
                                    .arg(toQt(view.error().message()))});
}

void openBatchDialog(const MenuContext& c)
{
    const Result<BatchRecipe> recipe = recipeOf(c.array().state());
    if (!recipe)
        return c.session.tell(recipe.error());
    const std::string options = join(sourceArguments(recipe->pattern.input).value_or(std::vector<std::string>()), " ");
    (new BatchDialog(c.window, c.session, c.array(), *recipe, {options, batchCommand}))->open();
}

void reloadArray(const MenuContext& c)
{
    const auto reload = [array = QPointer(&c.array())] {
        if (array)
            array->send(Reload());
    };
    if (!c.array().isModified() && c.array().isIdle())
        return reload();
    confirm(c.window, Commands::tr("%1 has unsaved changes. Reload it anyway?").arg(c.array().name()),
            Commands::tr("Discard Changes"), reload);
}

void addRecoveryCommands(QMenu* menu, const MenuContext& c)
{
    Recovery& recovery = c.session.recovery();
    const Commands::WhyNot noDevice = c.commands.needsDevice();
    c.commands
        .add(menu, {"restore", Commands::tr("Res&tore Last Session"), Commands::tr("Ctrl+Shift+T"),
                    [&recovery, noDevice] {
                        return recovery.lastSession().isEmpty() ? Commands::tr("There is nothing to open again.")
                                                                : noDevice();
                    },
                    [&recovery] { recovery.restoreLastSession(); }})
        ->setIconText(Commands::tr("Restore Last Session"));
    c.commands.add(menu, {"recover",
                          Commands::tr("Recover &Unsaved Changes"),
                          {},
                          [&recovery, noDevice] {
                              return recovery.offered().empty() ? Commands::tr("No crash has left any.") : noDevice();
                          },
                          [&recovery] { recovery.recoverOffered(); }});
}

} // namespace

void fillFileMenu(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    commands.add(menu, {"new", Commands::tr("&New Array…"), QKeySequence::New, commands.needsDevice(),
                        [c] { (new NewArrayDialog(c.window, c.session))->open(); }});
    commands.add(menu, {"open", Commands::tr("&Open…"), QKeySequence::Open, commands.needsDevice(), [c] {
                            chooseImageFiles(c.window, Commands::tr("Open"), [c](const auto& paths) {
                                openInputs(c.window, c.session, inShellOrder(paths));
                            });
                        }});
    commands.add(menu,
                 {"folder", Commands::tr("Open &Folder…"), Commands::tr("Ctrl+Shift+O"), commands.needsDevice(), [c] {
                      chooseFolder(c.window, Commands::tr("Open Folder"),
                                   [c](const Path& path) { openInputs(c.window, c.session, {path}); });
                  }});
    commands.add(menu, {"watchFolder", Commands::tr("&Watch Folder…"), {}, commands.needsDevice(), [c] {
                            chooseFolder(c.window, Commands::tr("Watch Folder"), [c](const Path& path) {
                                ImportRequest request = requestToOpen({path});
                                request.takesNewest = true;
                                c.session.open(Commands::tr("Newest in %1").arg(nameForInputs({path})), request);
                            });
                        }});
    commands.add(
        menu, {"import", Commands::tr("&Import with Options…"), Commands::tr("Ctrl+I"), commands.needsDevice(), [c] {
                   chooseImageFiles(c.window, Commands::tr("Import"),
                                    [c](const auto& paths) { (new ImportDialog(c.window, c.session, paths))->open(); });
               }});
    commands.add(menu, {"importRaw", Commands::tr("Import &Raw Data…"), {}, commands.needsDevice(), [c] {
                            chooseFileToOpen(c.window, Commands::tr("Import Raw Data"), {}, [c](const Path& path) {
                                (new ImportDialog(c.window, c.session, {path}, {}, ImportDialog::AsRaw))->open();
                            });
                        }});
    QMenu* recent = named(menu->addMenu(Commands::tr("Open R&ecent")), "recent");
    QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, c] { listRecentInputs(recent, c); });
    addSampleCommands(menu->addMenu(Commands::tr("Open Sa&mple")), c);
    addRecoveryCommands(menu, c);
    commands.add(menu, {"reload", Commands::tr("Re&load"), Qt::Key_F5, commands.needsArray(), [c] { reloadArray(c); }});
    menu->addSeparator();
    addCaptureCommands(menu, c);
    menu->addSeparator();
    commands.add(menu, {"save", Commands::tr("&Save…"), QKeySequence::Save, commands.needsIdleArray(),
                        [c] { (new SaveDialog(c.window, c.session, c.pane()))->open(); }});
    commands.add(menu, {"exportView", Commands::tr("E&xport View…"), Commands::tr("Ctrl+E"), commands.needsArray(),
                        [c] { exportView(c); }});
    commands.add(menu, {"copyAsCommand", Commands::tr("Cop&y as Command"), Commands::tr("Ctrl+Shift+L"),
                        commands.needsIdleArray(), [c] { copyAsCommand(c); }});
    commands.add(menu, {"batch", Commands::tr("&Batch…"), {}, commands.needsIdleArray(), [c] { openBatchDialog(c); }});
    menu->addSeparator();
    addResourceCommands(menu, c);
    menu->addSeparator();
    commands.add(menu, {"quit", Commands::tr("&Quit"), Commands::tr("Ctrl+Q"), {}, [c] { c.window->close(); }});
}

} // namespace tb::ui
