#pragma once

#include "sampler/Footprint.h"

namespace tb {

/// The mip levels that one fetch reads, and how anisotropy spreads it.
struct LevelChoice {
    double lod = 0;
    int level = 0;
    double nextWeight = 0; ///< Of the level after it, in 256ths.
    int probes = 1;
    std::array<double, 2> probeStep{}; ///< From one to the next, in the texture's coordinates.
};

/// The sampler's flag for normalized coordinates is set wherever they apply.
LevelChoice chooseLevels(const Descriptor& viewed, const Sampler& sampler, FetchCall call, const FetchPoint& point,
                         Precision precision);

} // namespace tb
