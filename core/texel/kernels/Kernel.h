#pragma once

// A kernel is a small value with
//     template <class Storage> Bits operator()(const Source<Storage>&, Site, std::uint32_t& clamped) const
// A device calls it once for each element of each plane of the target region, in any order, and stores the result.

#include "texel/kernels/Fill.h"
#include "texel/kernels/Panorama.h"
#include "texel/kernels/Recode.h"
#include "texel/kernels/Remap.h"
#include "texel/kernels/Resize.h"

#include <variant>

namespace tb::texel {

using Kernel = std::variant<Fill, Remap, Resize, PanoramaToCube, CubeToPanorama, Decode, EncodeYuv>;

} // namespace tb::texel
