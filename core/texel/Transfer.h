#pragma once

#include "texel/Srgb.h"

namespace tb::texel {

/// The curve between stored color and light.
enum class ColorSpace : std::uint8_t { Linear, Srgb, Gamma, Bt709, Pq, Hlg };

/// A transfer function. Light is 1 at the white of ordinary pictures, which ITU-R BT.2408 puts at 203 nits in PQ and at
/// a signal of 0.75 in HLG. Values that are negative or not finite pass.
struct Transfer {
    ColorSpace space = ColorSpace::Linear;
    float gamma = 1; ///< For ColorSpace::Gamma: light is the stored value to this power.

    bool operator==(const Transfer&) const = default;

    TB_HD float toLight(float stored) const
    {
        return space == ColorSpace::Srgb ? srgbToLinear(stored) : otherToLight(*this, stored);
    }
    TB_HD float fromLight(float light) const
    {
        return space == ColorSpace::Srgb ? linearToSrgb(light) : otherFromLight(*this, light);
    }

private:
    // The constants of ITU-R BT.2100.
    static constexpr float kPqM1 = 2610.F / 16384, kPqM2 = 2523.F / 32;
    static constexpr float kPqC1 = 3424.F / 4096, kPqC2 = 2413.F / 128, kPqC3 = 2392.F / 128;
    static constexpr float kPqPeak = 10000.F / 203;
    static constexpr float kHlgA = 0.17883277F, kHlgB = 0.28466892F, kHlgC = 0.55991073F;
    static constexpr float kHlgWhite = 0.26496256F;
    static constexpr float kSmallestNormal = 0x1p-126F;

    TB_HD_OUTLINE static float otherToLight(Transfer transfer, float stored)
    {
        if (!(stored >= kSmallestNormal && stored < INFINITY))
            return stored;
        switch (transfer.space) {
        case ColorSpace::Gamma: return exactPow(stored, transfer.gamma);
        case ColorSpace::Bt709:
            return stored < 0.081F ? stored / 4.5F : exactPow((stored + 0.099F) / 1.099F, 1 / 0.45F);
        case ColorSpace::Pq: {
            const float root = exactPow(lesser(stored, 1.F), 1 / kPqM2);
            return root > kPqC1 ? kPqPeak * exactPow((root - kPqC1) / (kPqC2 - kPqC3 * root), 1 / kPqM1) : 0;
        }
        case ColorSpace::Hlg:
            return (stored <= 0.5F ? stored * stored / 3
                                   : (exactPow(2, (stored - kHlgC) / (kHlgA * kLn2)) + kHlgB) / 12) /
                   kHlgWhite;
        default: return stored;
        }
    }

    TB_HD_OUTLINE static float otherFromLight(Transfer transfer, float light)
    {
        if (!(light >= kSmallestNormal * kPqPeak && light < INFINITY))
            return light;
        switch (transfer.space) {
        case ColorSpace::Gamma: return exactPow(light, 1 / transfer.gamma);
        case ColorSpace::Bt709: return light < 0.018F ? light * 4.5F : 1.099F * exactPow(light, 0.45F) - 0.099F;
        case ColorSpace::Pq: {
            const float power = exactPow(light / kPqPeak, kPqM1);
            return exactPow((kPqC1 + kPqC2 * power) / (1 + kPqC3 * power), kPqM2);
        }
        case ColorSpace::Hlg: {
            const float scene = light * kHlgWhite;
            return scene <= 1.F / 12 ? sqrtf(3 * scene) : kHlgA * kLn2 * exactLog2(12 * scene - kHlgB) + kHlgC;
        }
        default: return light;
        }
    }
};

} // namespace tb::texel
