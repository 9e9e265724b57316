#pragma once

#include "texel/Srgb.h"

namespace tb::texel {

/// A screen color as 0xffRRGGBB.
using Pixel = std::uint32_t;

/// How fetched values become screen colors.
struct Tone {
    int channels = 4;            ///< That hold values: 1 is shown as gray, 2 as red and green.
    bool grayAlpha = false;      ///< Two channels are gray and alpha.
    unsigned shownChannels = 15; ///< Bit c shows channel c. A single channel is shown as gray.
    float black = 0;             ///< The value shown as black.
    float white = 1;
    float opaque = 1;           ///< The alpha that hides the checkerboard.
    float gain = 1;             ///< 2 to the power of the exposure, applied to light.
    bool premultiplied = false; ///< Color is already multiplied by alpha, as in EXR.
    bool decodeSrgb = false;    ///< The values are sRGB-encoded.
    bool encodeSrgb = false;    ///< The values are, or have been decoded to, linear light.
    int checkerSize = 8;        ///< In pixels.

    bool operator==(const Tone&) const = default;

    TB_HD int alphaChannel() const
    {
        if (channels == 4)
            return 3;
        return grayAlpha ? 1 : -1;
    }

    /// The color of `value` at a place on the screen.
    TB_HD Pixel operator()(const Float4& value, int x, int y) const
    {
        const unsigned shown = shownChannels & ((1U << channels) - 1);
        const int alpha = alphaChannel();
        const unsigned alphaBit = alpha >= 0 ? 1U << alpha : 0;
        if (shown == alphaBit && alpha >= 0)
            return gray(value.pick(alpha) / opaque);

        const unsigned colors = shown & ~alphaBit;
        Float3 color{};
        if (colors == 1 || colors == 2 || colors == 4) {
            const float level = display(value.pick(static_cast<int>(colors >> 1)));
            color = {level, level, level};
        } else {
            color = {(colors & 1) != 0 ? display(value[0]) : 0, (colors & 2) != 0 ? display(value[1]) : 0,
                     (colors & 4) != 0 ? display(value[2]) : 0};
        }
        if ((shown & alphaBit) != 0 && !(value.pick(alpha) >= opaque)) {
            const float coverage = clampTo(value.pick(alpha) / opaque, 0.F, 1.F);
            const float behind = (((x / checkerSize + y / checkerSize) & 1) != 0 ? 0.4F : 0.6F) * (1 - coverage);
            color = color * (premultiplied ? 1.F : coverage) + Float3{behind, behind, behind};
        }
        return 0xff000000U | toByte(color.x) << 16 | toByte(color.y) << 8 | toByte(color.z);
    }

private:
    TB_HD float display(float value) const
    {
        const float unit = (value - black) / (white - black);
        if (decodeSrgb && encodeSrgb && gain == 1)
            return clampTo(unit, 0.F, 1.F);
        const float light = clampTo((decodeSrgb ? srgbToLinear(unit) : unit) * gain, 0.F, 1.F);
        return encodeSrgb ? linearToSrgb(light) : light;
    }

    TB_HD static std::uint32_t toByte(float unit)
    {
        return static_cast<std::uint32_t>(static_cast<int>(clampTo(unit, 0.F, 1.F) * 510) + 1) / 2;
    }

    TB_HD static Pixel gray(float unit) { return 0xff000000U | toByte(unit) * 0x010101U; }
};

} // namespace tb::texel
