#include "model/Tags.h"

#include "base/NumberText.h"
#include "base/Text.h"

#include <algorithm>

namespace tb {

std::string_view contentName(Content content)
{
    return kContentNames[static_cast<size_t>(content)];
}

Result<Content> parseContent(std::string_view text)
{
    return parseEnum<Content>(text, kContentNames);
}

std::string_view alphaName(Alpha alpha)
{
    return kAlphaNames[static_cast<size_t>(alpha)];
}

Result<Alpha> parseAlpha(std::string_view text)
{
    return parseEnum<Alpha>(text, kAlphaNames);
}

std::string transferName(texel::Transfer transfer)
{
    const char* name = kColorSpaceNames[static_cast<size_t>(transfer.space)];
    return transfer.space == ColorSpace::Gamma ? fmt::format("{}{}", name, transfer.gamma) : name;
}

Result<texel::Transfer> parseTransfer(std::string_view text)
{
    constexpr std::string_view kGamma = "gamma";
    if (toLower(text).starts_with(kGamma)) {
        if (const double gamma = parseReal(trimmed(text.substr(kGamma.size()))).value_or(0);
            gamma >= 0.1 && gamma <= 10)
            return texel::Transfer{ColorSpace::Gamma, static_cast<float>(gamma)};
    } else if (const auto space = parseEnum<ColorSpace>(text, kColorSpaceNames)) {
        return texel::Transfer{*space};
    }
    return fail(ErrorKind::BadArgument,
                "\"{}\" is not a color space. Use srgb, linear, bt709, pq, hlg, or a power such as gamma1.8.", text);
}

texel::Transfer transferOfGamma(double gamma)
{
    if (std::abs(gamma - 1) < 0.01)
        return {};
    if (std::abs(gamma - 2.2) < 0.03 || !(gamma >= 0.1 && gamma <= 10))
        return {ColorSpace::Srgb};
    return {ColorSpace::Gamma, static_cast<float>(std::round(gamma * 1000) / 1000)};
}

std::string_view yuvMatrixName(YuvMatrix matrix)
{
    constexpr std::array kNames{"601", "709", "2020"};
    return kNames[static_cast<size_t>(matrix)];
}

Result<YuvMatrix> parseYuvMatrix(std::string_view text)
{
    for (const YuvMatrix matrix : {YuvMatrix::Bt601, YuvMatrix::Bt709, YuvMatrix::Bt2020}) {
        for (const std::string_view prefix : {"", "bt", "bt."}) {
            if (toLower(text) == fmt::format("{}{}", prefix, yuvMatrixName(matrix)))
                return matrix;
        }
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not a YUV matrix. Use 601, 709 or 2020.", text);
}

std::string_view yuvRangeName(YuvRange range)
{
    return range == YuvRange::Full ? "full" : "limited";
}

Result<YuvRange> parseYuvRange(std::string_view text)
{
    for (const YuvRange range : {YuvRange::Limited, YuvRange::Full}) {
        if (toLower(text) == yuvRangeName(range))
            return range;
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not a YUV range. Use limited or full.", text);
}

std::string normalizedOrientation(std::string_view text)
{
    constexpr std::array<std::string_view, 3> kChoices{"rl", "du", "io"};
    std::string letters(text);
    std::erase_if(letters, [](char c) { return std::string_view("STR=, ").find(c) != std::string_view::npos; });
    for (size_t axis = 0; axis < letters.size(); ++axis) {
        if (axis >= kChoices.size() || kChoices[axis].find(letters[axis]) == std::string_view::npos)
            return {};
    }
    return std::string_view("rdi").starts_with(letters) ? "" : letters;
}

std::string spacingText(const Spacing& spacing, size_t axes)
{
    return std::string(
        trimmed(fmt::format("{:.6g} {}", fmt::join(std::span(spacing.step).first(axes), ", "), spacing.unit)));
}

Result<std::array<double, 3>> parseSpacing(std::string_view text)
{
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, 3));
    std::array<double, 3> step{1, 1, 1};
    for (size_t axis = 0; axis < step.size(); ++axis) {
        if (words.size() == 1 || axis < words.size())
            step[axis] = parseReal(words[axis % words.size()]).value_or(0);
        if (words.empty() || words.size() > step.size() || !(step[axis] > 0 && step[axis] < INFINITY))
            return fail(ErrorKind::BadArgument, "\"{}\" is not a spacing. Give one to three positive numbers: X,Y,Z.",
                        text);
    }
    return step;
}

std::string windowsText(const Windows& windows)
{
    const auto [x, y, width, height] = windows.display;
    return fmt::format("at {}, {} in a frame of {}x{}{}", windows.x, windows.y, width, height,
                       x == 0 && y == 0 ? "" : fmt::format(" at {}, {}", x, y));
}

texel::YuvColor Tags::yuvColor() const
{
    constexpr std::array<std::pair<float, float>, 3> kRedAndBlue{
        {{0.299F, 0.114F}, {0.2126F, 0.0722F}, {0.2627F, 0.0593F}}};
    const auto [red, blue] = kRedAndBlue[static_cast<size_t>(yuvMatrix)];
    return {red, blue, yuvRange == YuvRange::Full};
}

int Tags::colorChannels(Format format) const
{
    return format.channels() == 2 && grayAlpha ? 1 : std::min(format.channels(), 3);
}

texel::Orientation Tags::upright() const
{
    return {orientation.starts_with('l'), orientation.size() > 1 && orientation[1] == 'u'};
}

Tags pictureTags(ColorSpace space, bool grayAlpha)
{
    return {Content::Color, {space}, Alpha::Straight, grayAlpha};
}

Tags lightTags()
{
    return {Content::Color, {}, Alpha::Premultiplied};
}

Tags guessedPictureTags(bool grayAlpha)
{
    return {Content::Color, {}, Alpha::Straight, grayAlpha, true};
}

Tags guessedTags(Format format)
{
    const Format plain = format.decoded();
    const Encoding encoding = plain.encoding();
    if (format.isYuv() || format.row().srgb)
        return pictureTags();
    if (format.encoding() == Encoding::Bc5Snorm)
        return {Content::Normal};
    if (plain.channels() < 4 || texel::hasNegativeCodes(encoding) ||
        (texel::isInteger(encoding) && encoding != Encoding::U8))
        return {};
    return {Content::Color, {}, Alpha::Unknown, false, true};
}

Tags plainDataTags(Format format)
{
    return format.asIntegers() == Format(Encoding::U8, 4) ? pictureTags() : guessedTags(format);
}

Tags withContent(Tags tags, Content content, Format format)
{
    Tags meaning{content};
    if (content == Content::Color) {
        const bool isBytes = format.decoded().asIntegers().encoding() == Encoding::U8;
        meaning = tags.isColor() ? tags : pictureTags(isBytes ? ColorSpace::Srgb : ColorSpace::Linear);
        meaning.alpha = meaning.alpha == Alpha::Unknown ? Alpha::Straight : meaning.alpha;
        meaning.isGuessed = false;
    }
    meaning.yuvMatrix = tags.yuvMatrix;
    meaning.yuvRange = tags.yuvRange;
    return withMeaningOf(meaning, std::move(tags));
}

Tags withTransfer(Tags tags, texel::Transfer transfer)
{
    tags.transfer = transfer;
    if (tags.isLinear()) {
        tags.alpha = tags.alpha == Alpha::PremultipliedCodes ? Alpha::Premultiplied : tags.alpha;
        return tags;
    }
    if (!tags.isColor() || tags.alpha == Alpha::Unknown)
        tags.alpha = Alpha::Straight;
    tags.content = Content::Color;
    tags.isGuessed = false;
    return tags;
}

std::string mipRecipeText(const MipRecipe& recipe)
{
    return recipe.coverage ? fmt::format("alpha coverage kept above {}", *recipe.coverage)
                           : "prefiltered, roughness 0 to 1";
}

Tags withMeaningOf(const Tags& tags, Tags rest)
{
    Tags result = tags;
    result.orientation = std::move(rest.orientation);
    result.spacing = std::move(rest.spacing);
    result.windows = rest.windows;
    result.mips = rest.mips;
    result.source = std::move(rest.source);
    return result;
}

} // namespace tb
