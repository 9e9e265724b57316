#include "sampler/SamplerRules.h"
#include "ui/common/CodeDialog.h"
#include "ui/shell/Menus.h"
#include "ui/widgets/QtText.h"
#include "userkernel/UserKernel.h"
#include "view/FetchMarks.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QPlainTextEdit>

namespace tb::ui {
namespace {

void raiseDock(const MenuContext& c, const char* name)
{
    auto* dock = c.window->findChild<QDockWidget*>(name);
    dock->show();
    dock->raise();
}

void showKernelDock(const MenuContext& c)
{
    c.commands["kernelDockShow"]->trigger();
    c.window->findChild<QDockWidget*>("kernelDock")->findChild<QPlainTextEdit*>()->setFocus();
}

} // namespace

void fillSamplerMenu(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    commands.addToggle(menu,
                       {"throughSampler", Commands::tr("Look Through the &Sampler"), Qt::Key_T, commands.needsArray(),
                        [c] { raiseDock(c, c.pane().view().throughSampler ? "descriptorDock" : "samplerDock"); }},
                       [c] { return c.pane().view().throughSampler; });
    const auto hasFetch = [](const Pane& pane) { return pane.view().throughSampler && pane.fetch(); };
    commands.add(menu,
                 {"zoomToFetch", Commands::tr("&Zoom to the Fetch"), Qt::Key_Z,
                  commands.needsArray(hasFetch, Commands::tr("Make a fetch in the Sampler tab first.")), [c] {
                      if (const std::optional<FetchExplanation>& fetch = c.pane().fetch())
                          c.pane().setView(zoomedToFetch(*fetch, c.pane().view(), c.canvas().devicePixelRatioF()));
                  }});
    menu->addSeparator();
    commands.add(
        menu, {"copyAsCode", Commands::tr("Copy as &Code…"), Commands::tr("Ctrl+Shift+K"), commands.needsArray(), [c] {
                   showCode(c.window, "fetch",
                            [descriptor = c.array().descriptor(), view = c.pane().view()](CodeApi api) {
                                return generateProgram(api, descriptor, view.sampling, view.point);
                            });
               }});
    const auto whyNoKernel = [c, needsArray = commands.needsArray()] {
        return c.session.current() == nullptr ? needsArray() : toQt(whyNoUserKernels(c.array().device().info));
    };
    commands
        .add(menu, {"runKernel", Commands::tr("Run My &Kernel…"), Commands::tr("Ctrl+U"), whyNoKernel,
                    [c] { showKernelDock(c); }})
        ->setIconText(Commands::tr("Run My Kernel…"));
    commands["copyAsCode"]->setIconText(Commands::tr("Copy as Code…"));
}

} // namespace tb::ui
