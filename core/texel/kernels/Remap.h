#pragma once

#include "texel/Conversion.h"
#include "texel/Orientation.h"
#include "texel/Storage.h"

namespace tb::texel {

/// Copies texel for texel between plain formats, turning, flipping and converting on the way.
struct Remap {
    Conversion conversion;
    Orientation orientation;

    using Gathered = Bits;

    template <class Load>
    TB_HD Gathered gather(const Load& load, OutputElement output) const
    {
        const Int3 from = orientation.sourceOf({output.x, output.y, output.z}, output.size);
        return load(from.x, from.y, from.z);
    }

    TB_HD Bits finish(const Gathered& bits, Encoding source, std::uint32_t& clamped) const
    {
        if (conversion.keepsBits)
            return bits;
        return conversion.inFloats ? conversion(unpack<float>(source, bits), clamped)
                                   : conversion(unpack<double>(source, bits), clamped);
    }
};

} // namespace tb::texel
