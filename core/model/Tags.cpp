#include "model/Tags.h"

#include "base/Text.h"

namespace tb {

std::string_view colorSpaceName(ColorSpace space)
{
    return space == ColorSpace::Srgb ? "srgb" : "linear";
}

Result<ColorSpace> parseColorSpace(std::string_view text)
{
    for (const ColorSpace space : {ColorSpace::Linear, ColorSpace::Srgb}) {
        if (toLower(text) == colorSpaceName(space))
            return space;
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not a color space. Use srgb or linear.", text);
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

texel::Light Tags::light(Format format) const
{
    if (colorSpace == ColorSpace::Linear)
        return {};
    return {colorChannels(format), static_cast<float>(texel::fullScaleCode(format.encoding(), 0))};
}

} // namespace tb
