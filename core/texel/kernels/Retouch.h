#pragma once

#include "texel/ChannelMask.h"
#include "texel/Conversion.h"
#include "texel/Storage.h"

// Kernels that change plain texels where they are: the source is the target region itself.

namespace tb::texel {

TB_HD bool isNearSegment(Float3 point, Float3 from, Float3 to, float distance)
{
    const Float3 along = to - from;
    const float share = clampTo(dot(point - from, along) / greater(dot(along, along), 1e-12F), 0.F, 1.F);
    const Float3 offset = point - from - along * share;
    return dot(offset, offset) <= distance * distance;
}

/// The sweep of a round, hard brush along a line. Positions are in texels, from the corner of the region.
struct Paint {
    Bits value;
    Float3 from;
    Float3 to;
    float radius;
    unsigned channels = 0xF; ///< Bit c lets channel c be written.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& /*clamped*/) const
    {
        const Float3 center{static_cast<float>(output.x) + 0.5F, static_cast<float>(output.y) + 0.5F,
                            static_cast<float>(output.z) + 0.5F};
        const Bits bits = source.storage.load(0, output.x, output.y, output.z);
        return isNearSegment(center, from, to, radius) ? mergeChannels(source.format.encoding, bits, value, channels)
                                                       : bits;
    }
};

/// Scales and offsets values, or clamps them, or replaces those that are not finite. A texel that needs none of that
/// keeps its bits.
struct Adjust {
    Conversion fromValues;
    Double4 scale{{1, 1, 1, 1}};
    Double4 bias{};
    Double4 low{{-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    Double4 high{{INFINITY, INFINITY, INFINITY, INFINITY}};
    bool replacesNan = false;
    bool replacesInfinity = false;
    Double4 replacement{};
    unsigned channels = 0xF;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& clamped) const
    {
        const Bits bits = source.storage.load(0, output.x, output.y, output.z);
        Double4 values = codesToValues(source.format.encoding, unpack<double>(source.format.encoding, bits));
        bool changes = false;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if ((channels >> c & 1U) == 0)
                continue;
            if ((replacesNan && values[c] != values[c]) || (replacesInfinity && fabs(values[c]) == INFINITY)) {
                values[c] = replacement[c];
                changes = true;
            } else if (scale[c] != 1 || bias[c] != 0) {
                values[c] = values[c] * scale[c] + bias[c];
                changes = true;
            } else if (values[c] < low[c] || values[c] > high[c]) {
                values[c] = values[c] < low[c] ? low[c] : high[c];
                changes = true;
            }
        }
        return changes ? mergeChannels(source.format.encoding, bits, fromValues(values, clamped), channels) : bits;
    }
};

} // namespace tb::texel
