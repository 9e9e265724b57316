#include "ui/edit/StructureDialogs.h"
#include "ui/edit/TagsDialog.h"
#include "ui/inspect/ArrayChecks.h"
#include "ui/shell/CompareCommands.h"
#include "ui/shell/EditCommands.h"
#include "ui/shell/LoadCommands.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

Commands::WhyNot needsCube(const Commands& commands)
{
    return commands.needsIdleArray(commands.needsArray(
        [](const Pane& pane) { return isCube(pane.descriptor().shape()); }, Commands::tr("This is for cubemaps.")));
}

void addCheckCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    commands.add(menu, {"verify", Commands::tr("Read Back and &Verify"), Commands::tr("Ctrl+R"),
                        commands.needsIdleArray(), [c] { verifyArray(c.session, c.array()); }});
    commands.add(menu, {"seams", Commands::tr("Check Cube &Seams"), Commands::tr("Ctrl+K"), needsCube(commands),
                        [c] { showSeams(c.session, c.pane()); }});
    addCompareCommands(menu, c);
}

void addStructureCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const Commands::WhyNot idle = commands.needsIdleArray();
    addInsertCommands(menu, c);
    addDeclaredEdits(menu, c, EditInfo::Group::Structure);
    menu->addSeparator();
    commands.add(menu, {"crop", Commands::tr("Cr&op…"), {}, idle, c.asking(askToCrop)});
    commands.add(menu, {"resize", Commands::tr("&Resize…"), {}, idle, c.asking(askToResize)});
    commands.add(menu, {"redefine", Commands::tr("Change &Format, Shape or Flags…"), Commands::tr("Ctrl+D"), idle,
                        c.asking(askToRedefine)});
    commands.add(menu, {"tags", Commands::tr("Change &Tags…"), {}, idle, c.asking(askToChangeTags)});
    commands.add(menu, {"compress", Commands::tr("&Compress…"), Commands::tr("Ctrl+B"), idle, c.asking(askToCompress)});
}

void addTopicMenus(QMenu* menu, const MenuContext& c)
{
    QMenu* lighting = menu->addMenu(Commands::tr("Lighting"));
    addDeclaredEdits(lighting, c, EditInfo::Topic::Lighting);
    c.commands.add(lighting,
                   {"harmonics", Commands::tr("Spherical Harmonics as Code…"), {}, needsCube(c.commands), [c] {
                        showHarmonics(c.window, c.session, c.pane());
                    }});
    completeMnemonics(lighting);
    QMenu* material = menu->addMenu(Commands::tr("Material"));
    addDeclaredEdits(material, c, EditInfo::Topic::Material);
    completeMnemonics(material);
}

} // namespace

void fillArrayMenu(QMenu* menu, const MenuContext& c)
{
    addCheckCommands(menu, c);
    menu->addSeparator();
    addStructureCommands(menu, c);
    addTopicMenus(menu, c);
    menu->addSeparator();
    const auto stepping = [c](int step) {
        return [c, step] {
            const ArrayListModel& arrays = c.session.arrays();
            c.session.choose(arrays.at((arrays.rowOf(&c.array()) + step + arrays.rowCount()) % arrays.rowCount()));
        };
    };
    c.commands.add(menu, {"nextArray", Commands::tr("&Next Array"), Commands::tr("Ctrl+PgDown"),
                          c.commands.needsArray(), stepping(1)});
    c.commands.add(menu, {"previousArray", Commands::tr("&Previous Array"), Commands::tr("Ctrl+PgUp"),
                          c.commands.needsArray(), stepping(-1)});
    completeMnemonics(menu);
}

} // namespace tb::ui
