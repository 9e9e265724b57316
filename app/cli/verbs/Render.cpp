#include "app/cli/ArrayOptions.h"
#include "app/cli/Outputs.h"
#include "app/cli/Picture.h"
#include "app/cli/SamplerOptions.h"
#include "app/cli/TensorOptions.h"
#include "app/cli/ViewOptions.h"
#include "base/Checked.h"
#include "document/Texture.h"
#include "measure/Compare.h"
#include "measure/FetchExplanation.h"
#include "measure/Seams.h"
#include "view/AutoRange.h"
#include "view/Drawing.h"
#include "view/FetchMarks.h"
#include "view/OverlayPainter.h"
#include "view/Pairing.h"
#include "view/SeamMarks.h"
#include "view/Tones.h"

#include <algorithm>

namespace tb::cli {
namespace {

/// The input, and the one of --against if that is given.
Result<std::vector<Texture>> loadRendered(Invocation& invocation, ImportRequest request)
{
    const auto load = [&] {
        return planInput(invocation, request).and_then(std::bind_front(loadInput, std::ref(invocation)));
    };
    std::vector<Texture> sources;
    sources.push_back(TB_TRY(load()));
    if (invocation.arguments().has("--against")) {
        request.inputs = {invocation.arguments().text("--against")};
        sources.push_back(TB_TRY(load()));
        TB_TRY(checkComparable(sources[0].descriptor(), sources[1].descriptor()));
    }
    return sources;
}

/// The first source, with the second beyond the wipe.
Result<Composition> composeValues(Invocation& invocation, std::span<const Texture> sources)
{
    const Texture& first = sources.front();
    Device& device = *TB_TRY(invocation.device());
    ViewSettings view = TB_TRY(openingView(first, device, invocation.progress()));
    const auto autoRange = [&] { return findAutoRange(first, view, device, invocation.progress()); };
    const Viewport viewport =
        TB_TRY(readView(invocation.arguments(), first.descriptor(), first.tags, autoRange, view, invocation.report()));
    if (view.rangesEachImage)
        view.imageRanges = TB_TRY(findImageRanges(first, view, device, invocation.progress()));
    std::optional<SecondArray> second;
    if (Wipe wipe; sources.size() > 1) {
        TB_TRY(invocation.arguments().read("--wipe", wipe.share, std::bind_front(parseWithin, SettingLimits{0, 1})));
        second = {sources[1].descriptor(), sources[1].tags, wipe};
    }
    return compose(first.descriptor(), first.tags, view, viewport, second);
}

Result<Composition> composeHeatMap(Invocation& invocation, const Texture& first, const Texture& second, bool keepValues)
{
    const Arguments& arguments = invocation.arguments();
    if (hasSamplerOptions(arguments) || arguments.has("--fetch") || arguments.has("--through-sampler") ||
        arguments.has("--seams"))
        return fail(ErrorKind::BadArgument,
                    "A heat map has no sampler and no seams. Leave those options out, or add --wipe.");
    Device& device = *TB_TRY(invocation.device());
    const Comparison comparison = TB_TRY(compareArrays(first, second, device, invocation.progress(), keepValues));
    const HeatMap heatMap = heatMapFor(comparison);

    Descriptor distances = first.descriptor();
    distances.format = differenceFormat();
    ViewSettings view = asHeatMap(defaultView(distances), heatMap.largest, heatMap.hasNonFinite);
    const auto autoRange = [range = view.range] { return range; };
    const Viewport viewport = TB_TRY(readView(arguments, distances, {}, autoRange, view, invocation.report()));
    return composeDifference(first.descriptor(), first.tags, view, viewport,
                             {second.descriptor(), second.tags, heatMap}, heatMap.keepValues);
}

Result<void> addSeams(Invocation& invocation, const Texture& texture, const Composition& shown,
                      Annotations& annotations)
{
    const auto isFlat = [](const texel::Panel& panel) { return panel.projection == texel::Projection::Flat; };
    if (!isCube(texture.descriptor().shape()) || !std::ranges::all_of(shown.layer().panels, isFlat))
        return fail(ErrorKind::BadArgument, "--seams is for a cubemap in the cross, image or sheet view.");
    Device& device = *TB_TRY(invocation.device());
    const size_t cubes = texture.descriptor().layers();
    for (size_t cube = 0; cube < cubes; ++cube) {
        if (cube != shown.view.layer && viewModeRow(shown.view.mode).subject != ViewSubject::AllImages)
            continue;
        const SeamReport report = TB_TRY(checkSeams(texture, shown.view.level, cube, device, invocation.progress()));
        annotations.append(seamAnnotations(shown, texture.descriptor(), report));
        invocation.report().notes({(cubes > 1 ? fmt::format("Cube {}: ", cube) : "") + report.describe()});
    }
    return {};
}

/// Those of --fetch and --seams.
Result<void> addAskedMarks(Invocation& invocation, const Texture& texture, const Composition& shown,
                           Annotations& annotations)
{
    const Arguments& arguments = invocation.arguments();
    if (arguments.has("--fetch")) {
        Device& device = *TB_TRY(invocation.device());
        const FetchExplanation fetch =
            TB_TRY(explainFetch(*texture.array, shown.view.sampling, shown.view.point, device));
        annotations.append(fetchAnnotations(shown, fetch));
    }
    if (arguments.has("--seams"))
        TB_TRY(addSeams(invocation, texture, shown, annotations));
    return {};
}

Result<Answer> runRender(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    ImportRequest input = withOneSlice(TB_TRY(readInputOptions(arguments)));
    TB_TRY(readOutputOptions(arguments));
    TB_TRY(checkReportFiles(arguments, {"--output"}));
    input.output.mayBeNumbered = false;
    if (arguments.has("--wipe") && !arguments.has("--against"))
        return fail(ErrorKind::BadArgument, "--wipe needs a second input. Name it with --against.");
    const std::vector<Texture> sources = TB_TRY(loadRendered(invocation, input));
    const bool isHeatMap = sources.size() > 1 && !arguments.has("--wipe");
    const Composition shown = TB_TRY(isHeatMap ? composeHeatMap(invocation, sources[0], sources[1], input.keepValues)
                                               : composeValues(invocation, sources));
    Device& device = *TB_TRY(invocation.device());
    DrawnView drawn = TB_TRY(drawView(sources, shown, device, invocation.progress()));
    if (arguments.has("--no-labels") && shown.plot)
        drawn.annotations.labels.clear();
    else if (arguments.has("--no-labels"))
        drawn.annotations = {};
    TB_TRY(addAskedMarks(invocation, sources[0], shown, drawn.annotations));

    const Frame& frame = drawn.frame;
    std::vector<texel::Pixel> pixels(frame.pixels(), frame.pixels() + checkedProduct(frame.width, frame.height));
    TB_TRY(paintOffscreen(drawn.annotations, pixels, frame.width, shown.pixelRatio));
    const Path file = TB_TRY(savePicture(invocation, std::move(pixels), frame.width, arguments.text("--output")));
    const ValueRange range = scaledRange(isHeatMap ? differenceFormat() : sources[0].array->format(), shown.view);
    invocation.report().json().update({{"view", viewModeName(shown.view.mode)},
                                       {"black", range.black},
                                       {"white", range.white},
                                       {"width", frame.width},
                                       {"height", frame.height},
                                       {"files", {file.string()}}});
    invocation.report().line("wrote {} ({}x{})", file.string(), frame.width, frame.height);
    return Answer::Yes;
}

} // namespace

Verb renderVerb()
{
    const Options output{{"-o,--output", "PNG", "The picture to write"}};
    const Options extras{{"--seams", "", "Score a cube's edges, and mark the bad ones"},
                         {"--against", "IN", "Show the difference to this input as a heat map"},
                         {"--wipe", "SHARE", "Instead, show that input from this share of the width on"},
                         {"--no-labels", "", "Leave out names, legends, grids and axes"}};
    return {"render", "Draw one of the window's views into a picture",
            "texelbench-cli render scan.tif -o scan.png --view max --colormap inferno",
            inputOptions() + output + viewOptions() + extras + samplerOptions() + partOptions() + forceOption(),
            runRender};
}

} // namespace tb::cli
