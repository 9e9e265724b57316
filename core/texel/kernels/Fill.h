#pragma once

#include "texel/Storage.h"

namespace tb::texel {

/// Repeats one element in each plane. Reads no source.
struct Fill {
    Bits element[kMaxPlanes];

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& /*source*/, OutputElement output, std::uint32_t& /*clamped*/) const
    {
        if (output.plane == 0)
            return element[0];
        return output.plane == 1 ? element[1] : element[2];
    }
};

} // namespace tb::texel
