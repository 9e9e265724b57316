#pragma once

#include "texel/Conversion.h"
#include "texel/Storage.h"

namespace tb::texel {

/// Gives each texel the normal of the surface whose heights are one channel of the source, by central differences.
struct HeightToNormal {
    Conversion conversion; ///< From unit vectors.
    int channel;
    /// From the rise of the codes per texel, along x and along y, to the normal's X and Y before it is normalized.
    float scaleX, scaleY;
    bool wraps; ///< Otherwise the texels at an edge take the slope towards their one neighbour.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& clamped) const
    {
        const auto height = [&](int x, int y) { return source.template codes<float>(x, y, output.z).pick(channel); };
        const auto slope = [&](int at, int length, const auto& heightAt) {
            const int before = wraps ? (at + length - 1) % length : greater(at - 1, 0);
            const int after = wraps ? (at + 1) % length : lesser(at + 1, length - 1);
            return (heightAt(after) - heightAt(before)) / static_cast<float>(wraps ? 2 : greater(after - before, 1));
        };
        const Float3 normal =
            unitVector({scaleX * slope(output.x, output.size.x, [&](int x) { return height(x, output.y); }),
                        scaleY * slope(output.y, output.size.y, [&](int y) { return height(output.x, y); }), 1});
        return conversion(Float4{{normal.x, normal.y, normal.z, 1}}, clamped);
    }
};

} // namespace tb::texel
