#pragma once

#include "texel/Transfer.h"
#include "texel/view/Coloring.h"
#include "texel/view/ToneMapping.h"

namespace tb::texel {

/// A screen color as 0xffRRGGBB.
using Pixel = std::uint32_t;

TB_HD Pixel toPixel(Float3 color)
{
    const auto byte = [](float unit) {
        return static_cast<std::uint32_t>(static_cast<int>(clampTo(unit, 0.F, 1.F) * 510) + 1) / 2;
    };
    return 0xff000000U | byte(color.x) << 16 | byte(color.y) << 8 | byte(color.z);
}

TB_HD Float3 fromPixel(Pixel pixel)
{
    return Float3{static_cast<float>(pixel >> 16 & 255U), static_cast<float>(pixel >> 8 & 255U),
                  static_cast<float>(pixel & 255U)} *
           (1.F / 255);
}

/// Values that the overlay paints in a color of their own. Of those that apply, the lowest bit wins.
namespace mark {
constexpr unsigned kNan = 1;
constexpr unsigned kInfinite = 2;
constexpr unsigned kNegative = 4;
constexpr unsigned kClipped = 8; ///< Beyond the black or the white point, after exposure.
constexpr unsigned kAll = 15;

TB_HD Pixel color(unsigned marks)
{
    if ((marks & (kNan | kInfinite)) != 0)
        return (marks & kNan) != 0 ? 0xffff00ffU : 0xff00ffffU;
    return (marks & kNegative) != 0 ? 0xff2050ffU : 0xffff2020U;
}
} // namespace mark

constexpr int kRampStops = 9;

enum class Mapping : std::uint8_t {
    Linear,
    Logarithmic, ///< The black point and the scale are of the values' binary logarithms.
    Labels,      ///< The scale gives the first channel's label.
    Flow,        ///< The scale gives the first two channels a length of 1 at the rim of the color wheel.
};

/// A black point and a scale in the place of a tone's own, unless the scale is 0.
struct OwnRange {
    float black = 0;
    float scale = 0;
};

/// How fetched values become screen colors.
struct Tone {
    unsigned colorChannels = 7; ///< Bit c shows channel c as color. One alone is shown as gray.
    int alphaChannel = -1;      ///< The channel that lets the backdrop through, if any.
    float black = 0;            ///< The value shown as black.
    float scale = 1;            ///< From a value's distance to that, to a position between 0 and 1 on the curve.
    float opaque = 1;           ///< The alpha that hides the backdrop.
    bool premultiplied = false; ///< Color is already multiplied by alpha, as in EXR.
    Transfer stored;            ///< Unless it is linear, the curve first decodes this, and multiplies by `gain`.
    float gain = 1;
    bool encodeSrgb = false; ///< The curve ends by encoding linear light for the screen.
    int checkerSize = 8;     ///< In pixels; 0 for a black backdrop.
    unsigned marks = 0;
    float lowestUnclipped = 0;
    float highestUnclipped = 1;
    bool hasRamp = false; ///< The mean of the color channels goes through `ramp`.
    Pixel ramp[kRampStops] = {};
    /// A whole number that is taken from the color channels of 32-bit integers before they become floats, which could
    /// not tell large neighbours apart. Every color value here, `black` included, is counted from it.
    float origin = 0;
    Mapping mapping = Mapping::Linear;
    /// Any other takes the place of the curve. It needs the linear mapping, and no ramp.
    ToneMap toneMap = ToneMap::Clip;

    bool operator==(const Tone&) const = default;

    /// The values of four integers, each widened to a word.
    TB_HD Float4 fromIntegers(const Bits& words, bool isSigned) const
    {
        Float4 value;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            const std::int64_t code =
                isSigned ? std::int64_t{static_cast<std::int32_t>(words[c])} : std::int64_t{words[c]};
            value[c] =
                static_cast<float>(code - ((colorChannels >> c & 1U) != 0 ? static_cast<std::int64_t>(origin) : 0));
        }
        return value;
    }

    TB_HD float position(float value, OwnRange own = {}) const
    {
        if (mapping == Mapping::Logarithmic)
            value = exactLog2(clampTo(value, 0x1p-126F, 0x1p127F));
        return clampTo(own.scale != 0 ? (value - own.black) * own.scale : (value - black) * scale, 0.F, 1.F);
    }

    /// The screen level, from 0 to 1, at a position.
    TB_HD float curve(float at) const
    {
        if (stored.space == ColorSpace::Srgb && encodeSrgb && gain == 1)
            return at;
        const float light = stored.space != ColorSpace::Linear ? lesser(stored.toLight(at) * gain, 1.F) : at;
        return encodeSrgb ? linearToSrgb(light) : light;
    }

    /// The light, in which the white point is 1, at a position that may lie beyond that.
    TB_HD float lightAt(float at) const
    {
        at = clampTo(at, 0.F, kBrightestLight);
        return stored.space != ColorSpace::Linear ? lesser(stored.toLight(at) * gain, kBrightestLight) : at;
    }

    /// The screen level for one channel of what toneMapped() gives.
    TB_HD float levelOfMapped(float mapped) const
    {
        if (toneMap != ToneMap::Agx)
            return encodeSrgb ? linearToSrgb(mapped) : mapped;
        return encodeSrgb || mapped < 0x1p-20F ? mapped : exactPow(mapped, kAgxGamma);
    }

    /// Through the tone map.
    TB_HD_OUTLINE Float3 colorOfLight(Rgb<float> light) const
    {
        const Rgb<float> mapped = toneMapped(toneMap, light, [](float value) { return exactLog2(value); });
        if (isGray())
            return Float3{1, 1, 1} * levelOfMapped(mapped.g);
        return {levelOfMapped(mapped.r), levelOfMapped(mapped.g), levelOfMapped(mapped.b)};
    }

    TB_HD_OUTLINE Float3 mappedColor(Float4 value, OwnRange own) const
    {
        const OwnRange range = own.scale != 0 ? own : OwnRange{black, scale};
        const auto light = [&](int c) {
            const bool isShown = isGray() ? colorChannels != 0 : (colorChannels >> c & 1U) != 0;
            return isShown ? lightAt(((isGray() ? meanOfColors(value) : value[c]) - range.black) * range.scale) : 0;
        };
        return colorOfLight({light(0), light(1), light(2)});
    }

    TB_HD bool isGray() const { return (colorChannels & (colorChannels - 1)) == 0; }

    TB_HD float meanOfColors(const Float4& value) const
    {
        float sum = 0;
        float count = 0;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            sum += (colorChannels >> c & 1U) != 0 ? value[c] : 0;
            count += static_cast<float>(colorChannels >> c & 1U);
        }
        return count > 1 ? sum / count : sum;
    }

    TB_HD Float3 rampAt(float level) const
    {
        const float along = level * (kRampStops - 1);
        const int stop = lesser(static_cast<int>(along), kRampStops - 2);
        const float share = along - static_cast<float>(stop);
        return fromPixel(ramp[stop]) * (1 - share) + fromPixel(ramp[stop + 1]) * share;
    }

    /// Without alpha and marks. `levelAt` is curve(), or a table of it.
    template <class Curve>
    TB_HD Float3 color(const Float4& value, const Curve& levelAt, OwnRange own = {}) const
    {
        if (mapping >= Mapping::Labels)
            return mapping == Mapping::Labels ? labelColor(value[0] * scale)
                                              : flowColor(value[0], value[1], own.scale != 0 ? own.scale : scale);
        if (toneMap != ToneMap::Clip)
            return mappedColor(value, own);
        if (hasRamp || isGray()) {
            const float level = colorChannels != 0 ? levelAt(position(meanOfColors(value), own)) : 0;
            return hasRamp ? rampAt(level) : Float3{level, level, level};
        }
        const auto level = [&](int c) { return (colorChannels >> c & 1U) != 0 ? levelAt(position(value[c], own)) : 0; };
        return {level(0), level(1), level(2)};
    }

    /// Those of `marks` that a shown channel has.
    TB_HD unsigned marksOf(const Float4& value) const
    {
        unsigned found = 0;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            const bool isColor = (colorChannels >> c & 1U) != 0;
            if (isColor || c == alphaChannel) {
                found |= (value[c] != value[c] ? mark::kNan : 0) | (fabsf(value[c]) == INFINITY ? mark::kInfinite : 0) |
                         (value[c] < (isColor ? -origin : 0) && value[c] > -INFINITY ? mark::kNegative : 0) |
                         (isColor && (value[c] < lowestUnclipped || value[c] > highestUnclipped) ? mark::kClipped : 0);
            }
        }
        return found & marks;
    }

    TB_HD float coverage(const Float4& value) const
    {
        return alphaChannel < 0 || value.pick(alphaChannel) >= opaque
                   ? 1
                   : clampTo(value.pick(alphaChannel) / opaque, 0.F, 1.F);
    }

    /// The color of `value` at a place on the screen.
    template <class Curve>
    TB_HD Pixel operator()(const Float4& value, int x, int y, const Curve& levelAt, OwnRange range = {}) const
    {
        if (const unsigned found = marks != 0 ? marksOf(value) : 0)
            return mark::color(found);
        return overBackdrop(color(value, levelAt, range), value, x, y);
    }

    /// `own` is the color of `value`, whose alpha may let the backdrop through.
    TB_HD Pixel overBackdrop(Float3 own, const Float4& value, int x, int y) const
    {
        const float covered = coverage(value);
        if (covered == 1)
            return toPixel(own);
        const float square = checkerSize == 0 ? 0 : (((x / checkerSize + y / checkerSize) & 1) != 0 ? 0.4F : 0.6F);
        return toPixel(own * (premultiplied ? 1.F : covered) + Float3{square, square, square} * (1 - covered));
    }

    TB_HD Pixel operator()(const Float4& value, int x, int y) const
    {
        return (*this)(value, x, y, [this](float at) { return curve(at); });
    }
};

} // namespace tb::texel
