// The File, Array and Device menus.

#include "ui/dialogs/ImageEditDialogs.h"
#include "ui/dialogs/ImportDialog.h"
#include "ui/dialogs/NewArrayDialog.h"
#include "ui/dialogs/SaveDialog.h"
#include "ui/shell/Menus.h"
#include "ui/shell/Opener.h"
#include "ui/widgets/FileChooser.h"
#include "ui/widgets/QtText.h"
#include "workflows/Samples.h"

namespace tb::ui {
namespace {

void addSampleCommands(QMenu* menu, const MenuContext& c)
{
    const std::array<std::tuple<Sample, const char*, QString>, kSamples.size()> samples{
        {{Sample::LabelledCubemap, "cube", Commands::tr("Labelled Cubemap")},
         {Sample::Volume, "volume", Commands::tr("Volume")},
         {Sample::LayeredRamp, "layers", Commands::tr("Layered Ramp")}}};
    for (const auto& [sample, name, title] : samples)
        c.commands.add(menu,
                       {name, title, {}, c.commands.needsDevice(), [c, recipe = sampleRecipe(sample), text = title] {
                            c.session.open(text, recipe);
                        }});
}

void closeAskingFirst(const MenuContext& c)
{
    const auto close = [c, array = QPointer(&c.array())] { c.session.close(array); };
    if (c.array().isModified())
        confirm(c.window, Commands::tr("%1 has unsaved changes. Close it anyway?").arg(c.array().name()),
                Commands::tr("Discard Changes"), close);
    else
        close();
}

} // namespace

void fillFileMenu(QMenu* menu, const MenuContext& context)
{
    const MenuContext c = context;
    Commands& commands = c.commands;
    commands.add(menu, {"new", Commands::tr("&New Array…"), QKeySequence::New, commands.needsDevice(),
                        [c] { (new NewArrayDialog(c.window, c.session))->open(); }});
    commands.add(menu, {"open", Commands::tr("&Open…"), QKeySequence::Open, commands.needsDevice(), [c] {
                            chooseImageFiles(c.window, Commands::tr("Open"),
                                             [c](const auto& paths) { openInputs(c.window, c.session, paths); });
                        }});
    commands.add(menu,
                 {"folder", Commands::tr("Open &Folder…"), Commands::tr("Ctrl+Shift+O"), commands.needsDevice(), [c] {
                      chooseFolder(c.window, Commands::tr("Open Folder"),
                                   [c](const Path& path) { openInputs(c.window, c.session, {path}); });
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
    addSampleCommands(menu->addMenu(Commands::tr("Open Sa&mple")), c);
    menu->addSeparator();
    commands.add(menu, {"save", Commands::tr("&Save…"), QKeySequence::Save, commands.needsArray(),
                        [c] { (new SaveDialog(c.window, c.session, c.array()))->open(); }});
    commands.add(menu, {"close", Commands::tr("&Close"), Commands::tr("Ctrl+W"), commands.needsArray(),
                        [c] { closeAskingFirst(c); }});
    menu->addSeparator();
    commands.add(menu, {"quit", Commands::tr("&Quit"), Commands::tr("Ctrl+Q"), {}, [c] { c.window->close(); }});
}

void fillArrayMenu(QMenu* menu, const MenuContext& context)
{
    const MenuContext c = context;
    Commands& commands = c.commands;
    commands.add(menu, {"verify", Commands::tr("Read Back and &Verify"), Commands::tr("Ctrl+R"), commands.needsArray(),
                        [c] { c.session.verify(c.array()); }});
    menu->addSeparator();
    const auto needsPlain =
        commands.needsArray([](const OpenArray& array) { return array.descriptor().format.isPlain(); },
                            Commands::tr("This needs an uncompressed RGB format."));
    const auto needsEncodable =
        commands.needsArray([](const OpenArray& array) { return !array.descriptor().format.isBlockCompressed(); },
                            Commands::tr("Block-compressed arrays are not edited."));
    commands.add(
        menu,
        {"loadImage", Commands::tr("&Load Image into Face or Layer…"), Commands::tr("Ctrl+L"), needsEncodable, [c] {
             chooseFileToOpen(c.window, Commands::tr("Load Image"), imageFileFilter(), [c](const Path& path) {
                 if (c.session.current() != nullptr)
                     (new LoadImageDialog(c.window, c.session, c.array(), path))->open();
             });
         }});
    commands.add(menu, {"fill", Commands::tr("&Fill…"), Commands::tr("Shift+F5"), needsPlain,
                        [c] { (new FillDialog(c.window, c.session, c.array()))->open(); }});
    menu->addSeparator();
    for (const int step : {1, -1}) {
        commands.add(menu, {step > 0 ? "nextArray" : "previousArray",
                            step > 0 ? Commands::tr("&Next Array") : Commands::tr("&Previous Array"),
                            step > 0 ? Commands::tr("Ctrl+PgDown") : Commands::tr("Ctrl+PgUp"), commands.needsArray(),
                            [c, step] {
                                const ArrayListModel& arrays = c.session.arrays();
                                c.session.setCurrent(arrays.at((arrays.rowOf(&c.array()) + step + arrays.rowCount()) %
                                                               arrays.rowCount()));
                            }});
    }
}

void fillDeviceMenu(QMenu* menu, const MenuContext& context)
{
    QMenu* choices = menu->addMenu(Commands::tr("&Use Device"));
    QObject::connect(choices, &QMenu::aboutToShow, choices, [choices, &devices = context.session.devices()] {
        choices->clear();
        for (const DeviceInfo& info : devices.available()) {
            QAction* action =
                choices->addAction(toQt(info.id + "  " + info.name), [&devices, id = info.id] { devices.select(id); });
            action->setCheckable(true);
            action->setChecked(devices.current() != nullptr && devices.current()->info().id == info.id);
        }
    });
}

} // namespace tb::ui
