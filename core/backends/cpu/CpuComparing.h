#pragma once

// The passes over two regions, on all cores. Their sums do not depend on the number of cores.

#include "texel/ErrorSums.h"
#include "texel/Ssim.h"

namespace tb::cpu {

texel::ErrorSums gatherErrors(const texel::Source<texel::LinearStorage>& values,
                              const texel::Source<texel::LinearStorage>& reference, const texel::ErrorPass& pass);

/// A `map` without memory is not written.
texel::SsimSums gatherSsim(const texel::Source<texel::LinearStorage>& first,
                           const texel::Source<texel::LinearStorage>& second, const texel::SsimPass& pass,
                           const texel::LinearPlane& map);

} // namespace tb::cpu
