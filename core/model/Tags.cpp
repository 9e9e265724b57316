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
