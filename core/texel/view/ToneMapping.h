#pragma once

// Curves that bring light of any brightness into the screen's range. T is a float, or several pixels' floats at once.

#include "texel/Portable.h"

namespace tb::texel {

/// In the order of tb::ToneMap.
enum class ToneMap : std::uint8_t { Clip, Reinhard, Aces, Agx };

/// Every curve is white long before this, and no square of it overflows.
constexpr float kBrightestLight = 0x1p20F;
/// Of the display that AgX gives its levels for.
constexpr float kAgxGamma = 2.2F;

template <class T>
struct Rgb {
    T r, g, b;

    /// Times the matrix with these rows.
    TB_HD Rgb mixed(Float3 red, Float3 green, Float3 blue) const
    {
        return {r * red.x + g * red.y + b * red.z, r * green.x + g * green.y + b * green.z,
                r * blue.x + g * blue.y + b * blue.z};
    }

    template <class Function>
    TB_HD Rgb each(const Function& function) const
    {
        return {function(r), function(g), function(b)};
    }
};

/// Stephen Hill's fit of the ACES 1 reference rendering and its output to sRGB.
template <class T>
TB_HD Rgb<T> acesOf(const Rgb<T>& light)
{
    return light.mixed({0.59719F, 0.35458F, 0.04823F}, {0.076F, 0.90834F, 0.01566F}, {0.0284F, 0.13383F, 0.83777F})
        .each([](T x) { return (x * (x + 0.0245786F) - 0.000090537F) / (x * (x * 0.983729F + 0.432951F) + 0.238081F); })
        .mixed({1.60475F, -0.53108F, -0.07367F}, {-0.10208F, 1.10813F, -0.00605F}, {-0.00327F, -0.07276F, 1.07602F});
}

/// Troy Sobotka's AgX without a look, with Benjamin Wrensch's polynomial of the sixth degree for its contrast curve.
template <class T, class Log2>
TB_HD Rgb<T> agxOf(const Rgb<T>& light, const Log2& log2Of)
{
    const auto contrast = [&](T inset) {
        constexpr float kDarkestStop = -12.47393F;
        constexpr float kStops = 16.5F;
        const T x = clampTo((log2Of(greater(T{} + 0x1p-20F, inset)) - kDarkestStop) * (1 / kStops), T{}, T{} + 1);
        return (((((x * 15.5F - 40.14F) * x + 31.96F) * x - 6.868F) * x + 0.4298F) * x + 0.1191F) * x - 0.00232F;
    };
    return light
        .mixed({0.84247906F, 0.0784336F, 0.07922375F}, {0.04232824F, 0.87846864F, 0.07916613F},
               {0.04237565F, 0.0784336F, 0.87914297F})
        .each(contrast)
        .mixed({1.196879F, -0.09802088F, -0.09902974F}, {-0.05289685F, 1.1519031F, -0.09896118F},
               {-0.05297164F, -0.09804345F, 1.1510737F});
}

/// From light between 0 and kBrightestLight to light between 0 and 1, or for AgX to the screen's levels.
template <class T, class Log2>
TB_HD Rgb<T> toneMapped(ToneMap map, Rgb<T> light, const Log2& log2Of)
{
    if (map == ToneMap::Reinhard)
        light = light.each([](T x) { return x / (x + 1); });
    else if (map == ToneMap::Aces)
        light = acesOf(light);
    else if (map == ToneMap::Agx)
        light = agxOf(light, log2Of);
    return light.each([](T x) { return clampTo(x, T{}, T{} + 1); });
}

} // namespace tb::texel
