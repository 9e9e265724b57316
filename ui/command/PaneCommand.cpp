#include "ui/command/PaneCommand.h"

#include "ui/command/CommandLines.h"
#include "ui/command/SourceArguments.h"
#include "ui/state/ShownContents.h"
#include "ui/widgets/QtText.h"

#include <cmath>

namespace tb::ui {
namespace {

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
            QObject::tr("A command shows two arrays together only where each is a whole file, unchanged and "
                        "opened without options. %1 is not.")
                .arg(toQt(array.name)));
    return shellWord(words[0]);
}

Result<std::string> comparisonOptions(const Pane& pane)
{
    const Comparer& comparer = *pane.comparer();
    if (pane.shows() == PaneShows::Reference || comparer.isWithSaved())
        return failWith(ErrorKind::BadArgument, QObject::tr("This comparison has no render command."));
    const std::string against = " --against " + TB_TRY(plainFileOf(comparer.second()->state()));
    if (pane.shows() == PaneShows::Wipe)
        return fmt::format("{} --wipe {}", against, pane.wipe());
    // The options can add to the tone that errors start with, and take nothing from it.
    const ViewSettings& view = pane.view();
    const bool isKnown = comparer.findings() && *comparer.findings() && !pane.holdsFrameBack();
    const ViewSettings usual =
        withErrorTone(view, pane.errorView(), isKnown && !std::isfinite((*comparer.findings())->maxAbs));
    if (!isKnown || view.colorMap == ColorMap::None || (view.scale == Scale::Linear && usual.scale != Scale::Linear) ||
        (view.marks == 0 && usual.marks != 0) || (!view.showsLargest && usual.showsLargest) || view.throughSampler ||
        view.rangesEachImage)
        return failWith(ErrorKind::BadArgument, QObject::tr("These settings of an error view have no render command."));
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
        return failWith(ErrorKind::BadArgument, QObject::tr("These settings of a heat map have no render command."));
    const ValueRange range = view.range.value_or(typeRange(overlay.descriptor.format));
    return fmt::format("{} --overlay-range={},{} --overlay-colormap {}", options, range.black, range.white,
                       kColorMapNames[static_cast<size_t>(view.colorMap)]);
}

} // namespace

Result<std::string> commandForPane(Session& session, const Pane& pane, const Viewport& viewport)
{
    const std::optional<OverlaidArray> overlay =
        isVolumeRendering(pane.view().mode) ? std::nullopt : contentsOf(session, pane).contents.overlay;
    std::string line = TB_TRY(viewCommand(pane.array().state(), pane.view(), viewport));
    if (pane.shows() != PaneShows::Values || overlay)
        TB_TRY(plainFileOf(pane.array().state()));
    if (pane.shows() != PaneShows::Values)
        line += TB_TRY(comparisonOptions(pane));
    if (overlay)
        line += TB_TRY(overlayOptions(*pane.overlay()->array, *overlay));
    return line;
}

} // namespace tb::ui
