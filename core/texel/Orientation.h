#pragma once

#include "texel/Portable.h"

namespace tb::texel {

/// One of the eight ways to turn and flip an image.
struct Orientation {
    bool flipX = false;
    bool flipY = false;
    bool transposed = false;

    /// This orientation followed by a quarter turn clockwise.
    constexpr Orientation turned() const { return {!flipY, flipX, !transposed}; }
    /// This orientation followed by a left-right flip.
    constexpr Orientation mirrored() const { return {!flipX, flipY, transposed}; }
    /// This orientation followed by a top-bottom flip.
    constexpr Orientation upsideDown() const { return {flipX, !flipY, transposed}; }
    /// This orientation followed by another.
    constexpr Orientation then(Orientation next) const
    {
        const Orientation first = next.transposed ? Orientation{flipY, flipX, !transposed} : *this;
        return {first.flipX != next.flipX, first.flipY != next.flipY, first.transposed};
    }

    /// Where the texel at `place` in a result of `size` comes from.
    TB_HD Int3 sourceOf(Int3 place, Int3 size) const
    {
        const int x = flipX ? size.x - 1 - place.x : place.x;
        const int y = flipY ? size.y - 1 - place.y : place.y;
        return transposed ? Int3{y, x, place.z} : Int3{x, y, place.z};
    }

    bool operator==(const Orientation&) const = default;
};

constexpr Orientation kHalfTurn{true, true, false};

} // namespace tb::texel
