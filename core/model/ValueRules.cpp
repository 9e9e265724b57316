#include "model/ValueRules.h"

#include "base/Text.h"

#include <limits>

namespace tb {
namespace {

using texel::kChannelOpaque;
using texel::kChannelZero;

texel::ChannelMap defaultChannelMap(int from, int to, bool grayAlpha)
{
    if (from == 1)
        return to == 4 ? texel::ChannelMap{{0, 0, 0, kChannelOpaque}} : texel::ChannelMap{{0, kChannelOpaque, 0, 0}};
    if (from == 2 && to == 4)
        return grayAlpha ? texel::ChannelMap{{0, 0, 0, 1}} : texel::ChannelMap{{0, 1, kChannelZero, kChannelOpaque}};
    return {{0, 1, 2, 3}};
}

double highestCode(Encoding encoding, int channel)
{
    if (encoding == Encoding::F16)
        return texel::kLargestHalf;
    return encoding == Encoding::F32 ? std::numeric_limits<float>::max() : texel::fullScaleCode(encoding, channel);
}

double lowestCode(Encoding encoding, bool byValue)
{
    if (texel::isFloat(encoding))
        return -highestCode(encoding, 0);
    // A signed normalized type has two codes for -1; a value is written as the symmetric one.
    return texel::hasNegativeCodes(encoding) ? -highestCode(encoding, 0) - (byValue ? 0 : 1) : 0;
}

/// The integer encoding whose codes a normalized one stores.
Encoding integerTwin(Encoding encoding)
{
    switch (encoding) {
    case Encoding::Unorm8: return Encoding::U8;
    case Encoding::Unorm16: return Encoding::U16;
    case Encoding::Snorm8: return Encoding::I8;
    case Encoding::Snorm16: return Encoding::I16;
    default: return encoding;
    }
}

/// The content that decides how values pass from one set of tags to another.
Content sharedContent(const Tags& from, const Tags& to)
{
    if (to.content == Content::Normal || to.content == Content::Labels || from.content == to.content)
        return to.content;
    return from.content == Content::Labels ? Content::Labels : Content::Data;
}

/// Whether the stored codes pass as they are, rather than their share of the type's range.
bool keepsCodes(Encoding from, const Tags& fromTags, Encoding to, Content content, const ConversionOptions& options)
{
    if (options.stretch)
        return false;
    if (integerTwin(from) == integerTwin(to))
        return true;
    if (options.normalize || content == Content::Normal)
        return false;
    if (content == Content::Labels)
        return true;
    if (content != Content::Color || (fromTags.isGuessed && texel::isFloat(from)))
        return texel::isInteger(from) || texel::isInteger(to);
    return texel::isInteger(to) && !texel::isFloat(from) && (holdsCodesOf(to, from) || options.codesFit);
}

/// Integers that are only guessed to be linear are as likely to be a picture that is not marked as one.
bool hasKnownCurve(Format format, const Tags& tags)
{
    return !tags.isGuessed || texel::isFloat(format.encoding());
}

texel::Recolor recolorBetween(Format from, const Tags& fromTags, Format to, const Tags& toTags)
{
    texel::Recolor recolor;
    if (hasKnownCurve(from, fromTags) && hasKnownCurve(to, toTags)) {
        recolor.from = fromTags.transfer;
        recolor.to = toTags.transfer;
    }
    const bool isRgb = from.channels() == 4 && to.channels() == 4;
    recolor.changesPrimaries = isRgb && fromTags.primaries != toTags.primaries;
    const ColorMatrix matrix =
        recolor.changesPrimaries ? rgbToRgb(fromTags.primaries, toTags.primaries) : ColorMatrix{};
    for (size_t i = 0; i < 9; ++i)
        recolor.matrix[i / 3][i % 3] = static_cast<float>(matrix[i / 3][i % 3]);
    if (fromTags.colorChannels(from) < from.channels() && fromTags.alpha > Alpha::Unknown &&
        toTags.alpha > Alpha::Unknown) {
        recolor.fromAlpha = fromTags.alpha;
        recolor.toAlpha = toTags.alpha;
    }
    if (recolor.from != recolor.to || recolor.changesPrimaries || recolor.fromAlpha != recolor.toAlpha)
        recolor.colorChannels = toTags.colorChannels(to) == 1 ? 1 : 3;
    return recolor;
}

/// Every row of the matrix gives the luminance.
texel::Recolor recolorToGray(Format from, const Tags& fromTags, Format to, const Tags& toTags)
{
    texel::Recolor recolor = recolorBetween(from, fromTags, to, toTags);
    const ColorVector weights = rgbToXyz(fromTags.primaries)[1];
    for (size_t i = 0; i < 9; ++i)
        recolor.matrix[i / 3][i % 3] = static_cast<float>(weights[i % 3]);
    recolor.changesPrimaries = true;
    recolor.colorChannels = 3;
    return recolor;
}

/// In an unsigned format, the range of the type stands for -1 to 1.
void mapNormals(Format from, Format to, texel::Conversion& conversion)
{
    conversion.rebuildsZ = from.channels() == 2 && to.channels() == 4;
    for (int c = 0; c < std::min(to.channels(), 3); ++c) {
        if (isUnsigned(from.encoding()) && conversion.channels[c] < kChannelZero) {
            conversion.toUnit[c] *= 2;
            conversion.unitBias[c] = -1;
        }
        if (isUnsigned(to.encoding())) {
            conversion.fromUnit[c] /= 2;
            conversion.codeBias[c] = conversion.fromUnit[c];
        }
    }
}

void stretchValues(Format from, Stretch stretch, int channels, texel::Conversion& conversion)
{
    const double span = stretch.high > stretch.low ? stretch.high - stretch.low : std::max(std::abs(stretch.high), 1.0);
    for (int c = 0; c < channels; ++c) {
        if (conversion.channels[c] >= kChannelZero)
            continue;
        conversion.toUnit[c] = (texel::isNormalized(from.encoding()) ? conversion.toUnit[c] : 1) / span;
        conversion.unitBias[c] = -stretch.low / span;
    }
}

void prepareFloatPath(Format from, Format to, bool isPlainScaling, bool byCodes, texel::Conversion& conversion)
{
    const auto fitsFloats = [](Encoding e) {
        return e != Encoding::U32 && e != Encoding::I32 && e != Encoding::Unorm1010102;
    };
    conversion.inFloats = isPlainScaling && from.channels() == to.channels() && conversion.fromUnit[0] == 1 &&
                          fitsFloats(from.encoding()) && fitsFloats(to.encoding());
    conversion.divisor = byCodes ? 1 : static_cast<float>(texel::fullScaleCode(from.encoding(), 0));
    conversion.reciprocal = 1 / conversion.divisor;
    conversion.lowestSourceFloat = static_cast<float>(conversion.lowestSourceCode);
    conversion.lowestFloat = static_cast<float>(conversion.lowest[0]);
    conversion.highestFloat = static_cast<float>(conversion.highest[0]);
}

/// A format that fixes the curve makes color of whatever it is given.
Tags tagsForSrgbFormat(Tags tags)
{
    tags.primaries = kSrgbPrimaries;
    return withTransfer(std::move(tags), {ColorSpace::Srgb});
}

} // namespace

bool isUnsigned(Encoding encoding)
{
    return !texel::isFloat(encoding) && !texel::hasNegativeCodes(encoding);
}

bool holdsCodesOf(Encoding wide, Encoding narrow)
{
    return highestCode(wide, 0) >= highestCode(narrow, 0) && lowestCode(wide, false) <= lowestCode(narrow, false);
}

bool storesSameBits(Format from, Format to)
{
    if (from.isYuv() || to.isYuv())
        return from == to;
    return integerTwin(from.encoding()) == integerTwin(to.encoding()) && from.channels() == to.channels();
}

texel::Conversion makeConversion(Format from, const Tags& fromTags, Format to, const Tags& toTags,
                                 const ConversionOptions& options)
{
    const Encoding source = from.encoding();
    const Encoding target = to.encoding();
    const Content content = options.keepValues || options.stretch ? Content::Data : sharedContent(fromTags, toTags);
    texel::Conversion conversion{};
    conversion.target = target;
    conversion.channels =
        options.channels.value_or(defaultChannelMap(from.channels(), to.channels(), fromTags.grayAlpha));
    const bool dropsExtra = content == Content::Color && fromTags.alpha == Alpha::None && toTags.alpha != Alpha::None;
    if (dropsExtra && to.channels() == 4)
        conversion.channels[3] = kChannelOpaque;
    if (content == Content::Color && options.mixesGray && from.channels() == 4 && toTags.colorChannels(to) == 1) {
        conversion.grayChannels = to.channels();
        conversion.channels[3] = dropsExtra ? kChannelOpaque : 3;
        conversion.recolor = recolorToGray(from, fromTags, to, toTags);
    } else if (content == Content::Color) {
        conversion.recolor = recolorBetween(from, fromTags, to, toTags);
    }
    conversion.alphaChannel = fromTags.colorChannels(from) < from.channels() ? from.channels() - 1 : kChannelOpaque;
    conversion.alphaToUnit = 1 / texel::fullScaleCode(source, conversion.alphaChannel);

    // The channels of unorm1010102 differ in width, so they change places by value.
    const bool mixesWidths = source == Encoding::Unorm1010102 && options.channels;
    const bool mapsNormals = content == Content::Normal && from.channels() > 1 && !storesSameBits(from, to);
    const bool recolors = conversion.recolor.colorChannels > 0;
    const bool byCodes =
        !recolors && !mapsNormals && !mixesWidths && keepsCodes(source, fromTags, target, content, options);
    conversion.lowestSourceCode =
        !byCodes && texel::hasNegativeCodes(source) && (!options.stretch || texel::isNormalized(source))
            ? lowestCode(source, true)
            : -std::numeric_limits<double>::infinity();
    for (int c = 0; c < 4; ++c) {
        if (c >= to.channels() && conversion.grayChannels == 0)
            conversion.channels[c] = kChannelZero;
        const bool isConstant = conversion.channels[c] >= kChannelZero;
        conversion.toUnit[c] = byCodes ? 1 : 1 / texel::fullScaleCode(source, conversion.channels[c]);
        conversion.unitBias[c] = conversion.channels[c] == kChannelOpaque ? 1 : 0;
        conversion.fromUnit[c] = byCodes && !isConstant ? 1 : texel::fullScaleCode(target, c);
        conversion.lowest[c] = lowestCode(target, !byCodes);
        conversion.highest[c] = highestCode(target, c);
    }
    if (mapsNormals)
        mapNormals(from, to, conversion);
    if (options.stretch)
        stretchValues(from, *options.stretch, fromTags.isColor() ? toTags.colorChannels(to) : 4, conversion);

    const bool isPlainScaling = !options.channels && !dropsExtra && !recolors && !mapsNormals && !options.stretch;
    conversion.keepsBits = isPlainScaling && byCodes && storesSameBits(from, to);
    prepareFloatPath(from, to, isPlainScaling, byCodes, conversion);
    return conversion;
}

texel::Conversion makeConversion(Format from, Format to, const ConversionOptions& options)
{
    return makeConversion(from, {}, to, {}, options);
}

bool changesNoBit(Format from, const Tags& fromTags, Format to, const Tags& toTags, const ConversionOptions& options)
{
    return storesSameBits(from, to) && (!from.isYuv() || fromTags.yuvColor() == toTags.yuvColor()) &&
           makeConversion(from.decoded(), fromTags, to.decoded(), toTags, options).keepsBits;
}

bool mayKeepCodes(Format from, const Tags& tags, Format to, const ConversionOptions& options)
{
    const Encoding source = from.decoded().encoding();
    return tags.isColor() && from.decoded().channels() == 1 && !options.normalize && !options.keepValues &&
           !texel::isFloat(source) && texel::isInteger(to.encoding()) && !holdsCodesOf(to.encoding(), source);
}

Tags impliedTags(const Tags& tags, Format from, Format to)
{
    const Format plain = from.decoded();
    const Encoding target = to.encoding();
    if (from == to)
        return tags;
    if (target == Encoding::Bc5Snorm && tags.content <= Content::Data && plain.channels() > 1 &&
        isUnsigned(plain.encoding()))
        return withContent(tags, Content::Normal, from);
    if (target >= Encoding::Bc4 && target <= Encoding::Bc5Snorm && tags.isColor())
        return withContent(tags, Content::Data, from);
    if (!to.row().srgb || tags.content > Content::Data)
        return tags;
    // An sRGB format is the first to say what its twin's blocks, or integers that were no known color, stand for.
    if (storesSameBits(from, to) ? tags.isLinear()
                                 : !texel::isFloat(plain.encoding()) && (tags.isGuessed || !tags.isColor()))
        return tagsForSrgbFormat(tags);
    return tags.isColor() ? tags : withContent(tags, Content::Color, from);
}

Tags convertedTags(Tags tags, Format from, Format to, const ConversionOptions& options)
{
    const Format source = from.decoded();
    const Format target = to.decoded();
    tags.grayAlpha = target.channels() == 2 && (source.channels() == 1 || (source.channels() == 2 && tags.grayAlpha));
    if (source.channels() != target.channels()) {
        tags.source.channels = 0;
        tags.source.channelNames.clear();
    }
    if (to.row().srgb)
        return from == to ? withTransfer(std::move(tags), {ColorSpace::Srgb}) : tagsForSrgbFormat(std::move(tags));
    if (options.keepValues || !tags.isColor() || from == to)
        return tags;
    if (to.encoding() == Encoding::Bc6h || to.encoding() == Encoding::Bc6hSigned)
        return withTransfer(std::move(tags), {});
    // Codes that no longer span their type are numbers, as those of a mask are.
    const bool losesScale = texel::isInteger(target.encoding()) && !options.codesFit &&
                            highestCode(source.encoding(), 0) != highestCode(target.encoding(), 0) &&
                            keepsCodes(source.encoding(), tags, target.encoding(), Content::Color, options);
    return losesScale ? withContent(std::move(tags), Content::Data, to) : tags;
}

Result<void> checkCanHold(Format format, const Tags& tags)
{
    if (tags.content == Content::Normal && format.encoding() == Encoding::Bc6h)
        return fail(ErrorKind::BadArgument, "Normals have negative components, which bc6h lacks. Use bc6h-signed.");
    if (!tags.isColor() && format.row().srgb)
        return fail(ErrorKind::BadArgument, "A fetch from {} decodes sRGB color, which would change {}. Use {}.",
                    format.name(), tags.content == Content::Normal ? "normals" : contentName(tags.content),
                    Format(format.encoding(), format.channels()).name());
    return {};
}

texel::Light lightOf(Format format, const Tags& tags)
{
    const Encoding encoding = format.encoding();
    const int colors = tags.colorChannels(format);
    texel::Light light{tags.transfer, tags.isLinear() ? 0 : colors,
                       static_cast<float>(texel::fullScaleCode(encoding, 0))};
    if (tags.isColor() && colors < format.channels()) {
        light.hasPremultipliedCodes = tags.alpha == Alpha::PremultipliedCodes && !tags.isLinear();
        light.alphaChannel = tags.alpha == Alpha::Straight || light.hasPremultipliedCodes ? colors : 0;
        light.opaque = static_cast<float>(texel::fullScaleCode(encoding, colors));
    } else if (tags.content == Content::Normal && format.channels() > 1) {
        light.normalChannels = std::min(format.channels(), 3);
        light.normalScale = (isUnsigned(encoding) ? 2.F : 1.F) / light.fullScale;
        light.normalBias = isUnsigned(encoding) ? -1 : 0;
    }
    return light;
}

bool filtersAlike(const Tags& a, const Tags& b)
{
    const auto way = [](const Tags& tags) {
        return std::tuple(tags.transfer, tags.alpha == Alpha::Straight, tags.content == Content::Normal,
                          tags.content == Content::Labels);
    };
    return way(a) == way(b);
}

Tags withSeparateAlpha(Tags tags)
{
    tags.alpha = tags.alpha == Alpha::None ? Alpha::None : Alpha::Unknown;
    return tags;
}

texel::Bits packValues(Format format, const texel::Double4& values, std::uint32_t& clamped)
{
    return makeConversion(Format(Encoding::F32, 4), format)(values, clamped);
}

Note clampingNote(size_t count, std::string_view type)
{
    return Note(Tally{count, fmt::format("1 value did not fit {} and was clamped.", type),
                      fmt::format("{{}} values did not fit {} and were clamped.", type)});
}

} // namespace tb
