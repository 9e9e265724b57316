#include "ui/edit/GoToTexelDialog.h"
#include "ui/shell/MeasureCommands.h"
#include "ui/shell/PaneCommands.h"

namespace tb::ui {
namespace {

void addModeCommands(QMenu* menu, const MenuContext& c)
{
    for (const ViewMode mode : allViewModes()) {
        const ViewModeRow& row = viewModeRow(mode);
        const auto suits = [mode](const Pane& pane) { return viewModeRow(mode).suits(pane.descriptor()); };
        const auto choose = [mode](ViewSettings& view) {
            view.mode = mode;
            view.fit = true;
        };
        c.commands.addToggle(menu,
                             {row.action, Commands::tr(row.title), QKeySequence(row.key),
                              c.commands.needsArray(suits, Commands::tr(row.whyUnsuited)), c.changingView(choose)},
                             [c, mode] { return c.pane().view().mode == mode; });
    }
}

void addZoomCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    commands.add(menu,
                 {"fit", Commands::tr("&Fit"), Qt::Key_F, commands.needsArray(), c.changingView([](ViewSettings& view) {
                      view.fit = true;
                      view.fieldOfViewDegrees = ViewSettings().fieldOfViewDegrees;
                  })});
    const auto isFlat = [](const Pane& pane) { return !hasCamera(pane.view().mode); };
    commands.add(menu, {"actualSize", Commands::tr("&Actual Size"), Qt::Key_0,
                        commands.needsArray(isFlat, Commands::tr("This view has no fixed scale.")),
                        [c] { c.canvases.navigator().zoomToActualSize(); }});
    const auto zoom = [c](double factor) {
        return [c, factor] { c.canvases.navigator().zoomBy(factor, QRectF(c.canvas().rect()).center()); };
    };
    commands.add(menu, {"zoomIn", Commands::tr("Zoom &In"), Qt::Key_Plus, commands.needsArray(), zoom(M_SQRT2)})
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    commands.add(menu, {"zoomOut", Commands::tr("Zoom &Out"), Qt::Key_Minus, commands.needsArray(), zoom(M_SQRT1_2)});
}

void addStepCommands(QMenu* menu, const MenuContext& c)
{
    struct Stepper {
        std::array<const char*, 2> names;
        std::array<QString, 2> titles;
        std::array<Qt::Key, 2> keys;
        size_t ViewSettings::* field;
        size_t (*count)(const Descriptor&);
    };
    const std::array<Stepper, 3> steppers{{
        {{"previousFace", "nextFace"},
         {Commands::tr("Previous Face"), Commands::tr("Next Face")},
         {Qt::Key_Comma, Qt::Key_Period},
         &ViewSettings::face,
         [](const Descriptor& d) { return imagesPerLayer(d.shape()); }},
        {{"previousLayer", "nextLayer"},
         {Commands::tr("Previous Layer or Slice"), Commands::tr("Next Layer or Slice")},
         {Qt::Key_PageUp, Qt::Key_PageDown},
         &ViewSettings::layer,
         layerCount},
        {{"previousLevel", "nextLevel"},
         {Commands::tr("Finer Mip Level"), Commands::tr("Coarser Mip Level")},
         {Qt::Key_BracketLeft, Qt::Key_BracketRight},
         &ViewSettings::level,
         [](const Descriptor& d) { return d.levelCount(); }},
    }};
    for (const Stepper& stepper : steppers) {
        const auto whyNot =
            c.commands.needsArray([=](const Pane& pane) { return stepper.count(pane.descriptor()) > 1; },
                                  Commands::tr("The array has only one."));
        for (const size_t forward : {0, 1}) {
            c.commands.add(menu, {stepper.names[forward], stepper.titles[forward], stepper.keys[forward], whyNot,
                                  c.changingView([=](ViewSettings& view) {
                                      const size_t count = stepper.count(c.array().descriptor());
                                      view.*stepper.field =
                                          (view.*stepper.field + (forward != 0 ? 1 : count - 1)) % count;
                                  })});
        }
    }
}

/// The first axis of the tensor that can be stepped along.
std::optional<size_t> firstSlider(const Pane& pane)
{
    const std::optional<SliceInfo>& slice = pane.array().slice();
    for (size_t axis = 0; slice && axis < slice->tensor.shape.size(); ++axis) {
        if (slice->slicing.axes[axis] == role::kSlider && slice->tensor.shape[axis] > 1)
            return axis;
    }
    return std::nullopt;
}

void addSliderCommands(QMenu* menu, const MenuContext& c)
{
    const Commands::WhyNot needsSlider =
        c.commands.needsArray([](const Pane& pane) { return firstSlider(pane).has_value(); },
                              Commands::tr("No axis of a tensor is a slider."));
    const auto step = [c](bool forward) {
        return [c, forward] {
            SliceInfo slice = *c.array().wantedSlice();
            const size_t axis = *firstSlider(c.pane());
            const size_t length = slice.tensor.shape[axis];
            if (slice.slicing.axes[axis] == role::kSlider)
                slice.slicing.first[axis] = (slice.slicing.first[axis] + (forward ? 1 : length - 1)) % length;
            c.array().reslice(slice.slicing);
        };
    };
    c.commands.add(menu,
                   {"nextIndex", Commands::tr("Next Index of the Slider"), Qt::Key_Greater, needsSlider, step(true)});
    c.commands.add(
        menu, {"previousIndex", Commands::tr("Previous Index of the Slider"), Qt::Key_Less, needsSlider, step(false)});
    for (const char* name : {"nextIndex", "previousIndex"})
        c.commands.hideWhile(c.commands[name], needsSlider);
}

} // namespace

void fillViewMenu(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    addModeCommands(menu, c);
    menu->addSeparator();
    addZoomCommands(menu, c);
    menu->addSeparator();
    addPaneCommands(menu->addMenu(Commands::tr("Pa&nes")), c);
    addMeasureCommands(menu, c);
    menu->addSeparator();
    commands.add(menu, {"goToTexel", Commands::tr("Go to &Texel…"), Commands::tr("Ctrl+G"), commands.needsArray(),
                        [c] { askForTexel(c.window, c.pane(), c.canvases.navigator()); }});
    addStepCommands(menu->addMenu(Commands::tr("&Go To")), c);
    const auto hasLayers = [](const Pane& pane) { return layerCount(pane.descriptor()) > 1; };
    Player& player = c.session.player();
    commands.addToggle(
        menu,
        {"play", Commands::tr("&Play"), Qt::Key_Space,
         commands.needsArray([hasLayers](const Pane& pane) { return hasLayers(pane) || firstSlider(pane); },
                             Commands::tr("The array has only one layer.")),
         [&player, c, hasLayers] {
             const bool showsOne =
                 hasLayers(c.pane()) && viewModeRow(c.pane().view().mode).subject != ViewSubject::AllImages;
             player.setPlaying(!player.isPlaying(), showsOne ? std::nullopt : firstSlider(c.pane()));
         }},
        [&player] { return player.isPlaying(); });
    addSliderCommands(menu, c);
}

} // namespace tb::ui
