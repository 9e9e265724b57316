#include "view/Tones.h"

#include <cmath>

namespace tb {
namespace {

/// Even samples of matplotlib's viridis and inferno, Google's Turbo, Moreland's cool-warm map and ColorBrewer's RdBu.
constexpr texel::Pixel kRamps[5][texel::kRampStops] = {
    {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},
    {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4},
    {0x30123b, 0x466be3, 0x28bceb, 0x32f298, 0xa4fc3c, 0xeecf3a, 0xfb7e21, 0xd02f05, 0x7a0403},
    {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddcdc, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426},
    {0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b}};

/// The curve of the stored values.
texel::Transfer transferOf(Format format, const Tags& tags)
{
    return format.row().srgb ? texel::Transfer{ColorSpace::Srgb} : tags.transfer;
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

bool isSymmetric(const ViewSettings& view)
{
    return view.scale == Scale::Symmetric || view.colorMap == ColorMap::Diverging;
}

/// Labels and flow have colors of their own, unless the view asks for a color map, a scale or one channel of flow.
void chooseMapping(Format format, const Tags& tags, const ViewSettings& view, texel::Tone& tone)
{
    const ValueRange range = scaledRange(format, view);
    const bool isPlain = view.colorMap == ColorMap::None && view.scale == Scale::Linear;
    const Encoding encoding = format.decoded().encoding();
    if (tags.content == Content::Labels && isPlain && format.decoded().channels() == 1) {
        tone.mapping = texel::Mapping::Labels;
        tone.scale = texel::isNormalized(encoding) ? static_cast<float>(texel::fullScaleCode(encoding, 0)) : 1;
    } else if (tags.content == Content::Flow && isPlain && (tone.colorChannels & 3U) == 3) {
        tone.mapping = texel::Mapping::Flow;
        tone.scale = static_cast<float>(std::exp2(view.exposure) /
                                        std::max({std::abs(range.black), std::abs(range.white), 1e-30}));
    } else if (view.scale == Scale::Log && !isSymmetric(view)) {
        tone.mapping = texel::Mapping::Logarithmic;
        tone.black = static_cast<float>(std::log2(range.black) - view.exposure);
        tone.scale = static_cast<float>(std::clamp(1 / std::log2(range.white / range.black), -1e38, 1e38));
    } else {
        return;
    }
    tone.lowestUnclipped += tone.origin;
    tone.highestUnclipped += tone.origin;
    tone.origin = 0;
    tone.stored = {};
    tone.encodeSrgb = view.srgb.value_or(false);
}

} // namespace

bool hasCurve(Format format, const Tags& tags)
{
    return transferOf(format, tags).space != ColorSpace::Linear;
}

float toneOrigin(Format format, ValueRange range)
{
    const Encoding encoding = format.decoded().encoding();
    const double distance = std::abs(range.black);
    const bool isNeeded = (encoding == Encoding::U32 || encoding == Encoding::I32) && distance > 0x1p20 &&
                          distance < 0x1p33 && std::abs(range.white - range.black) < distance / 256;
    return isNeeded ? std::round(static_cast<float>(range.black)) : 0;
}

bool isShownAsLight(Format format, const Tags& tags)
{
    const bool hasFourFloats = texel::isFloat(format.decoded().encoding()) && format.decoded().channels() == 4;
    return hasCurve(format, tags) || (tags.isColor() && (!tags.isGuessed || hasFourFloats));
}

ValueRange scaledRange(Format format, const ViewSettings& view)
{
    const ValueRange range = view.range.value_or(typeRange(format));
    if (const double reach = std::max(std::abs(range.black), std::abs(range.white)); isSymmetric(view))
        return {-reach, reach};
    if (view.scale != Scale::Log || std::min(range.black, range.white) > 0)
        return range;
    const double white = range.white > 0 ? range.white : 1;
    return {white * 1e-6, white};
}

ValueRange shownRange(Format format, const Tags& tags, const ViewSettings& view)
{
    const ValueRange range = scaledRange(format, view);
    if (const double share = std::exp2(-view.exposure); isSymmetric(view) || view.scale == Scale::Log)
        return {range.black * share, range.white * share};
    const auto share = static_cast<float>(std::exp2(-view.exposure));
    if (view.exposure == 0)
        return range;
    return {range.black, std::lerp(range.black, range.white, transferOf(format, tags).fromLight(share))};
}

texel::Tone toneFor(Format format, const Tags& tags, const ViewSettings& view, double pixelRatio)
{
    // Exposure leaves 0 in the middle of a symmetric scale.
    const ValueRange range = isSymmetric(view) ? shownRange(format, tags, view) : scaledRange(format, view);
    const double gain = isSymmetric(view) ? 1 : std::exp2(view.exposure);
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
    chooseMapping(format, tags, view, tone);
    const bool showsColor = (tone.colorChannels & ((1U << tags.colorChannels(format.decoded())) - 1)) != 0;
    if (view.toneMap != ToneMap::Clip && tone.mapping == texel::Mapping::Linear && !tone.hasRamp &&
        !isSymmetric(view) && showsColor) {
        tone.toneMap = static_cast<texel::ToneMap>(view.toneMap);
        // Whoever asks for a tone map takes the values as light.
        tone.encodeSrgb = view.srgb.value_or(true);
    }
    return tone;
}

bool takesToneMap(Format format, const Tags& tags, const ViewSettings& view)
{
    ViewSettings mapped = view;
    mapped.toneMap = ToneMap::Reinhard;
    return toneFor(format, tags, mapped, 1).toneMap != texel::ToneMap::Clip;
}

bool encodesSrgb(Format format, const Tags& tags, const ViewSettings& view)
{
    return view.srgb.value_or(toneFor(format, tags, view, 1).encodeSrgb);
}

void toneEachPanel(const Descriptor& descriptor, const Tags& tags, Composition& composition)
{
    ViewSettings view = composition.view;
    const texel::Tone& shared = composition.layer().tone;
    const bool isLabels = shared.mapping == texel::Mapping::Labels;
    const bool hasRanges = view.rangesEachImage && view.imageRanges && !view.throughSampler && !isLabels &&
                           view.imageRanges->size() == descriptor.levelExtent(view.level).depth &&
                           viewModeRow(view.mode).subject != ViewSubject::ThreeSlices;
    for (texel::Panel& panel : composition.layer().panels) {
        panel.smooth = panel.smooth && !isLabels;
        if (!hasRanges || panel.projection != texel::Projection::Flat)
            continue;
        view.range = (*view.imageRanges)[panel.image];
        const texel::Tone own = toneFor(descriptor.format, tags, view, 1);
        panel.range = {own.black + (own.origin - shared.origin), own.scale};
    }
}

} // namespace tb
