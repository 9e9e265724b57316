#include "ui/shell/Menus.h"
#include "ui/shell/SearchCommands.h"
#include "ui/widgets/QtText.h"
#include "view/Marks.h"
#include "view/Tones.h"

#include <algorithm>
#include <bit>

namespace tb::ui {
namespace {

int channelsOf(const Pane& pane)
{
    return pane.descriptor().format.decoded().channels();
}

void addChannelCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const auto needsChannel = [&](int channel) {
        return commands.needsArray([channel](const Pane& pane) { return channelsOf(pane) > std::max(channel, 1); },
                                   Commands::tr("The format has no such channel to hide."));
    };
    for (int channel = 0; channel < 4; ++channel) {
        const QChar letter = QStringLiteral("RGBA")[channel];
        commands.addToggle(menu,
                           {qPrintable(QStringLiteral("show") + letter), Commands::tr("Show %1").arg(letter),
                            Commands::tr("Shift+%1").arg(letter), needsChannel(channel),
                            c.changingView([channel](ViewSettings& view) { view.channels ^= 1U << channel; })},
                           [c, channel] { return (c.pane().view().channels >> channel & 1U) != 0; });
    }
    commands.add(menu, {"nextChannel", Commands::tr("Next Channel &Alone"), Qt::Key_C, needsChannel(0),
                        c.changingView([c](ViewSettings& view) {
                            const unsigned next = std::has_single_bit(view.channels) ? view.channels << 1U : 1U;
                            view.channels = next < 1U << channelsOf(c.pane()) ? next : ViewSettings().channels;
                        })});
    const auto isYuv = [](const Pane& pane) { return pane.shownFormat().isYuv(); };
    commands.add(menu, {"nextPlane", Commands::tr("Next YUV &Plane"), Qt::Key_Y,
                        commands.needsArray(isYuv, Commands::tr("The format is not YUV.")),
                        c.changingView([](ViewSettings& view) {
                            view.yuvPlane =
                                view.yuvPlane == 2 ? std::nullopt : std::optional(view.yuvPlane.value_or(-1) + 1);
                        })});
}

void addRangeCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const auto expose = [&](double stops) {
        return c.changingView(
            [stops](ViewSettings& view) { view.exposure = std::clamp(view.exposure + stops, -64.0, 64.0); });
    };
    commands.addToggle(menu,
                       {"autoRange", Commands::tr("A&uto Range"), Qt::Key_N, commands.needsArray(),
                        c.changingView([](ViewSettings& view) {
                            view.autoRange = !view.autoRange;
                            view.percentiles.reset();
                            view.range.reset();
                        })},
                       [c] { return c.pane().view().autoRange; });
    commands.add(menu, {"brighter", Commands::tr("&Brighter"), Qt::Key_E, commands.needsArray(), expose(0.5)});
    commands.add(menu,
                 {"darker", Commands::tr("&Darker"), Commands::tr("Shift+E"), commands.needsArray(), expose(-0.5)});
    const auto isEncoded = [c] { return encodesSrgb(c.pane().shownFormat(), c.pane().shownTags(), c.pane().view()); };
    commands.addToggle(menu,
                       {"srgb", Commands::tr("s&RGB Encoding"), Qt::Key_G, commands.needsArray(),
                        c.changingView([isEncoded](ViewSettings& view) { view.srgb = !isEncoded(); })},
                       isEncoded);
    commands.add(menu, {"resetTone", Commands::tr("R&eset Display"), Qt::Key_R, commands.needsArray(),
                        [c] { c.pane().resetTone(); }});
}

/// Each turns the automatic range on, since it says how that is found.
void addAutoRangeCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const auto addPercentiles = [&](const char* name, const QString& title, std::optional<ValueRange> percentiles) {
        commands.addToggle(
            menu, {name, title, {}, commands.needsArray(), c.changingView([percentiles](ViewSettings& view) {
                       view.autoRange = true;
                       view.percentiles = percentiles;
                   })},
            [c, percentiles] { return c.pane().view().autoRange && c.pane().view().percentiles == percentiles; });
    };
    addPercentiles("rangeExtremes", Commands::tr("&Lowest to Highest"), std::nullopt);
    addPercentiles("rangePercentile01", Commands::tr("Percentiles &0.1 to 99.9"), ValueRange{0.1, 99.9});
    addPercentiles("rangePercentile1", Commands::tr("Percentiles &1 to 99"), ValueRange{1, 99});
    menu->addSeparator();
    const auto hasSlices = [](const Pane& pane) { return pane.array().slice() && !pane.array().slice()->isWhole(); };
    commands.addToggle(menu,
                       {"rangeHolds",
                        Commands::tr("&Hold for the Whole Tensor"),
                        {},
                        commands.needsArray(hasSlices, Commands::tr("The array is not one of several slices.")),
                        c.changingView([](ViewSettings& view) {
                            view.rangeHolds = !view.rangeHolds;
                            view.autoRange = true;
                            view.rangesEachImage = false;
                        })},
                       [c] { return c.pane().view().rangeHolds; });
    const auto hasImages = [](const Pane& pane) { return pane.descriptor().levelExtent(0).depth > 1; };
    commands.addToggle(menu,
                       {"rangeEachImage",
                        Commands::tr("A Range for &Each Image"),
                        {},
                        commands.needsArray(hasImages, Commands::tr("The array has only one image.")),
                        c.changingView([](ViewSettings& view) {
                            view.rangesEachImage = !view.rangesEachImage;
                            view.rangeHolds = false;
                        })},
                       [c] { return c.pane().view().rangesEachImage; });
}

/// A toggle for each value of a setting, whose action is the prefix with that value's name.
template <class Enum, size_t Count>
void addChoicesOf(Enum ViewSettings::* setting, const char* prefix, const std::array<const char*, Count>& names,
                  const std::array<QString, Count>& titles, const Commands::WhyNot& needs, QMenu* menu,
                  const MenuContext& c)
{
    for (size_t index = 0; index < Count; ++index) {
        const auto value = static_cast<Enum>(index);
        c.commands.addToggle(menu,
                             {qPrintable(QString(prefix) + names[index]),
                              titles[index],
                              {},
                              needs,
                              c.changingView([=](ViewSettings& view) { view.*setting = value; })},
                             [=] { return c.pane().view().*setting == value; });
    }
}

void addScaleCommands(QMenu* menu, const MenuContext& c)
{
    const std::array titles{Commands::tr("&Linear"), Commands::tr("Lo&garithmic"),
                            Commands::tr("&Symmetric About Zero")};
    addChoicesOf(&ViewSettings::scale, "scale-", kScaleNames, titles, c.commands.needsArray(), menu, c);
}

void addToneMapCommands(QMenu* menu, const MenuContext& c)
{
    const std::array titles{Commands::tr("&Clip"), Commands::tr("&Reinhard"), Commands::tr("&ACES"),
                            Commands::tr("Ag&X")};
    const auto showsLight = [](const Pane& pane) {
        return takesToneMap(pane.shownFormat(), pane.shownTags(), pane.view());
    };
    addChoicesOf(&ViewSettings::toneMap, "toneMap-", kToneMapNames, titles,
                 c.commands.needsArray(showsLight, Commands::tr("The colors stand for values, and not for light.")),
                 menu, c);
}

void addColorMapCommands(QMenu* menu, const MenuContext& c)
{
    const std::array titles{Commands::tr("None"),  Commands::tr("Viridis"),      Commands::tr("Inferno"),
                            Commands::tr("Turbo"), Commands::tr("Cool to Warm"), Commands::tr("Diverging About Zero")};
    addChoicesOf(&ViewSettings::colorMap, "map-", kColorMapNames, titles, c.commands.needsArray(), menu, c);
    menu->addSeparator();
    c.commands.add(menu, {"nextColorMap", Commands::tr("&Next Color Map"), Qt::Key_K, c.commands.needsArray(),
                          c.changingView([](ViewSettings& view) {
                              view.colorMap = static_cast<ColorMap>((static_cast<size_t>(view.colorMap) + 1) %
                                                                    kColorMapNames.size());
                          })});
}

void addMarkCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    commands.addToggle(
        menu,
        {"marks", Commands::tr("Mark &Odd Values"), Qt::Key_O, commands.needsArray(),
         c.changingView([](ViewSettings& view) { view.marks = view.marks != 0 ? 0 : texel::mark::kAll; })},
        [c] { return c.pane().view().marks != 0; });
    QMenu* kinds = menu->addMenu(Commands::tr("&Marked Values"));
    for (const MarkName& mark : kMarkNames) {
        QString title = toQt(mark.title);
        title.front() = title.front().toUpper();
        commands.addToggle(kinds,
                           {qPrintable("mark-" + toQt(mark.name)),
                            title,
                            {},
                            commands.needsArray(),
                            c.changingView([mark](ViewSettings& view) { view.marks ^= mark.bit; })},
                           [c, mark] { return (c.pane().view().marks & mark.bit) != 0; });
    }
}

} // namespace

void fillDisplayMenu(QMenu* menu, const MenuContext& c)
{
    addRangeCommands(menu, c);
    menu->addSeparator();
    addAutoRangeCommands(menu->addMenu(Commands::tr("Ran&ge")), c);
    addScaleCommands(menu->addMenu(Commands::tr("Sca&le")), c);
    addToneMapCommands(menu->addMenu(Commands::tr("&Tone Mapping")), c);
    addChannelCommands(menu->addMenu(Commands::tr("&Channels")), c);
    addColorMapCommands(menu->addMenu(Commands::tr("Color Ma&p")), c);
    c.commands.addToggle(menu,
                         {"checkerboard",
                          Commands::tr("Checkerboard Behind &Alpha"),
                          {},
                          c.commands.needsArray(),
                          c.changingView([](ViewSettings& view) { view.checkerboard = !view.checkerboard; })},
                         [c] { return c.pane().view().checkerboard; });
    c.commands.addToggle(menu,
                         {"smooth",
                          Commands::tr("&Smooth Cube Views"),
                          {},
                          c.commands.needsArray(),
                          c.changingView([](ViewSettings& view) { view.smooth = !view.smooth; })},
                         [c] { return c.pane().view().smooth; });
    const auto hasSpacing = [](const Pane& pane) { return pane.tags().spacing.has_value(); };
    c.commands.addToggle(menu,
                         {"trueProportions",
                          Commands::tr("True Proportions"),
                          {},
                          c.commands.needsArray(hasSpacing, Commands::tr("The array has no spacing.")),
                          c.changingView([](ViewSettings& view) {
                              view.hasSquareTexels = !view.hasSquareTexels;
                              view.fit = true;
                          })},
                         [c] { return !c.pane().view().hasSquareTexels; });
    menu->addSeparator();
    addMarkCommands(menu, c);
    addSearchCommands(menu, c);
}

} // namespace tb::ui
