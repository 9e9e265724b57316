#include "ui/canvas/Canvas.h"
#include "ui/canvas/ViewBar.h"
#include "ui/shell/Menus.h"

namespace tb::ui {
namespace {

std::function<void()> changingView(const MenuContext& c, const std::function<void(ViewSettings&)>& change)
{
    return [c, change] { c.array().changeView(change); };
}

void addModeCommands(QMenu* menu, const MenuContext& c)
{
    const std::array<std::pair<ViewMode, const char*>, 3> modes{
        {{ViewMode::Image, "modeImage"}, {ViewMode::Cross, "modeCross"}, {ViewMode::LookAround, "modeLookAround"}}};
    int key = Qt::Key_1;
    for (const auto& [each, name] : modes) {
        const ViewMode mode = each;
        const auto suits = [mode](const OpenArray& array) {
            return std::ranges::count(viewModesFor(array.descriptor().shape()), mode) > 0;
        };
        c.commands.addToggle(menu,
                             {name, viewModeTitle(mode), key++,
                              c.commands.needsArray(suits, Commands::tr("This view is for another shape.")),
                              changingView(c,
                                           [mode](ViewSettings& view) {
                                               view.mode = mode;
                                               view.fit = true;
                                           })},
                             [c, mode] { return c.array().view().mode == mode; });
    }
}

void addZoomCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    commands.add(
        menu, {"fit", Commands::tr("&Fit"), Qt::Key_F, commands.needsArray(), changingView(c, [](ViewSettings& view) {
                   view.fit = true;
                   view.fieldOfViewDegrees = ViewSettings().fieldOfViewDegrees;
               })});
    commands.add(menu, {"actualSize", Commands::tr("&Actual Size"), Qt::Key_0, commands.needsArray(),
                        [c] { c.canvas.zoomToActualSize(); }});
    const auto zoom = [c](double factor) {
        return [c, factor] { c.canvas.zoomBy(factor, QRectF(c.canvas.rect()).center()); };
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
         [](const Descriptor& d) { return isCube(d.shape()) ? kFaces : 1; }},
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
            c.commands.needsArray([=](const OpenArray& array) { return stepper.count(array.descriptor()) > 1; },
                                  Commands::tr("The array has only one."));
        for (const size_t forward : {0, 1}) {
            c.commands.add(menu, {stepper.names[forward], stepper.titles[forward], stepper.keys[forward], whyNot,
                                  changingView(c, [=](ViewSettings& view) {
                                      const size_t count = stepper.count(c.array().descriptor());
                                      view.*stepper.field =
                                          (view.*stepper.field + (forward != 0 ? 1 : count - 1)) % count;
                                  })});
        }
    }
}

void addToneCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    QMenu* channels = menu->addMenu(Commands::tr("&Channels"));
    for (int channel = 0; channel < 4; ++channel) {
        const QChar letter = QStringLiteral("RGBA")[channel];
        const auto has = [channel](const OpenArray& array) {
            return array.descriptor().format.decoded().channels() > std::max(channel, 1);
        };
        commands.addToggle(channels,
                           {qPrintable(QStringLiteral("show") + letter), letter, Commands::tr("Shift+%1").arg(letter),
                            commands.needsArray(has, Commands::tr("The format has no such channel to hide.")),
                            changingView(c, [channel](ViewSettings& view) { view.channels ^= 1U << channel; })},
                           [c, channel] { return (c.array().view().channels >> channel & 1U) != 0; });
    }
    const auto isYuv = [](const OpenArray& array) { return array.descriptor().format.isYuv(); };
    commands.add(channels, {"nextPlane", Commands::tr("Next YUV &Plane"), Qt::Key_Y,
                            commands.needsArray(isYuv, Commands::tr("The format is not YUV.")),
                            changingView(c, [](ViewSettings& view) {
                                view.yuvPlane =
                                    view.yuvPlane == 2 ? std::nullopt : std::optional(view.yuvPlane.value_or(-1) + 1);
                            })});
    const auto expose = [&](double stops) {
        return changingView(
            c, [stops](ViewSettings& view) { view.exposure = std::clamp(view.exposure + stops, -64.0, 64.0); });
    };
    commands.addToggle(menu,
                       {"autoRange", Commands::tr("A&uto Range"), Qt::Key_N, commands.needsArray(),
                        changingView(c,
                                     [](ViewSettings& view) {
                                         view.autoRange = !view.autoRange;
                                         view.range.reset();
                                     })},
                       [c] { return c.array().view().autoRange; });
    commands.add(menu, {"brighter", Commands::tr("&Brighter"), Qt::Key_E, commands.needsArray(), expose(0.5)});
    commands.add(menu,
                 {"darker", Commands::tr("&Darker"), Commands::tr("Shift+E"), commands.needsArray(), expose(-0.5)});
    commands.add(menu, {"resetTone", Commands::tr("&Reset Range, Exposure and Channels"), Qt::Key_R,
                        commands.needsArray(), changingView(c, [](ViewSettings& view) {
                            view.exposure = 0;
                            view.autoRange = false;
                            view.range.reset();
                            view.channels = ViewSettings().channels;
                        })});
    commands.addToggle(menu,
                       {"smooth",
                        Commands::tr("&Smooth When Looking Around"),
                        {},
                        commands.needsArray(),
                        changingView(c, [](ViewSettings& view) { view.smooth = !view.smooth; })},
                       [c] { return c.array().view().smooth; });
}

} // namespace

void fillViewMenu(QMenu* menu, const MenuContext& context)
{
    addModeCommands(menu, context);
    menu->addSeparator();
    addZoomCommands(menu, context);
    addStepCommands(menu->addMenu(Commands::tr("&Go To")), context);
    menu->addSeparator();
    addToneCommands(menu, context);
}

} // namespace tb::ui
