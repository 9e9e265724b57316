#pragma once

#include "texel/Conversion.h"
#include "texel/Orientation.h"
#include "texel/Storage.h"

namespace tb::texel {

/// Copies texel for texel between plain formats, turning, flipping and converting on the way.
struct Remap {
    Conversion conversion;
    Orientation orientation;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, Site site, std::uint32_t& clamped) const
    {
        const Int3 from = orientation.sourceOf({site.x, site.y, site.z}, site.size);
        const Bits bits = source.storage.load(0, from.x, from.y, from.z);
        if (conversion.keepsBits)
            return bits;
        return conversion.inFloats ? conversion(unpack<float>(source.format.encoding, bits), clamped)
                                   : conversion(unpack<double>(source.format.encoding, bits), clamped);
    }
};

} // namespace tb::texel
