#pragma once

#include "io/mobile/BlockCodec.h"

#include <cstdint>

namespace tb::mobile {

/// What the RGBA texels of Basis Universal stand for. It spreads a lone value over RGB, and keeps a second one in
/// alpha.
enum class BasisChannels : std::uint8_t { Rgb, Rgba, Red, RedGreen, RedAndAlpha };

inline Format formatOf(BasisChannels channels)
{
    using enum BasisChannels;
    return {Encoding::Unorm8, channels == Red ? 1 : channels == RedGreen || channels == RedAndAlpha ? 2 : 4};
}

/// Turns a tile of RGBA into one of formatOf(channels).
inline void keepChannels(BasisChannels channels, Tile& tile)
{
    using enum BasisChannels;
    for (size_t texel = 0; texel < 16 && channels != Rgba; ++texel) {
        if (channels == Rgb) {
            tile[4 * texel + 3] = 255;
        } else if (channels == Red) {
            tile[texel] = tile[4 * texel];
        } else {
            tile[2 * texel] = tile[4 * texel];
            tile[2 * texel + 1] = tile[4 * texel + (channels == RedGreen ? 1 : 3)];
        }
    }
}

} // namespace tb::mobile
