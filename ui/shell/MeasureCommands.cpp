#include "ui/shell/MeasureCommands.h"

#include "ui/plots/PlotPanel.h"

namespace tb::ui {

void addMeasureCommands(QMenu* menu, const MenuContext& c)
{
    // The panel is made after the menus.
    const auto plot = [c](PlotPanel::Subject subject) {
        c.window->findChild<PlotPanel*>()->setSubject(subject);
        c.commands["plotDockShow"]->trigger();
    };
    const auto plotLine = [c, plot] {
        if (QAction* tool = c.commands["lineTool"]; !c.pane().line() && !tool->isChecked())
            tool->trigger();
        plot(PlotPanel::Subject::Line);
    };
    c.commands.add(menu, {"plotLine", Commands::tr("Plot Along the Line"), {}, c.commands.needsArray(), plotLine});
    c.commands.add(menu, {"plotPin", Commands::tr("Plot Pinned Texel"), Commands::tr("Shift+P"),
                          c.commands.needsArray(), [plot] { plot(PlotPanel::Subject::Pin); }});
}

} // namespace tb::ui
