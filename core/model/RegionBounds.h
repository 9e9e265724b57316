#pragma once

#include "model/Layout.h"

#include <algorithm>

namespace tb {

inline size_t texelsIn(const Region& region)
{
    return region.size.width * region.size.height * region.size.depth;
}

/// The smallest region that holds both, in the level of the first.
inline Region boundsOf(const Region& a, const Region& b)
{
    Region box{a.level, std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z), {}};
    box.size = {std::max(a.x + a.size.width, b.x + b.size.width) - box.x,
                std::max(a.y + a.size.height, b.y + b.size.height) - box.y,
                std::max(a.z + a.size.depth, b.z + b.size.depth) - box.z};
    return box;
}

} // namespace tb
