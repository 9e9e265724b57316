#include "view/Tones.h"

#include "document/Texture.h"
#include "measure/Statistics.h"
#include "view/Marks.h"

#include <bit>
#include <cmath>

namespace tb {
namespace {

/// Even samples of matplotlib's viridis and inferno, Google's Turbo and Moreland's cool-warm map.
constexpr texel::Pixel kRamps[4][texel::kRampStops] = {
    {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},
    {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4},
    {0x30123b, 0x466be3, 0x28bceb, 0x32f298, 0xa4fc3c, 0xeecf3a, 0xfb7e21, 0xd02f05, 0x7a0403},
    {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddcdc, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426}};

/// The curve of the stored values.
texel::Transfer transferOf(Format format, const Tags& tags)
{
    return format.row().srgb ? texel::Transfer{ColorSpace::Srgb} : tags.transfer;
}

bool hasCurve(Format format, const Tags& tags)
{
    return transferOf(format, tags).space != ColorSpace::Linear;
}

void chooseChannels(Format format, const Tags& tags, const ViewSettings& view, texel::Tone& tone)
{
    const Format plain = format.decoded();
    const int colors = tags.colorChannels(plain);
    const unsigned shown =
        format.isYuv() && view.yuvPlane ? 1U << *view.yuvPlane : view.channels & ((1U << plain.channels()) - 1);
    const bool showsAlpha = colors < plain.channels() && (shown >> colors & 1U) != 0;
    tone.colorChannels = shown & ((1U << colors) - 1);
    if (showsAlpha && tone.colorChannels != 0) {
        tone.alphaChannel = colors;
    } else if (showsAlpha) {
        // Alpha alone is shown over its type's range, with no curve.
        tone = {
            .colorChannels = shown, .scale = 1 / tone.opaque, .lowestUnclipped = 0, .highestUnclipped = tone.opaque};
    }
}

/// See Tone::origin. It is 0 wherever floats are fine enough for the range.
float toneOrigin(Format format, ValueRange range)
{
    const Encoding encoding = format.decoded().encoding();
    const double distance = std::abs(range.black);
    const bool isNeeded = (encoding == Encoding::U32 || encoding == Encoding::I32) && distance > 0x1p20 &&
                          distance < 0x1p33 && std::abs(range.white - range.black) < distance / 256;
    return isNeeded ? std::round(static_cast<float>(range.black)) : 0;
}

std::optional<ValueRange> spreadOut(std::optional<ValueRange> range, Format format)
{
    // Drawing is in floats, which tell no closer values apart.
    const double origin = range ? toneOrigin(format, *range) : 0;
    if (!range || static_cast<float>(range->black - origin) < static_cast<float>(range->white - origin))
        return range;
    // One value throughout is shown as middle gray, unless it is a new array's zero or has a brightness of its own.
    const double value = range->black;
    const bool isBrightness = value > 0 && value <= 1 && !texel::isInteger(format.decoded().encoding());
    return value == 0 || isBrightness ? std::nullopt
                                      : std::optional(ValueRange{value - std::abs(value), value + std::abs(value)});
}

/// Four channels of light: not negative beyond a filter's ringing, and neither black nor white at an exposure of 0.
bool looksLikeColor(const Statistics& statistics)
{
    const double mean = (statistics.channels[0].mean + statistics.channels[1].mean + statistics.channels[2].mean) / 3;
    const ValueRange range = statistics.range.value_or(ValueRange{});
    return range.black > -0.1 * range.white && range.black < 0.9 && range.white > 0.05 &&
           (mean < 2 || range.white > 8 * mean);
}

} // namespace

bool isShownAsLight(Format format, const Tags& tags)
{
    const bool hasFourFloats = texel::isFloat(format.decoded().encoding()) && format.decoded().channels() == 4;
    return hasCurve(format, tags) || (tags.isColor() && (!tags.isGuessed || hasFourFloats));
}

ValueRange shownRange(Format format, const Tags& tags, const ViewSettings& view)
{
    const ValueRange range = view.range.value_or(typeRange(format));
    const auto share = static_cast<float>(std::exp2(-view.exposure));
    if (view.exposure == 0)
        return range;
    return {range.black, std::lerp(range.black, range.white, transferOf(format, tags).fromLight(share))};
}

texel::Tone toneFor(Format format, const Tags& tags, const ViewSettings& view, double pixelRatio)
{
    const ValueRange range = view.range.value_or(typeRange(format));
    const double gain = std::exp2(view.exposure);
    texel::Tone tone;
    tone.origin = toneOrigin(format, range);
    // Ranges are in stored values, and the texture unit has already decoded those of an sRGB format.
    const auto asFetched = [&](double value) {
        return format.row().srgb ? texel::srgbToLinear(static_cast<float>(value)) : value - tone.origin;
    };
    const bool decodes = !tags.isLinear() && !format.row().srgb;
    tone.stored = decodes ? tags.transfer : texel::Transfer{};
    // A color map stands for the values themselves, so only stored sRGB keeps its curve under one.
    tone.encodeSrgb =
        view.srgb.value_or(view.colorMap == ColorMap::None ? isShownAsLight(format, tags) : hasCurve(format, tags));
    tone.black = static_cast<float>(asFetched(range.black));
    tone.scale = static_cast<float>(
        std::clamp((decodes ? 1 : gain) / (asFetched(range.white) - asFetched(range.black)), -1e38, 1e38));
    tone.gain = decodes ? static_cast<float>(gain) : 1;
    tone.opaque = static_cast<float>(typeRange(format).white);
    const ValueRange shown = shownRange(format, tags, view);
    // The margin keeps the rounding of a fetch from marking the black and white points themselves.
    const double margin = std::abs(shown.white - shown.black) * 1e-6;
    tone.lowestUnclipped = static_cast<float>(asFetched(std::min(shown.black, shown.white)) - margin);
    tone.highestUnclipped = static_cast<float>(asFetched(std::max(shown.black, shown.white)) + margin);
    chooseChannels(format, tags, view, tone);
    tone.premultiplied = tags.isPremultiplied();
    tone.checkerSize = view.checkerboard ? std::max(static_cast<int>(std::lround(8 * pixelRatio)), 1) : 0;
    tone.marks = view.marks;
    tone.hasRamp = view.colorMap != ColorMap::None;
    if (tone.hasRamp)
        std::ranges::copy(kRamps[static_cast<size_t>(view.colorMap) - 1], tone.ramp);
    return tone;
}

void addLegend(Format format, Composition& composition)
{
    using Label = Annotations::Label;
    const texel::Tone& tone = composition.layer().tone;
    const double unit = composition.pixelRatio;
    const double width = (tone.hasRamp ? 240 : 96) * unit;
    const double height = (8 + (tone.hasRamp ? 34 : 0) + 16 * std::popcount(tone.marks)) * unit;
    const ScreenPoint corner{composition.scene.width - 8 * unit,
                             composition.plot.value_or(ScreenRect{0, 0, 0, 1.0 * composition.scene.height}).bottom -
                                 8 * unit};
    if ((!tone.hasRamp && tone.marks == 0) || corner.x < width || corner.y < height)
        return;
    Annotations& annotations = composition.annotations;
    annotations.swatches.push_back({{corner.x - width, corner.y - height, corner.x, corner.y}, 0xc0000000});
    const double left = corner.x - width + 8 * unit;
    double top = corner.y - height + 4 * unit;
    for (const MarkName& mark : kMarkNames) {
        if ((tone.marks & mark.bit) == 0)
            continue;
        annotations.swatches.push_back(
            {{left, top + 3 * unit, left + 10 * unit, top + 13 * unit}, texel::mark::color(mark.bit)});
        annotations.labels.push_back(
            {std::string(mark.title), {left + 16 * unit, top + 8 * unit}, Label::Left, Label::Number});
        top += 16 * unit;
    }
    if (!tone.hasRamp)
        return;
    constexpr int kSteps = 112;
    const double step = (width - 16 * unit) / kSteps;
    const auto asStored = [&](float value) { return format.row().srgb ? texel::linearToSrgb(value) : value; };
    const double low = asStored(tone.scale > 0 ? tone.lowestUnclipped : tone.highestUnclipped);
    const double high = asStored(tone.scale > 0 ? tone.highestUnclipped : tone.lowestUnclipped);
    for (int i = 0; i < kSteps; ++i) {
        const auto stored = static_cast<float>(std::lerp(low, high, (i + 0.5) / kSteps));
        const float level = tone.curve(tone.position(format.row().srgb ? texel::srgbToLinear(stored) : stored));
        annotations.swatches.push_back({{left + i * step, top + 4 * unit, left + (i + 1) * step, top + 16 * unit},
                                        texel::toPixel(tone.rampAt(level))});
    }
    for (const auto& [share, anchor] :
         {std::pair(0.0, Label::Left), std::pair(0.5, Label::Center), std::pair(1.0, Label::Right)}) {
        const double value = std::lerp(low, high, share) + tone.origin;
        const std::string text = tone.origin != 0 || (std::abs(value) >= 1000 && std::abs(value) < 1e6)
                                     ? fmt::format("{:.0f}", value)
                                     : fmt::format("{:.3g}", std::abs(value) < 1e-5 * std::abs(high - low) ? 0 : value);
        annotations.labels.push_back({text, {left + share * kSteps * step, top + 26 * unit}, anchor, Label::Number});
    }
}

Result<std::optional<ValueRange>> findAutoRange(const Texture& texture, Device& device, Progress& progress)
{
    return spreadOut(
        TB_TRY(computeStatistics(texture, wholeLevel(texture.descriptor()), false, device, progress)).range,
        texture.array->format());
}

Result<ViewSettings> openingView(const Texture& texture, Device& device, Progress& progress)
{
    return openingView(texture, wholeLevel(texture.descriptor()), device, progress);
}

Result<ViewSettings> openingView(const Texture& texture, const Region& measured, Device& device, Progress& progress)
{
    ViewSettings view = defaultView(texture.descriptor());
    const Format plain = texture.array->format().decoded();
    const bool isPicture = hasCurve(texture.array->format(), texture.tags);
    // A fourth channel that is no coverage would hide the other three.
    if (plain.channels() == 4 && texture.tags.alpha == Alpha::None && !viewModeRow(view.mode).isPlot)
        view.channels = 7;
    if (isPicture && texel::isNormalized(plain.encoding()))
        return view;
    const Statistics statistics = TB_TRY(computeStatistics(texture, measured, false, device, progress));
    const bool isBlank = !spreadOut(statistics.range, plain);
    const bool isColor =
        plain.channels() == 4 && !texel::isInteger(plain.encoding()) && (isBlank || looksLikeColor(statistics));
    view.autoRange =
        !isColor && !(isPicture && statistics.range.value_or(ValueRange{}).white > typeRange(plain).white / 4);
    if (view.autoRange)
        view.range = spreadOut(statistics.range, plain);
    // So would one whose values do not look like coverage.
    if (plain.channels() == 4 && !isBlank && !viewModeRow(view.mode).isPlot) {
        const ChannelStatistics& alpha = statistics.channels[3];
        if (!(alpha.lowest >= 0 && alpha.highest >= typeRange(plain).white / 4 &&
              alpha.highest <= typeRange(plain).white * 1.01))
            view.channels = 7;
    }
    return view;
}

} // namespace tb
