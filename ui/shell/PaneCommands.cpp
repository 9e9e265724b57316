#include "ui/shell/PaneCommands.h"

#include "ui/resources/ResourcesPanel.h"

namespace tb::ui {
namespace {

Commands::WhyNot needsPanes(const MenuContext& c)
{
    return c.commands.needsArray([c](const Pane&) { return c.session.panes().all().size() > 1; },
                                 Commands::tr("There is only one pane."));
}

Commands::WhyNot needsArrays(const MenuContext& c)
{
    return c.commands.needsArray([c](const Pane&) { return c.session.arrays().rowCount() > 1; },
                                 Commands::tr("No other array is open."));
}

void layOutChosen(const MenuContext& c)
{
    const ResourcesPanel& resources = *c.window->findChild<ResourcesPanel*>();
    std::vector<OpenArray*> arrays = resources.chosenArrays();
    if (arrays.size() < 2)
        arrays = resources.listedArrays();
    c.session.panes().layOut(arrays);
    if (arrays.size() > kMostPanes)
        c.session.tell(
            {Severity::Note, Commands::tr("The canvas has room for %1 panes, so it shows the first %1 of the "
                                          "%2 arrays.")
                                 .arg(kMostPanes)
                                 .arg(arrays.size())});
}

void addLinkCommands(QMenu* menu, const MenuContext& c)
{
    PaneLayout& layout = c.session.panes();
    const auto add = [&](const char* name, const QString& title, bool PaneLinks::* link) {
        const auto toggle = [&layout, link] {
            PaneLinks links = layout.links();
            links.*link = !(links.*link);
            layout.setLinks(links);
        };
        c.commands.addToggle(menu, {name, title, {}, needsPanes(c), toggle},
                             [&layout, link] { return layout.links().*link; });
    };
    add("linkPosition", Commands::tr("Link &Position and Zoom"), &PaneLinks::position);
    add("linkSlice", Commands::tr("Link Sl&ice and Mip Level"), &PaneLinks::slice);
    add("linkTone", Commands::tr("Link &Range and Color Map"), &PaneLinks::tone);
}

} // namespace

void addPaneCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    PaneLayout& layout = c.session.panes();
    const auto hasRoom = [&layout](const Pane&) { return layout.all().size() < kMostPanes; };
    commands.add(menu, {"layOut", Commands::tr("&Lay Out Side by Side"), Commands::tr("Ctrl+Shift+S"), needsArrays(c),
                        [c] { layOutChosen(c); }});
    commands.add(menu, {"splitPane", Commands::tr("&Split"), Commands::tr("Ctrl+\\"),
                        commands.needsArray(hasRoom, Commands::tr("The canvas has no room for more panes.")),
                        [c, &layout] { layout.place(layout.all().size(), c.array()); }});
    commands.add(menu, {"nextPane", Commands::tr("&Next Pane"), Qt::Key_P, needsPanes(c),
                        [&layout] { layout.activate((layout.activeIndex() + 1) % layout.all().size()); }});
    commands.add(menu, {"closePane", Commands::tr("&Close Pane"), Commands::tr("Ctrl+F4"), needsPanes(c),
                        [&layout] { layout.remove(layout.activeIndex()); }});
    commands.add(menu, {"onePane", Commands::tr("&One Pane"), Commands::tr("Ctrl+0"), needsPanes(c),
                        [&layout] { layout.keepActiveAlone(); }});
    menu->addSeparator();
    addLinkCommands(menu, c);
    menu->addSeparator();
    commands.add(menu, {"stepUp", Commands::tr("Array &Above, in the Same View"), Commands::tr("Ctrl+Up"),
                        needsArrays(c), [&layout] { layout.step(-1); }});
    commands.add(menu, {"stepDown", Commands::tr("Array &Below, in the Same View"), Commands::tr("Ctrl+Down"),
                        needsArrays(c), [&layout] { layout.step(1); }});
}

} // namespace tb::ui
