#include "ui/shell/ViewExport.h"

#include "ui/canvas/Canvas.h"
#include "ui/canvas/CanvasGrid.h"
#include "ui/capture/CapturePanel.h"
#include "ui/command/CommandLines.h"
#include "ui/command/SourceArguments.h"
#include "ui/figure/FigureDialog.h"
#include "ui/state/Frames.h"
#include "ui/state/ShownContents.h"
#include "ui/widgets/QtText.h"

#include <algorithm>
#include <cmath>

namespace tb::ui {
namespace {

Viewport viewportOfPanes(const MenuContext& c)
{
    return canvasViewport(c.canvas().size(), c.canvas().devicePixelRatioF());
}

ArrayVersion versionOf(const CapturedSnapshot& snapshot)
{
    return snapshot.file.empty() ? ArrayVersion(snapshot.shown) : requestForSnapshot(snapshot);
}

/// An array on the canvas that a capture moves from step to step.
struct SteppedArray {
    ArrayId id;
    size_t resource;
    bool isBefore; ///< It has the version before the step's, or the other run's.
};

std::vector<SteppedArray> steppedArrays(const MenuContext& c, const CaptureStepper& stepper)
{
    std::vector<SteppedArray> stepped;
    const CaptureArrays& arrays = stepper.arrays();
    // The agent's snapshots all take turns in one array.
    const SnapshotArray* recorded = stepper.capture().isShown ? nullptr : arrays.find(0);
    for (const PaneToDraw& pane : panesToDraw(c.session, viewportOfPanes(c))) {
        for (const ArrayId id : pane.arrays) {
            const OpenArray* array = c.session.arrays().find(id);
            if (array == nullptr || std::ranges::count(stepped, id, &SteppedArray::id) > 0)
                continue;
            if (const std::optional<size_t> resource = arrays.resourceOf(array))
                stepped.push_back({id, *resource, false});
            else if (array == arrays.before() || (recorded != nullptr && array == recorded->array()))
                stepped.push_back({id, stepper.resource(), array == arrays.before()});
        }
    }
    return stepped;
}

/// The events at which the first of those arrays changes, and all have something to show.
RecordedSteps recordedSteps(const MenuContext& c)
{
    const auto* panel = c.window->findChild<CapturePanel*>();
    RecordedSteps steps;
    if (panel == nullptr || !panel->hasEvents())
        return steps;
    const Capture& capture = panel->stepper().capture();
    const std::vector<SteppedArray> stepped = steppedArrays(c, panel->stepper());
    for (size_t index = 0; !stepped.empty() && index < capture.events.size(); ++index) {
        const CaptureEvent& event = capture.events[index];
        const auto snapshotOf = [&](const SteppedArray& array) {
            return array.isBefore ? panel->stepper().comparedAt(index, array.resource)
                                  : capture.snapshotAt(index, array.resource);
        };
        if (std::ranges::count(event.snapshots, stepped.front().resource, &CapturedSnapshot::resource) == 0 ||
            !std::ranges::all_of(stepped, CaptureArrays::canOpen, snapshotOf))
            continue;
        steps.names.push_back(event.step() ? fmt::format("step {}", *event.step())
                                           : fmt::format("event {}", event.number));
        for (const SteppedArray& array : stepped) {
            RecordedSteps::Track& track = steps.tracks[array.id];
            track.name =
                capture.resources[array.resource].name + (!array.isBefore                   ? ""
                                                          : panel->stepper().comparesRuns() ? " in the other run"
                                                                                            : " before");
            track.versions.push_back(versionOf(*snapshotOf(array)));
        }
    }
    return steps;
}

/// The path of an array that is just what `render` makes of one file. The options of loading would hold for all inputs.
Result<std::string> plainFileOf(const ArrayState& array)
{
    const std::vector<std::string> words =
        array.source ? sourceArguments(*array.source).value_or(std::vector<std::string>()) : std::vector<std::string>();
    if (words.size() != 1 || words[0].starts_with('-') || array.sourcePosition != array.history.position ||
        array.isResliced || (array.tensor && !array.tensor->isWhole()) ||
        (array.fingerprint && array.fingerprint != fingerprintOf(*array.source)))
        return failWith(
            ErrorKind::BadArgument,
            Commands::tr("A command shows two arrays together only where each is a whole file, unchanged and "
                         "opened without options. %1 is not.")
                .arg(toQt(array.name)));
    return shellWord(words[0]);
}

Result<std::string> comparisonOptions(const Pane& pane)
{
    const Comparer& comparer = *pane.comparer();
    if (pane.shows() == PaneShows::Reference || comparer.isWithSaved())
        return failWith(ErrorKind::BadArgument, Commands::tr("This comparison has no render command."));
    const std::string against = " --against " + TB_TRY(plainFileOf(comparer.second()->state()));
    if (pane.shows() == PaneShows::Wipe)
        return fmt::format("{} --wipe {}", against, pane.wipe());
    // The options can add to the tone that errors start with, and take nothing from it.
    const ViewSettings& view = pane.view();
    const bool isKnown = comparer.findings() && *comparer.findings() && !pane.awaitsRange();
    const ViewSettings usual =
        withErrorTone(view, pane.errorView(), isKnown && !std::isfinite((*comparer.findings())->maxAbs));
    if (!isKnown || view.colorMap == ColorMap::None || (view.scale == Scale::Linear && usual.scale != Scale::Linear) ||
        (view.marks == 0 && usual.marks != 0) || (!view.showsLargest && usual.showsLargest) || view.throughSampler ||
        view.rangesEachImage)
        return failWith(ErrorKind::BadArgument,
                        Commands::tr("These settings of an error view have no render command."));
    return fmt::format("{} --error {}", against, kErrorViewNames[static_cast<size_t>(pane.errorView())]);
}

Result<std::string> overlayOptions(const OpenArray& array, const OverlaidArray& overlay)
{
    const std::string file = TB_TRY(plainFileOf(array.state()));
    std::string options =
        fmt::format(" --overlay {} --overlay-style {} --opacity {}", file,
                    kOverlayStyleNames[static_cast<size_t>(overlay.look.style)], overlay.look.opacity);
    if (overlay.look.style != OverlayStyle::HeatMap)
        return options;
    const ViewSettings& view = overlay.view;
    if (view.scale != Scale::Linear || view.exposure != 0 || view.srgb ||
        overlay.descriptor.format.decoded().channels() > 1)
        return failWith(ErrorKind::BadArgument, Commands::tr("These settings of a heat map have no render command."));
    const ValueRange range = view.range.value_or(typeRange(overlay.descriptor.format));
    return fmt::format("{} --overlay-range={},{} --overlay-colormap {}", options, range.black, range.white,
                       kColorMapNames[static_cast<size_t>(view.colorMap)]);
}

} // namespace

void exportView(const MenuContext& c)
{
    const FigureDialog::Screen screen{viewportOfPanes(c), static_cast<size_t>(c.canvases.columns()),
                                      [c] { return c.canvases.picture(); }};
    (new FigureDialog(c.window, c.session, screen, recordedSteps(c)))->open();
}

Result<std::string> commandForPane(const MenuContext& c)
{
    const Pane& pane = c.pane();
    const std::optional<OverlaidArray> overlay =
        isVolumeRendering(pane.view().mode) ? std::nullopt : contentsOf(c.session, pane).contents.overlay;
    std::string line = TB_TRY(viewCommand(c.array().state(), pane.view(), viewportOfPanes(c)));
    if (pane.shows() != PaneShows::Values || overlay)
        TB_TRY(plainFileOf(c.array().state()));
    if (pane.shows() != PaneShows::Values)
        line += TB_TRY(comparisonOptions(pane));
    if (overlay)
        line += TB_TRY(overlayOptions(*pane.overlay()->array, *overlay));
    return line;
}

} // namespace tb::ui
