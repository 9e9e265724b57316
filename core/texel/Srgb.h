#pragma once

#include "texel/ExactMath.h"

namespace tb::texel {

// The sRGB transfer function of IEC 61966-2-1. Negative values follow the linear segment; NaN and infinity pass.

TB_HD float srgbToLinear(float encoded)
{
    if (encoded > 0.04045F && encoded < INFINITY)
        return exactPow((encoded + 0.055F) * (1 / 1.055F), 2.4F);
    return encoded * (1 / 12.92F);
}

TB_HD float linearToSrgb(float linear)
{
    if (linear > 0.0031308F && linear < INFINITY)
        return 1 + 1.055F * (exactPow(linear, 1 / 2.4F) - 1);
    return linear * 12.92F;
}

#ifndef __CUDACC__
namespace detail {
struct SrgbByteTable {
    float linear[256];
};
inline const SrgbByteTable kSrgbBytes = []() noexcept {
    SrgbByteTable table{};
    for (int code = 0; code < 256; ++code)
        table.linear[code] = srgbToLinear(static_cast<float>(code) * (1.F / 255));
    return table;
}();
} // namespace detail
#endif

/// srgbToLinear(code / 255) for a whole code from 0 to 255; a table look-up on the host.
TB_HD float srgbByteToLinear(float code)
{
#ifdef __CUDACC__
    return srgbToLinear(code * (1.F / 255));
#else
    return detail::kSrgbBytes.linear[static_cast<int>(code)];
#endif
}

} // namespace tb::texel
