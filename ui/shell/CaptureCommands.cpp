#include "ui/shell/CaptureCommands.h"

#include "engine/jobs/ProgramJobs.h"
#include "ui/capture/BreakpointBar.h"
#include "ui/capture/CaptureDialog.h"
#include "ui/capture/CapturePanel.h"
#include "ui/common/FileChooser.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

void addCaptureCommands(QMenu* menu, const MenuContext& c)
{
    CaptureDialog::forgetStoredArguments();
    // The panel is made after the menus, and asked at each change of state, when a search would take too long.
    const auto panel = [c, found = std::make_shared<CapturePanel*>()] {
        return *found = *found != nullptr ? *found : c.window->findChild<CapturePanel*>();
    };
    const auto record = [c, panel](const CaptureRequest& request) {
        c.session.run({}, RecordCapture{request},
                      Commands::tr("Capturing %1").arg(fromPath(Path(request.command.front()).filename())), c.window,
                      [=](const Exit&) { panel()->open(request.folder); });
    };
    c.commands.add(menu,
                   {"captureProgram", Commands::tr("Capture &Program…"), Commands::tr("Ctrl+Shift+R"), {}, [c, record] {
                        (new CaptureDialog(c.window, record))->open();
                    }});
    c.commands.add(menu, {"openCapture", Commands::tr("Open C&apture…"), {}, c.commands.needsDevice(), [c, panel] {
                              chooseFolder(c.window, Commands::tr("Open Capture"),
                                           [panel](const Path& path) { panel()->open(path); });
                          }});
    const auto whyNoSteps = [panel] {
        return panel() != nullptr && panel()->hasEvents() ? QString() : Commands::tr("Open a capture first.");
    };
    c.commands.add(menu, {"previousEvent", Commands::tr("Previous Event"), Qt::Key_F7, whyNoSteps,
                          [panel] { panel()->step(-1); }});
    c.commands.add(menu,
                   {"nextEvent", Commands::tr("Next Event"), Qt::Key_F8, whyNoSteps, [panel] { panel()->step(1); }});
    QMenu* captured = menu->addMenu(Commands::tr("This Capture"));
    c.commands.add(captured, {"bufferLayout",
                              Commands::tr("Buffer &Layout…"),
                              {},
                              [panel] { return panel() != nullptr ? panel()->whyNoLayout() : QString(); },
                              [panel] { panel()->chooseLayout(); }});
    c.commands.add(captured, {"compareRuns",
                              Commands::tr("Compare &Runs…"),
                              {},
                              [panel] { return panel() != nullptr ? panel()->whyNoSecondRun() : QString(); },
                              [panel] { panel()->compareRuns(); }});

    QMenu* running = menu->addMenu(Commands::tr("Runnin&g Programs"));
    const LiveRun& live = c.session.engine().live();
    const auto whyNoRun = [&live] {
        return live.timeline().capture().events.empty() ? Commands::tr("No program has called tb.show.") : QString();
    };
    const auto whyNoBreakpoint = [&live] {
        return live.breakpoints().empty() ? Commands::tr("No program waits at tb.edit.") : QString();
    };
    c.commands.addToggle(
        running,
        {"pauseRun", Commands::tr("&Pause the Timeline"), Qt::Key_F6, whyNoRun, [panel] { panel()->togglePause(); }},
        [&live] { return live.pausedAt().has_value(); });
    c.commands.add(running, {"saveRun", Commands::tr("&Save Run…"), {}, whyNoRun, [panel] { panel()->saveRun(); }});
    c.commands.add(running, {"continueProgram", Commands::tr("&Continue the Program"), Qt::Key_F9, whyNoBreakpoint,
                             [c] { c.window->findChild<BreakpointBar*>()->continueProgram(true); }});
    for (QAction* action : {c.commands["previousEvent"], c.commands["nextEvent"], captured->menuAction()})
        c.commands.hideWhile(action, whyNoSteps);
    c.commands.hideWhile(running->menuAction(), whyNoRun);
    QObject::connect(menu, &QMenu::aboutToShow, &c.commands, &Commands::refresh);
}

} // namespace tb::ui
