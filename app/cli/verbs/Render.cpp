#include "app/cli/ArrayOptions.h"

#include "app/cli/Outputs.h"
#include "app/cli/Picture.h"
#include "app/cli/SamplerOptions.h"
#include "export/Export.h"
#include "measure/Compare.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"
#include "view/Drawing.h"
#include "view/FetchMarks.h"
#include "view/Marks.h"
#include "view/Raster.h"
#include "view/SeamMarks.h"
#include "view/Tones.h"

namespace tb::cli {
namespace {

Result<ViewMode> parseViewMode(const Descriptor& descriptor, std::string_view text)
{
    const auto mode = static_cast<ViewMode>(TB_TRY(parseChoice(text, kViewModeNames)));
    std::vector<std::string> suited;
    for (const ViewMode each : viewModesFor(descriptor)) {
        if (each == mode)
            return mode;
        suited.emplace_back(kViewModeNames[static_cast<size_t>(each)]);
    }
    return fail(ErrorKind::BadArgument, "The views of this {} are {}.", shapeNoun(descriptor.shape()),
                joinAsSentence(suited));
}

Result<unsigned> parseShownChannels(const std::string& letters, std::string_view text)
{
    unsigned channels = 0;
    for (const char letter : toLower(text)) {
        const size_t index = toLower(letters).find(letter);
        if (index == std::string::npos)
            return fail(ErrorKind::BadArgument, "The array's channels are \"{}\".", toLower(letters));
        channels |= 1U << index;
    }
    return channels;
}

Result<unsigned> parseMarks(std::string_view text)
{
    unsigned marks = 0;
    for (const std::string& word : split(text, ",")) {
        const auto* found = std::ranges::find(kMarkNames, toLower(word), &MarkName::name);
        if (found == kMarkNames.end() && toLower(word) != "all")
            return fail(ErrorKind::BadArgument, "\"{}\" is not among nan, inf, negative, clipped and all.", word);
        marks |= found == kMarkNames.end() ? texel::mark::kAll : found->bit;
    }
    return marks;
}

auto numberFrom(double least, double most)
{
    return [=](std::string_view text) -> Result<double> {
        const double number = TB_TRY(parseFinite(text));
        if (number < least || number > most)
            return fail(ErrorKind::BadArgument, "It takes {} to {}; you gave {}.", least, most, text);
        return number;
    };
}

Result<void> readTone(Invocation& invocation, const Texture& texture, ViewSettings& view)
{
    const Arguments& arguments = invocation.arguments();
    Device& device = *TB_TRY(invocation.device());
    const auto parseRange = [&](std::string_view text) -> Result<std::optional<ValueRange>> {
        if (text == "auto" || text == "type")
            return text == "auto" ? findAutoRange(texture, device, invocation.progress()) : std::nullopt;
        const std::vector<double> points = TB_TRY(parseFinites(text, 2, 2));
        if (points[0] == points[1])
            return fail(ErrorKind::BadArgument, "The black and white points must differ.");
        return ValueRange{points[0], points[1]};
    };
    TB_TRY(arguments.read("--range", view.range, parseRange));
    TB_TRY(arguments.read("--exposure", view.exposure, numberFrom(-64, 64)));
    TB_TRY(arguments.read("--density", view.density, numberFrom(0, 1e6)));
    TB_TRY(arguments.read("--show", view.channels,
                          std::bind_front(parseShownChannels, channelLetters(texture.array->format(), texture.tags))));
    TB_TRY(arguments.read("--mark", view.marks, parseMarks));
    TB_TRY(arguments.read("--colormap", view.colorMap,
                          [](auto text) { return parseEnum<ColorMap>(text, kColorMapNames); }));
    TB_TRY(arguments.read("--srgb", view.srgb, [](auto text) {
        return parseChoice(text, std::array{"off", "on"}).map([](size_t i) { return i == 1; });
    }));
    TB_TRY(arguments.read("--plane", view.yuvPlane,
                          [](auto text) { return parseChoice(text, std::array{"y", "u", "v"}); }));
    if (view.yuvPlane && !texture.array->format().isYuv())
        return fail(ErrorKind::BadArgument, "--plane is for YUV formats, and the array is {}.",
                    texture.array->format().name());
    view.checkerboard = !arguments.has("--no-checkerboard");
    return {};
}

Result<void> readPlace(const Arguments& arguments, const Descriptor& descriptor, ViewSettings& view)
{
    ArrayPart part;
    TB_TRY(readPartOptions(arguments, part));
    const ArrayPart oneImage{part.level, part.face ? part.layer.value_or(0) : part.layer, part.face};
    TB_TRY(pickImages(descriptor, oneImage));
    view.level = part.level.value_or(0);
    view.layer = part.layer ? *part.layer << (descriptor.shape() == Shape::ThreeD ? view.level : 0) : view.layer;
    view.face = part.face.value_or(0);
    view.mode = part.face ? ViewMode::Image : view.mode;
    TB_TRY(arguments.read("--view", view.mode, std::bind_front(parseViewMode, descriptor)));
    TB_TRY(arguments.read("--fov", view.fieldOfViewDegrees, numberFrom(0.5, 170)));
    if (!hasCamera(view.mode) && (arguments.has("--look") || arguments.has("--fov")))
        return fail(ErrorKind::BadArgument, "--look and --fov are for the look, max and opacity views.");
    std::vector<double> look{view.yawDegrees, view.pitchDegrees};
    TB_TRY(arguments.read("--look", look, [](auto text) { return parseFinites(text, 2, 2); }));
    view.yawDegrees = std::remainder(look[0], 360);
    view.pitchDegrees = std::remainder(look[1], 360);
    if (arguments.has("--at")) {
        const Region image = wholeImages(descriptor, view.level, shownImage(descriptor, view));
        const Region at = TB_TRY(attempting("use --at", withTexel(descriptor, image, arguments.text("--at"))));
        view = centeredOn(descriptor, {at.level, forKernels({at.x, at.y, at.z})}, view);
        view.fit = !arguments.has("--zoom");
    }
    return {};
}

/// Any of the sampler's options has the view drawn through it.
Result<void> readSampledView(Invocation& invocation, const Descriptor& descriptor, ViewSettings& view)
{
    const Arguments& arguments = invocation.arguments();
    view.throughSampler = hasSamplerOptions(arguments) || arguments.has("--fetch");
    if (!view.throughSampler)
        return {};
    if (isVolumeRendering(view.mode))
        return fail(ErrorKind::BadArgument, "The max and opacity views are not drawn through a sampler.");
    const SamplingRequest request = TB_TRY(readUsableSampling(arguments, descriptor, invocation.report()));
    view.sampling = request.sampling;
    view.point = request.point;
    if (view.level > 0 && view.sampling.method.call == FetchCall::Plain) {
        view.sampling.method.call = FetchCall::Lod;
        view.point.lod = static_cast<float>(view.level);
    }
    TB_TRY(arguments.read("--fetch", view.point,
                          [&](auto text) { return parsePoint(descriptor.shape(), text, view.point); }));
    if (arguments.has("--fetch"))
        reportWarnings(invocation.report(), pointWarnings(descriptor, view.sampling, {&view.point, 1}));
    return {};
}

/// One image is drawn texel for pixel, where that is a useful size; other views get a frame that suits them.
Result<Viewport> readViewport(const Arguments& arguments, const Descriptor& descriptor, const ViewSettings& view)
{
    std::vector<size_t> size{1280, 800};
    const Extent level = descriptor.levelExtent(view.level);
    const bool isZoomed = arguments.has("--zoom");
    const size_t longest = std::max(level.width, level.height) * (view.mode == ViewMode::Image ? 1 : 4);
    const bool isExact = !arguments.has("--frame") && !isZoomed && !view.throughSampler && longest <= 8192 &&
                         !isOneDimensional(descriptor.shape());
    if (isExact && view.mode == ViewMode::Image)
        size = {level.width, level.height};
    else if (isExact && longest >= 512 && (view.mode == ViewMode::Cross || view.mode == ViewMode::Panorama))
        size = {4 * level.width, (view.mode == ViewMode::Cross ? 3 : 2) * level.width};
    TB_TRY(arguments.read("--frame", size, parseDimensions));
    if (size.size() != 2 || std::ranges::min(size) < 1 || std::ranges::max(size) > 16384)
        return fail(ErrorKind::BadArgument, "--frame takes WxH, each from 1 to 16384.");
    return Viewport{static_cast<int>(size[0]), static_cast<int>(size[1])};
}

/// The view that the options describe, with the part of the frame from `left` on drawn into `pixels`.
Result<void> paintView(const Texture& texture, const ViewSettings& view, const Viewport& viewport, int left,
                       bool annotated, Device& device, std::vector<texel::Pixel>& pixels)
{
    const DrawnView drawn =
        TB_TRY(drawView(texture, compose(texture.descriptor(), texture.tags, view, viewport), device));
    std::vector<texel::Pixel> own(drawn.frame.pixels(), drawn.frame.pixels() + pixels.size());
    if (annotated || view.mode == ViewMode::Curve)
        rasterize(drawn.annotations, own, viewport.width);
    for (size_t row = 0; row < pixels.size(); row += viewport.width)
        std::copy_n(&own[row + left], viewport.width - left, &pixels[row + left]);
    return {};
}

Result<void> paintSeams(Invocation& invocation, const Texture& texture, const Composition& shown,
                        std::vector<texel::Pixel>& pixels)
{
    if (!isCube(texture.descriptor().shape()) || hasCamera(shown.view.mode) || shown.view.mode == ViewMode::Panorama)
        return fail(ErrorKind::BadArgument, "--seams is for a cubemap in the cross, image or sheet view.");
    Device& device = *TB_TRY(invocation.device());
    const size_t cubes = texture.descriptor().layers();
    for (size_t cube = 0; cube < cubes; ++cube) {
        if (cube != shown.view.layer && shown.view.mode != ViewMode::AllImages)
            continue;
        const SeamReport report = TB_TRY(checkSeams(texture, shown.view.level, cube, device, invocation.progress()));
        rasterize(seamAnnotations(shown, texture.descriptor(), report), pixels, shown.scene.width);
        invocation.report().notes({(cubes > 1 ? fmt::format("Cube {}: ", cube) : "") + report.describe()});
    }
    return {};
}

Result<bool> holdsNonFinite(Array& differences, Device& device)
{
    for (size_t level = 0; level < differences.descriptor().levelCount(); ++level) {
        const texel::ChannelSums sums = TB_TRY(device.gatherStatistics(wholeLevel(differences, level))).sums[0];
        if (sums.nans + sums.infinities > 0)
            return true;
    }
    return false;
}

Result<Answer> runRender(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    ImportRequest input = TB_TRY(readInputOptions(arguments));
    TB_TRY(readOutputOptions(arguments));
    TB_TRY(checkReportFiles(arguments, {"--output"}));
    input.output.mayBeNumbered = false;
    if (arguments.has("--wipe") && !arguments.has("--against"))
        return fail(ErrorKind::BadArgument, "--wipe needs a second input. Name it with --against.");
    const auto load = [&] {
        return planInput(invocation, input).and_then(std::bind_front(loadInput, std::ref(invocation)));
    };
    Texture texture = TB_TRY(load());
    Device& device = *TB_TRY(invocation.device());
    Texture other;
    if (arguments.has("--against")) {
        input.inputs = {arguments.text("--against")};
        other = TB_TRY(load());
        TB_TRY(checkComparable(texture.descriptor(), other.descriptor()));
    }
    const bool isHeatMap = other.array && !arguments.has("--wipe");
    if (isHeatMap)
        texture = TB_TRY(differenceArray(texture, other, device, invocation.progress()));

    ViewSettings view = TB_TRY(openingView(texture, device, invocation.progress()));
    if (isHeatMap)
        view = asHeatMap(view, view.range.value_or(ValueRange{}).white, TB_TRY(holdsNonFinite(*texture.array, device)));
    TB_TRY(readTone(invocation, texture, view));
    TB_TRY(readPlace(arguments, texture.descriptor(), view));
    TB_TRY(readSampledView(invocation, texture.descriptor(), view));
    const Viewport viewport = TB_TRY(readViewport(arguments, texture.descriptor(), view));
    if (arguments.has("--zoom")) {
        view = compose(texture.descriptor(), texture.tags, view, viewport).view;
        view.zoom =
            TB_TRY(attempting("use --zoom", numberFrom(1e-4, 4096)(arguments.text("--zoom")))) / std::exp2(view.level);
        view.fit = false;
    }

    std::vector<texel::Pixel> pixels(checkedProduct(viewport.width, viewport.height));
    const bool annotated = !arguments.has("--no-labels");
    TB_TRY(paintView(texture, view, viewport, 0, annotated, device, pixels));
    if (double share = 0; arguments.has("--wipe")) {
        TB_TRY(arguments.read("--wipe", share, numberFrom(0, 1)));
        const int left = std::min(static_cast<int>(share * viewport.width), viewport.width - 1);
        TB_TRY(paintView(other, viewOfCompared(view, texture.descriptor(), other.descriptor()), viewport, left,
                         annotated, device, pixels));
    }
    if (arguments.has("--fetch")) {
        const FetchExplanation fetch = TB_TRY(explainFetch(*texture.array, view.sampling, view.point, device));
        rasterize(fetchAnnotations(compose(texture.descriptor(), texture.tags, view, viewport), fetch), pixels,
                  viewport.width);
    }
    if (arguments.has("--seams"))
        TB_TRY(paintSeams(invocation, texture, compose(texture.descriptor(), texture.tags, view, viewport), pixels));
    const ValueRange range = view.range.value_or(typeRange(texture.array->format()));
    invocation.report().json().update(
        {{"view", kViewModeNames[static_cast<size_t>(view.mode)]}, {"black", range.black}, {"white", range.white}});
    const Path file = TB_TRY(savePicture(invocation, std::move(pixels), viewport.width, arguments.text("--output")));
    invocation.report().json().update(
        {{"width", viewport.width}, {"height", viewport.height}, {"files", {file.string()}}});
    invocation.report().line("wrote {} ({}x{})", file.string(), viewport.width, viewport.height);
    return Answer::Yes;
}

} // namespace

Verb renderVerb()
{
    const Options view{{"-o,--output", "PNG", "The picture to write"},
                       {"--view", "VIEW", "image, sheet, mips; cross, look, panorama; slices, max, opacity; curve"},
                       {"--frame", "WxH", "The picture's size"},
                       {"--zoom", "PIXELS", "For each texel. From about 70 on, the texels show their numbers"},
                       {"--at", "X,Y", "The texel in the middle, and where a volume's slices cut"},
                       {"--look", "YAW,PITCH", "The camera's direction in degrees: 0,0 is +Z and 90,0 is +X"},
                       {"--fov", "DEGREES", "The field of view; below 75 it magnifies a volume"},
                       {"--density", "X", "Of the opacity view; 30 by default"},
                       {"--range", "BLACK,WHITE", "Or auto, or type"},
                       {"--exposure", "STOPS", "Brighter, or with a minus darker"},
                       {"--srgb", "on|off", "Encode the light for the screen"},
                       {"--show", "LETTERS", "The channels to show, such as rgb or a"},
                       {"--plane", "y|u|v", "One plane of a YUV array"},
                       {"--colormap", "MAP", "viridis, inferno, turbo or coolwarm"},
                       {"--mark", "KINDS", "Paint over nan, inf, negative, clipped or all of these"},
                       {"--seams", "", "Score a cube's edges, and mark the bad ones"},
                       {"--against", "IN", "Show the difference to this input as a heat map"},
                       {"--wipe", "SHARE", "Instead, show that input from this share of the width on"},
                       {"--fetch", "X[,Y,Z,LAYER]",
                        "Outline the texels of this fetch. It and the sampler's options draw through a texture object"},
                       {"--no-checkerboard", "", "Black behind alpha"},
                       {"--no-labels", "", "Leave out names, legends, grids and axes"}};
    return {"render", "Draw one of the window's views into a picture",
            "texelbench-cli render scan.tif -o scan.png --view max --colormap inferno",
            inputOptions() + view + samplerOptions() + partOptions() + forceOption(), runRender};
}

} // namespace tb::cli
