#include "ui/shell/SampleCommands.h"

#include "io/OutputSet.h"
#include "ui/bench/BenchmarkPage.h"
#include "ui/capture/CapturePanel.h"
#include "ui/widgets/QtText.h"

#include <QDirIterator>
#include <QStandardPaths>
#include <QTimer>

namespace tb::ui {
namespace {

/// Writes resources/samples into the user's cache, where the readers of captures and runs can open them.
Result<Path> unpackSamples()
{
    const QDir packed(":/samples");
    Path folder = toPath(QStandardPaths::writableLocation(QStandardPaths::CacheLocation)) / "samples";
    OutputSet files(IfExists::Replace);
    for (QDirIterator each(packed.path(), QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
        QFile file(each.next());
        const Path path = folder / toPath(packed.relativeFilePath(file.fileName()));
        std::error_code error;
        create_directories(path.parent_path(), error);
        if (error || !file.open(QIODevice::ReadOnly))
            return fail(ErrorKind::WriteFailed, "Cannot unpack the sample {}. {}.", path.string(), error.message());
        TB_TRY(files.addText(path, file.readAll().toStdString()));
    }
    // The log of another version's capture would be read as a second process.
    for (QDirIterator each(fromPath(folder), {"events-*.jsonl"}, QDir::Files, QDirIterator::Subdirectories);
         each.hasNext();) {
        if (const QString path = each.next(); !packed.exists(QDir(fromPath(folder)).relativeFilePath(path)))
            TB_TRY(files.addRemoval(toPath(path)));
    }
    TB_TRY(files.commit());
    return folder;
}

void openRecording(const MenuContext& c, const char* name, const std::function<void(const Path&)>& open)
{
    if (const Result<Path> folder = unpackSamples())
        open(*folder / name);
    else
        c.session.tell(folder.error());
}

void showSampleFetch(const MenuContext& c)
{
    const auto explain = [c](OpenArray* array) {
        if (array == nullptr)
            return;
        c.pane().changeView([](ViewSettings& view) { view.sampling.sampler.filter = Filter::Linear; });
        c.commands["samplerDockShow"]->trigger();
        const auto zoom = [c, pane = &c.pane()] {
            if (pane == c.session.pane())
                c.commands["zoomToFetch"]->trigger();
        };
        // The command is enabled once the fetch has been explained, which is before its panel has settled.
        const auto zoomSoon = [array, zoom] { QTimer::singleShot(0, array, zoom); };
        QObject::connect(c.commands["zoomToFetch"], &QAction::enabledChanged, array, zoomSoon,
                         Qt::SingleShotConnection);
    };
    c.session.open(Commands::tr("Layered Ramp"), ArraySource(Sample::LayeredRamp), {.opened = explain});
}

} // namespace

void addSampleCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const auto add = [&](const char* name, const QString& title, const std::function<void()>& open) {
        commands.add(menu, {name, title, {}, commands.needsDevice(), open})
            ->setIconText(Commands::tr("Sample: %1").arg(title));
    };
    const std::array<std::tuple<Sample, const char*, QString>, kSamples.size()> samples{
        {{Sample::LabelledCubemap, "cube", Commands::tr("Labelled Cubemap")},
         {Sample::Volume, "volume", Commands::tr("Volume")},
         {Sample::LayeredRamp, "layers", Commands::tr("Layered Ramp")}}};
    for (const auto& [sample, name, title] : samples)
        add(name, title, [c, source = ArraySource(sample), text = title] { c.session.open(text, source); });
    menu->addSeparator();
    add("sampleFetch", Commands::tr("A Filtered Fetch"), [c] { showSampleFetch(c); });
    add("sampleRun", Commands::tr("Copies on an H100"), [c] {
        openRecording(c, "copies.json", [c](const Path& path) {
            c.commands["benchmarkPage"]->trigger();
            dynamic_cast<BenchmarkPage&>(*c.window->findChild<QWidget*>("benchmark")).showFile(path);
        });
    });
    add("sampleCapture", Commands::tr("A Program That Makes NaNs"), [c] {
        openRecording(c, "slopes", [c](const Path& path) { c.window->findChild<CapturePanel*>()->open(path); });
    });
}

} // namespace tb::ui
