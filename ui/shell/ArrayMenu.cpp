#include "ui/canvas/CompareBar.h"
#include "ui/edit/StructureDialogs.h"
#include "ui/edit/TagsDialog.h"
#include "ui/inspect/ArrayChecks.h"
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

void listComparable(QMenu* menu, const MenuContext& c)
{
    menu->clear();
    for (int row = 0; OpenArray* other = c.session.arrays().at(row); ++row) {
        if (other == c.session.current())
            continue;
        QAction* action = menu->addAction(asMenuText(other->name()), [c, other = QPointer(other)] {
            if (other)
                c.session.comparer().start(c.array(), *other);
        });
        const Result<void> comparable = checkComparable(c.array().descriptor(), other->descriptor());
        enableUnless(action, comparable ? QString() : toQt(comparable.error().message()));
    }
    if (menu->isEmpty())
        menu->addAction(Commands::tr("Open a Second Array First"))->setEnabled(false);
}

/// Stays enabled where nothing is saved, so that it can say so.
void toggleComparisonWithSaved(const MenuContext& c)
{
    Comparer& comparer = c.session.comparer();
    const QString whyNot = SavedReference::whyNoneFor(c.array());
    if (comparer.isWithSaved() && comparer.first() == &c.array())
        comparer.stop();
    else if (whyNot.isEmpty())
        comparer.startWithSaved(c.session, c.array());
    else
        c.session.tell({Severity::Note, whyNot, Commands::tr("Save…"), [c] { c.commands["save"]->trigger(); }});
}

void addCheckCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    commands.add(menu, {"verify", Commands::tr("Read Back and &Verify"), Commands::tr("Ctrl+R"),
                        commands.needsIdleArray(), [c] { verifyArray(c.session, c.array()); }});
    commands.add(menu, {"seams", Commands::tr("Check Cube &Seams"), Commands::tr("Ctrl+K"), needsCube(commands),
                        [c] { showSeams(c.session, c.pane()); }});
    commands.addToggle(
        menu,
        {"compareWithSaved", Commands::tr("Compare with S&aved"), Commands::tr("Ctrl+Shift+D"), commands.needsArray(),
         [c] { toggleComparisonWithSaved(c); }},
        [c] { return c.session.comparer().isWithSaved() && c.session.comparer().first() == c.session.current(); });
    QMenu* others = named(menu->addMenu(Commands::tr("Compare &With")), "compareWith");
    others->setToolTipsVisible(true);
    QObject::connect(others, &QMenu::aboutToShow, others, [others, c] { listComparable(others, c); });
    const auto isCompared = [c](const Pane& pane) { return c.session.comparer().secondOf(&pane.array()) != nullptr; };
    commands.add(menu, {"compareFlip", Commands::tr("Flip Between A and B"), Qt::Key_X,
                        commands.needsArray(isCompared, Commands::tr("Compare the array with another first.")),
                        [&comparer = c.session.comparer()] {
                            comparer.setMode(comparer.mode() == Comparer::Mode::Second ? Comparer::Mode::First
                                                                                       : Comparer::Mode::Second);
                        }});
    const auto hasParts = [=](const Pane& pane) { return isCompared(pane) && !c.session.comparer().parts().empty(); };
    commands.add(menu, {"compareNext", Commands::tr("Go to Next Difference"), Commands::tr("Shift+X"),
                        commands.needsArray(
                            hasParts, Commands::tr("No comparison has found a cube, face or layer that differs.")),
                        [c] { showNextPart(c.pane(), c.session.comparer().parts()); }});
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
