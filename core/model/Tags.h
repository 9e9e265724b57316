#pragma once

#include "base/Error.h"
#include "model/Format.h"
#include "texel/Light.h"
#include "texel/Yuv.h"

namespace tb {

enum class ColorSpace : std::uint8_t { Linear, Srgb };

std::string_view colorSpaceName(ColorSpace space);
Result<ColorSpace> parseColorSpace(std::string_view text);

enum class YuvMatrix : std::uint8_t { Bt601, Bt709, Bt2020 };
enum class YuvRange : std::uint8_t { Limited, Full };

/// "709".
std::string_view yuvMatrixName(YuvMatrix matrix);
Result<YuvMatrix> parseYuvMatrix(std::string_view text);
std::string_view yuvRangeName(YuvRange range);
Result<YuvRange> parseYuvRange(std::string_view text);

/// KTX's orientation in KTX2's spelling, from either version's: "ru" from "S=r,T=u". Empty for the usual one, in which
/// x runs right and y down, and for text that is neither.
std::string normalizedOrientation(std::string_view text);

/// What the values of an array mean. The driver knows nothing of it.
struct Tags {
    ColorSpace colorSpace = ColorSpace::Linear;
    bool grayAlpha = false;     ///< Two channels are gray and alpha rather than two values.
    bool premultiplied = false; ///< Color is multiplied by alpha, as in EXR. It only changes how alpha is shown.
    YuvMatrix yuvMatrix = YuvMatrix::Bt709;
    YuvRange yuvRange = YuvRange::Limited;
    std::string orientation; ///< As a KTX file gave it. Rows are never flipped for it.

    texel::YuvColor yuvColor() const;
    /// The leading channels of a plain format that hold color rather than alpha.
    int colorChannels(Format format) const;
    /// How to filter a plain format with these tags.
    texel::Light light(Format format) const;

    bool operator==(const Tags&) const = default;
};

} // namespace tb
