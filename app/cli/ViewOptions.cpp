#include "app/cli/ViewOptions.h"

#include "app/cli/ArrayOptions.h"
#include "app/cli/SamplerOptions.h"
#include "base/NumberText.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"
#include "pixels/ArrayPart.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"
#include "view/Figure.h"
#include "view/Marks.h"
#include "view/Tones.h"

#include <algorithm>
#include <cmath>

namespace tb::cli {
namespace {

auto within(SettingLimits limits)
{
    return std::bind_front(parseWithin, limits);
}

std::vector<std::string> namesOfModes(const std::vector<ViewMode>& modes)
{
    std::vector<std::string> names(modes.size());
    std::ranges::transform(modes, names.begin(), viewModeName);
    return names;
}

Result<ViewMode> parseSuitedMode(const Descriptor& descriptor, std::string_view text)
{
    const ViewMode mode = TB_TRY(parseViewMode(text));
    if (!viewModeRow(mode).suits(descriptor))
        return fail(ErrorKind::BadArgument, "The views of this {} are {}.", shapeNoun(descriptor.shape()),
                    joinAsSentence(namesOfModes(viewModesFor(descriptor))));
    return mode;
}

Result<unsigned> parseShownChannels(const std::string& letters, std::string_view text)
{
    unsigned channels = 0;
    if (toLower(text) == "none")
        return channels;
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

/// "percentile:1,99", of which the numbers may be left out.
Result<ValueRange> parsePercentiles(std::string_view text)
{
    const size_t colon = text.find(':');
    const std::vector<double> ends = TB_TRY(parseFinites(colon < text.size() ? text.substr(colon + 1) : "1, 99", 2, 2));
    if (ends[0] < 0 || ends[0] >= ends[1] || ends[1] > 100)
        return fail(ErrorKind::BadArgument, "Percentiles rise from 0 to 100, as in percentile:1,99.");
    return ValueRange{ends[0], ends[1]};
}

Result<std::array<double, 2>> parseLamp(std::string_view text)
{
    const std::vector<double> place = TB_TRY(parseFinites(text, 2, 2));
    if (!kLampLimits.allow(place[0]) || !kLampLimits.allow(place[1]))
        return fail(ErrorKind::BadArgument, "The lamp's place runs from 0 to 1, across and down the picture.");
    return std::array{place[0], place[1]};
}

Result<void> readTone(const Arguments& arguments, Format format, const Tags& tags, const AutoRange& autoRange,
                      ViewSettings& view)
{
    const auto parseRange = [&](std::string_view text) -> Result<std::optional<ValueRange>> {
        if (toLower(text).starts_with("percentile")) {
            view.percentiles = TB_TRY(parsePercentiles(text));
            return autoRange();
        }
        if (text == "auto" || text == "type")
            return text == "auto" ? autoRange() : std::nullopt;
        const std::vector<double> points = TB_TRY(parseFinites(text, 2, 2));
        if (points[0] == points[1])
            return fail(ErrorKind::BadArgument, "The black and white points must differ.");
        return ValueRange{points[0], points[1]};
    };
    size_t scope = 0;
    TB_TRY(arguments.read("--range-of", scope,
                          [](auto text) { return parseChoice(text, std::array{"slice", "tensor", "image"}); }));
    view.rangeHolds = scope == 1;
    view.rangesEachImage = scope == 2;
    if (view.rangeHolds && !arguments.has("--range"))
        view.range = TB_TRY(autoRange());
    TB_TRY(arguments.read("--range", view.range, parseRange));
    TB_TRY(arguments.read("--scale", view.scale, [](auto text) { return parseEnum<Scale>(text, kScaleNames); }));
    TB_TRY(arguments.read("--exposure", view.exposure, within(kExposureLimits)));
    TB_TRY(
        arguments.read("--tonemap", view.toneMap, [](auto text) { return parseEnum<ToneMap>(text, kToneMapNames); }));
    TB_TRY(arguments.read("--density", view.density, within(kDensityLimits)));
    TB_TRY(arguments.read("--lamp", view.lamp, parseLamp));
    TB_TRY(arguments.read("--show", view.channels, std::bind_front(parseShownChannels, channelLetters(format, tags))));
    TB_TRY(arguments.read("--mark", view.marks, parseMarks));
    TB_TRY(arguments.read("--colormap", view.colorMap,
                          [](auto text) { return parseEnum<ColorMap>(text, kColorMapNames); }));
    TB_TRY(arguments.read("--srgb", view.srgb, [](auto text) {
        return parseChoice(text, std::array{"off", "on"}).map([](size_t i) { return i == 1; });
    }));
    TB_TRY(arguments.read("--plane", view.yuvPlane,
                          [](auto text) { return parseChoice(text, std::array{"y", "u", "v"}); }));
    if (view.yuvPlane && !format.isYuv())
        return fail(ErrorKind::BadArgument, "--plane is for YUV formats, and the array is {}.", format.name());
    view.checkerboard = !arguments.has("--no-checkerboard");
    view.smooth = !arguments.has("--no-smooth");
    view.showsLargest = view.showsLargest || arguments.has("--largest");
    return {};
}

Result<void> readCamera(const Arguments& arguments, ViewSettings& view)
{
    if (!hasCamera(view.mode) && (arguments.has("--look") || arguments.has("--fov"))) {
        std::vector<ViewMode> modes = allViewModes();
        std::erase_if(modes, std::not_fn(hasCamera));
        return fail(ErrorKind::BadArgument, "--look and --fov are for the {} views.",
                    joinAsSentence(namesOfModes(modes)));
    }
    std::vector<double> look{view.yawDegrees, view.pitchDegrees};
    TB_TRY(arguments.read("--look", look, [](auto text) { return parseFinites(text, 2, 2); }));
    view.yawDegrees = look[0];
    view.pitchDegrees = look[1];
    return arguments.read("--fov", view.fieldOfViewDegrees, within(kFieldOfViewLimits));
}

Result<void> readPlace(const Arguments& arguments, const Descriptor& descriptor, ViewSettings& view)
{
    const bool isVolume = descriptor.shape() == Shape::ThreeD;
    ArrayPart part;
    TB_TRY(readPartOptions(arguments, part));
    const ArrayPart oneImage{part.level, part.face ? part.layer.value_or(0) : part.layer, part.face};
    TB_TRY(pickImages(descriptor, oneImage));
    view.level = part.level.value_or(0);
    view.layer = part.layer ? *part.layer << (isVolume ? view.level : 0) : view.layer;
    view.face = part.face.value_or(0);
    view.mode = part.face ? ViewMode::Image : view.mode;
    TB_TRY(arguments.read("--view", view.mode, std::bind_front(parseSuitedMode, descriptor)));
    TB_TRY(readCamera(arguments, view));
    if (arguments.has("--cut")) {
        if (!isVolume || part.layer || arguments.has("--at"))
            return fail(ErrorKind::BadArgument, "--cut is for a volume, instead of --layer and --at.");
        const Region cut =
            TB_TRY(attempting("use --cut", withTexel(descriptor, wholeLevel(descriptor), arguments.text("--cut"))));
        view.column = cut.x;
        view.row = cut.y;
        view.layer = cut.z;
    }
    if (arguments.has("--at")) {
        const Region image = wholeImages(descriptor, view.level, shownImage(descriptor, view));
        const Region at = TB_TRY(attempting("use --at", withTexel(descriptor, image, arguments.text("--at"))));
        view = centeredOn(descriptor, {at.level, forKernels({at.x, at.y, at.z})}, view);
        view.fit = !arguments.has("--zoom");
    }
    return {};
}

/// Any of the sampler's options has the view drawn through it.
Result<void> readSampledView(const Arguments& arguments, const Descriptor& descriptor, ViewSettings& view,
                             Report& report)
{
    view.throughSampler =
        hasSamplerOptions(arguments) || arguments.has("--fetch") || arguments.has("--through-sampler");
    if (!view.throughSampler)
        return {};
    if (isVolumeRendering(view.mode))
        return fail(ErrorKind::BadArgument, "The {} view is not drawn through a sampler.", viewModeName(view.mode));
    const SamplingRequest request = TB_TRY(readUsableSampling(arguments, descriptor, report));
    view.sampling = request.sampling;
    view.point = request.point;
    if (view.level > 0 && view.sampling.method.call == FetchCall::Plain && !arguments.has("--through-sampler")) {
        view.sampling.method.call = FetchCall::Lod;
        view.point.lod = static_cast<float>(view.level);
    }
    TB_TRY(arguments.read("--fetch", view.point,
                          [&](auto text) { return parsePoint(descriptor.shape(), text, view.point); }));
    if (arguments.has("--fetch"))
        reportWarnings(report, pointWarnings(descriptor, view.sampling, {&view.point, 1}));
    return {};
}

/// A view is drawn texel for pixel where that gives a useful size, and else into a frame like a window's.
Result<Viewport> readViewport(const Arguments& arguments, const Descriptor& descriptor, const ViewSettings& view)
{
    const ViewModeRow& mode = viewModeRow(view.mode);
    const Extent level = descriptor.levelExtent(view.level);
    std::vector<size_t> size{
        mode.imagesAcross * level.width,
        static_cast<size_t>(std::ceil(static_cast<double>(mode.imagesDown * level.height) * view.stretch[1]))};
    const size_t longest = std::ranges::max(size);
    if (longest < (mode.imagesAcross == 1 ? 1U : 512U) || longest > 8192 || arguments.has("--zoom") ||
        view.throughSampler || isOneDimensional(descriptor.shape()))
        size = {1280, 800};
    TB_TRY(arguments.read("--frame", size, parseDimensions));
    if (size.size() != 2 ||
        !std::ranges::all_of(size, [](size_t side) { return kFrameSideLimits.allow(static_cast<double>(side)); }))
        return fail(ErrorKind::BadArgument, "--frame takes WxH, each from {} to {}.", kFrameSideLimits.least,
                    kFrameSideLimits.most);

    Viewport viewport{static_cast<int>(size[0]), static_cast<int>(size[1])};
    size_t margin = 0;
    TB_TRY(arguments.read("--margin", margin, parseCount));
    viewport.margin = static_cast<int>(std::min(margin, std::ranges::max(size)));
    TB_TRY(arguments.read("--pixel-ratio", viewport.pixelRatio, within(kPixelRatioLimits)));
    TB_TRY(arguments.read("--background", viewport.background, parsePaper));
    return viewport;
}

/// Whichever of the zoom and the center is not given stays as fitting the view finds it.
Result<void> readZoom(const Arguments& arguments, const Descriptor& descriptor, const Tags& tags,
                      const Viewport& viewport, ViewSettings& view)
{
    if (!arguments.has("--zoom") && !arguments.has("--center"))
        return {};
    view = compose(descriptor, tags, view, viewport).view;
    view.fit = false;
    double perTexel = view.zoom * std::exp2(view.level);
    TB_TRY(arguments.read("--zoom", perTexel, within(kZoomLimits)));
    view.zoom = perTexel / std::exp2(view.level);
    std::vector<double> center{view.centerX, view.centerY};
    TB_TRY(arguments.read("--center", center, [](auto text) { return parseFinites(text, 2, 2); }));
    if (!kCenterLimits.allow(center[0]) || !kCenterLimits.allow(center[1]))
        return fail(ErrorKind::BadArgument, "--center takes numbers from {} to {}.", kCenterLimits.least,
                    kCenterLimits.most);
    view.centerX = center[0];
    view.centerY = center[1];
    return {};
}

} // namespace

Options viewOptions()
{
    return {
        {"--view", "VIEW", join(namesOfModes(allViewModes()), ", ")},
        {"--frame", "WxH", "The picture's size"},
        {"--margin", "PIXELS", "Left free around a view that is fitted to the frame"},
        {"--background", "COLOR", "Around the array: white, dark or RRGGBB"},
        {"--pixel-ratio", "X", "Enlarges labels, lines and the checkerboard, as a dense screen does"},
        {"--zoom", "PIXELS", "For each texel. From about 70 on, the texels show their numbers"},
        {"--at", "X,Y", "The texel in the middle, and where a volume's slices cut"},
        {"--center", "X,Y", "The exact place in the middle, in texels of level 0 from the corner of the whole view"},
        {"--cut", "X,Y,Z", "Where a volume's slices cut, in texels of level 0, without moving the view"},
        {"--look", "YAW,PITCH", "The camera's direction in degrees: 0,0 is +Z and 90,0 is +X"},
        {"--fov", "DEGREES", "The field of view; below 75 it magnifies a volume"},
        {"--density", "X", "Of the opacity view; 30 by default"},
        {"--lamp", "X,Y", "Where the light of the normals view is, from 0 to 1; 0.25,0.25 by default"},
        {"--range", "BLACK,WHITE", "Or auto, type, or percentile:1,99"},
        {"--range-of", "WHAT", "The values that give an automatic range: the slice, the tensor, or each image its own"},
        {"--scale", "SCALE", "linear, log, or symmetric about 0"},
        {"--square-texels", "", "Ignore the spacing"},
        {"--exposure", "STOPS", "Brighter, or with a minus darker"},
        {"--tonemap", "MAP", "For light beyond the white point: clip, reinhard, aces or agx"},
        {"--srgb", "on|off", "Encode the light for the screen"},
        {"--show", "LETTERS", "The channels to show, such as rgb or a, or none"},
        {"--plane", "y|u|v", "One plane of a YUV array"},
        {"--colormap", "MAP", "viridis, inferno, turbo, coolwarm, or diverging about 0"},
        {"--mark", "KINDS", "Paint over nan, inf, negative, clipped or all of these"},
        {"--largest", "", "A shrunken image shows the largest first channel under each pixel"},
        {"--no-smooth", "", "Do not blend texels when looking around and in a panorama"},
        {"--no-checkerboard", "", "Black behind alpha"},
        {"--fetch", "X[,Y,Z,LAYER]",
         "Outline the texels of this fetch. It and the sampler's options draw through a texture object"},
        {"--through-sampler", "", "Draw through a texture object, and do not take --level for the call's LOD"}};
}

Result<double> parseWithin(SettingLimits limits, std::string_view text)
{
    const double number = TB_TRY(parseFinite(text));
    if (!limits.allow(number))
        return fail(ErrorKind::BadArgument, "It takes {} to {}; you gave {}.", limits.least, limits.most, text);
    return number;
}

Result<Viewport> readView(const Arguments& arguments, const Descriptor& descriptor, const Tags& tags,
                          const AutoRange& autoRange, ViewSettings& view, Report& report)
{
    TB_TRY(readTone(arguments, descriptor.format, tags, autoRange, view));
    if (view.toneMap != ToneMap::Clip && !takesToneMap(descriptor.format, tags, view))
        report.notes({"--tonemap changes nothing here, because the colors stand for values and not for light."});
    view.hasSquareTexels = arguments.has("--square-texels");
    view = withSpacing(descriptor, tags, view);
    TB_TRY(readPlace(arguments, descriptor, view));
    TB_TRY(readSampledView(arguments, descriptor, view, report));
    const Viewport viewport = TB_TRY(readViewport(arguments, descriptor, view));
    TB_TRY(readZoom(arguments, descriptor, tags, viewport, view));
    return viewport;
}

Result<texel::Pixel> parsePaper(std::string_view text)
{
    if (const std::string name = toLower(text); name == "white" || name == "dark")
        return name == "white" ? kWhitePaper : kDarkPaper;
    const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
    const std::optional<size_t> rgb = parseUnsigned(fmt::format("0x{}", digits));
    if (!rgb || digits.size() != 6)
        return fail(ErrorKind::BadArgument, "\"{}\" is not white, dark or six hexadecimal digits.", text);
    return 0xff000000 | static_cast<texel::Pixel>(*rgb);
}

} // namespace tb::cli
