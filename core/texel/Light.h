#pragma once

#include "texel/Recolor.h"
#include "texel/TexelFormat.h"

namespace tb::texel {

/// Takes codes to numbers that may be averaged, and their mean back to codes. Color becomes linear light, weighed by
/// its alpha; normals become vectors, and get their length back; all else stays as it is.
struct Light {
    Transfer transfer;
    int curvedChannels = 0; ///< The leading channels that `transfer` applies to.
    float fullScale = 1;
    int alphaChannel = 0; ///< 1 or 3 where the color before it is weighed by it, else 0.
    float opaque = 1;
    bool hasPremultipliedCodes = false;
    int normalChannels = 0; ///< 3, or 2 where Z follows from X and Y.
    float normalScale = 1;  ///< A component is code * normalScale + normalBias.
    float normalBias = 0;

    TB_HD bool isIdentity() const { return curvedChannels == 0 && alphaChannel == 0 && normalChannels == 0; }

    TB_HD Float4 fromCodes(Float4 codes) const
    {
        if (isIdentity())
            return codes;
        if (normalChannels > 0)
            return vectorOf(codes);
        const float share = alphaChannel > 0 ? codes.pick(alphaChannel) / opaque : 1;
        const float weight = fabsf(share) < kLeastWeight ? kLeastWeight : share;
        const bool isSrgbByte = transfer.space == ColorSpace::Srgb && fullScale == 255 && !hasPremultipliedCodes;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if (c < curvedChannels && c < 3) {
                codes[c] = isSrgbByte ? srgbByteToLinear(codes[c])
                                      : transfer.toLight(codes[c] * (1 / fullScale) /
                                                         (hasPremultipliedCodes && share > 0 ? share : 1));
            }
            if (alphaChannel > 0 && c <= alphaChannel)
                codes[c] = c < alphaChannel ? codes[c] * weight : weight;
        }
        return codes;
    }

    TB_HD Float4 toCodes(Float4 light) const
    {
        if (isIdentity())
            return light;
        if (normalChannels > 0)
            return normalized(light);
        const float weight = alphaChannel > 0 ? light.pick(alphaChannel) : 1;
        const float share = fabsf(weight) < 4 * kLeastWeight ? 0 : weight;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if (alphaChannel > 0 && c <= alphaChannel)
                light[c] = c < alphaChannel ? (weight != 0 ? light[c] / weight : 0) : share * opaque;
            if (c < curvedChannels && c < 3)
                light[c] = transfer.fromLight(light[c]) * fullScale * (hasPremultipliedCodes ? share : 1);
        }
        return light;
    }

private:
    /// Of a texel that cannot be seen: too little to count beside one that can, and the plain mean among its like.
    static constexpr float kLeastWeight = 0x1p-40F;

    TB_HD Float4 vectorOf(const Float4& codes) const
    {
        const float x = codes[0] * normalScale + normalBias;
        const float y = codes[1] * normalScale + normalBias;
        const float z =
            normalChannels == 3 ? codes[2] * normalScale + normalBias : sqrtf(greater(1 - x * x - y * y, 0.F));
        return {{x, y, z, codes[3]}};
    }

    TB_HD Float4 normalized(Float4 mean) const
    {
        // A mean this short is the rounding of a zero vector, and has no direction.
        const float length = sqrtf(mean[0] * mean[0] + mean[1] * mean[1] + mean[2] * mean[2]);
        const float divisor = length > 0.01F ? length : 1;
        TB_UNROLL
        for (int c = 0; c < 3; ++c)
            mean[c] = c < normalChannels ? (mean[c] / divisor - normalBias) / normalScale : 0;
        return mean;
    }
};

} // namespace tb::texel
