#include "ui/shell/LoadCommands.h"

#include "ui/canvas/DropTarget.h"
#include "ui/common/FileChooser.h"
#include "ui/edit/LoadDialog.h"
#include "ui/shell/Opener.h"

namespace tb::ui {
namespace {

void openLoadDialog(const MenuContext& c, LoadDialog::Start start)
{
    start.openAsNew = [c](const std::vector<Path>& paths) { openInputs(c.window, c.session, paths); };
    (new LoadDialog(c.window, c.session, c.pane(), start))->open();
}

void takeCanvasDrop(const MenuContext& c, const std::vector<Path>& paths, const std::optional<Region>& image)
{
    if (!image)
        return openInputs(c.window, c.session, paths);
    rememberFolderOf(paths.front());
    openLoadDialog(c, {.files = paths, .image = image});
}

} // namespace

void addLoadCommand(QMenu* menu, const MenuContext& c)
{
    c.commands.add(menu, {"loadImage", Commands::tr("&Load into Face, Cube or Layer…"), Commands::tr("Ctrl+L"),
                          c.commands.needsIdleArray(), [c] { openLoadDialog(c, {}); }});
    for (const Canvas* canvas : c.canvases.all())
        QObject::connect(&canvas->dropTarget(), &DropTarget::dropped, c.window,
                         [c](const std::vector<Path>& paths, const std::optional<Region>& image) {
                             takeCanvasDrop(c, paths, image);
                         });
}

void addInsertCommands(QMenu* menu, const MenuContext& c)
{
    const Commands::WhyNot idle = c.commands.needsIdleArray();
    c.commands.add(menu, {"appendInput", Commands::tr("Append from File or Array…"), Commands::tr("Ctrl+Shift+A"), idle,
                          [c] { openLoadDialog(c, {.action = LoadAction::Append}); }});
    c.commands.add(menu, {"insertInput", Commands::tr("Insert from File or Array…"), {}, idle, [c] {
                              openLoadDialog(c, {.action = LoadAction::Insert});
                          }});
}

void addPasteAsLayerCommand(QMenu* menu, const MenuContext& c)
{
    c.commands.add(menu,
                   {"pasteAsLayer", Commands::tr("Paste as New Cube or Layer…"), {}, c.commands.needsIdleArray(), [c] {
                        openLoadDialog(c, {.action = LoadAction::Append, .usesClipboard = true});
                    }});
}

void pasteOrAsk(const MenuContext& c)
{
    if (!c.session.clipboard().paste(c.pane()))
        openLoadDialog(c, {.usesClipboard = true});
}

} // namespace tb::ui
