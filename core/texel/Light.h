#pragma once

#include "texel/Srgb.h"
#include "texel/TexelFormat.h"

namespace tb::texel {

/// Takes codes to numbers that may be averaged and back: linear light for sRGB color, the codes themselves otherwise.
struct Light {
    int srgbChannels = 0; ///< The leading channels that are sRGB-encoded.
    float fullScale = 1;

    TB_HD Float4 fromCodes(Float4 codes) const
    {
        TB_UNROLL
        for (int c = 0; c < 3; ++c) {
            if (c < srgbChannels)
                codes[c] = fullScale == 255 ? srgbByteToLinear(codes[c]) : srgbToLinear(codes[c] * (1 / fullScale));
        }
        return codes;
    }

    TB_HD Float4 toCodes(Float4 light) const
    {
        TB_UNROLL
        for (int c = 0; c < 3; ++c) {
            if (c < srgbChannels)
                light[c] = linearToSrgb(light[c]) * fullScale;
        }
        return light;
    }
};

} // namespace tb::texel
