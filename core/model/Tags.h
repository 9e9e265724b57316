#pragma once

#include "base/Error.h"
#include "model/Format.h"
#include "texel/Light.h"

namespace tb {

enum class ColorSpace : std::uint8_t { Linear, Srgb };

std::string_view colorSpaceName(ColorSpace space);
Result<ColorSpace> parseColorSpace(std::string_view text);

/// What the values of an array mean. The driver knows nothing of it.
struct Tags {
    ColorSpace colorSpace = ColorSpace::Linear;
    bool grayAlpha = false;     ///< Two channels are gray and alpha rather than two values.
    bool premultiplied = false; ///< Color is multiplied by alpha, as in EXR. It only changes how alpha is shown.

    /// The leading channels of a plain format that hold color rather than alpha.
    int colorChannels(Format format) const;
    /// How to filter a plain format with these tags.
    texel::Light light(Format format) const;

    bool operator==(const Tags&) const = default;
};

} // namespace tb
