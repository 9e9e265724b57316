#include "ui/shell/ViewExport.h"

#include "ui/canvas/Canvas.h"
#include "ui/canvas/CanvasGrid.h"
#include "ui/capture/CapturePanel.h"
#include "ui/figure/FigureDialog.h"
#include "ui/state/Frames.h"
#include "ui/state/ShownContents.h"
#include "ui/widgets/QtText.h"

#include <algorithm>

namespace tb::ui {
namespace {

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
    for (const PaneToDraw& pane : panesToDraw(c.session, c.viewport())) {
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

} // namespace

void exportView(const MenuContext& c)
{
    const FigureDialog::Screen screen{c.viewport(), static_cast<size_t>(c.canvases.columns()),
                                      [c] { return c.canvases.picture(); }};
    (new FigureDialog(c.window, c.session, screen, recordedSteps(c)))->open();
}

} // namespace tb::ui
