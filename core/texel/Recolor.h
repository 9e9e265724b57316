#pragma once

#include "texel/Transfer.h"

namespace tb::texel {

/// What the channel after the colors has to do with them.
enum class Alpha : std::uint8_t {
    None,               ///< It is no alpha, but a value of its own.
    Unknown,            ///< It is shown as straight alpha, but nothing says so, and color is never weighed by it.
    Straight,           ///< As in PNG.
    Premultiplied,      ///< The light is multiplied by it, as in EXR.
    PremultipliedCodes, ///< The stored values are, after their curve, as in TIFF and DXT4.
};

/// Changes how a color is expressed, and not how it looks. Values are scaled so that 1 is white, or opaque.
struct Recolor {
    int colorChannels = 0; ///< 1 or 3; 0 where nothing changes. Alpha is the next channel.
    Transfer from;
    Transfer to;
    Alpha fromAlpha = Alpha::None;
    Alpha toAlpha = Alpha::None;
    bool changesPrimaries = false;
    float matrix[3][3]{};

    /// Kept out of line, so that the kernels that do not need it stay small. Color without alpha to divide by stays.
    TB_HD_OUTLINE Float4 operator()(Float4 value) const
    {
        const float alpha = colorChannels == 1 ? value[1] : value[3];
        const float divisor = alpha > 0 ? alpha : 1;
        const bool needsLight = from.space != to.space || from.gamma != to.gamma || changesPrimaries ||
                                fromAlpha == Alpha::Premultiplied || toAlpha == Alpha::Premultiplied;
        const bool keepsProduct = fromAlpha == Alpha::Premultiplied && toAlpha == Alpha::Premultiplied;
        Float4 light = value;
        for (int c = 0; c < colorChannels; ++c) {
            light[c] = fromAlpha == Alpha::PremultipliedCodes ? light[c] / divisor : light[c];
            light[c] = needsLight ? from.toLight(light[c]) : light[c];
            light[c] = fromAlpha == Alpha::Premultiplied && !keepsProduct ? light[c] / divisor : light[c];
        }
        for (int c = 0; c < colorChannels; ++c) {
            value[c] = changesPrimaries ? matrix[c][0] * light[0] + matrix[c][1] * light[1] + matrix[c][2] * light[2]
                                        : light[c];
            value[c] = toAlpha == Alpha::Premultiplied && !keepsProduct ? value[c] * alpha : value[c];
            value[c] = needsLight ? to.fromLight(value[c]) : value[c];
            value[c] = toAlpha == Alpha::PremultipliedCodes ? value[c] * alpha : value[c];
        }
        return value;
    }
};

} // namespace tb::texel
