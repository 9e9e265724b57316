#pragma once

#include "texel/Sphere.h"

namespace tb::texel {

/// A surface reflects F0 * scale + bias of the prefiltered light, where F0 is its reflectance head on.
struct SplitSum {
    float scale, bias;
};

/// For GGX with height-correlated Smith shadowing and Schlick's Fresnel term, as in glTF. `cosView` is above 0.
TB_HD_OUTLINE SplitSum splitSum(float cosView, float roughness)
{
    constexpr int kSamples = 256;
    const float alpha = roughness * roughness;
    const auto shadowing = [&](float cosine) { return sqrtf(cosine * cosine * (1 - alpha * alpha) + alpha * alpha); };
    const Float3 view{sqrtf(1 - cosView * cosView), 0, cosView};
    const Float3 stretched = unitVector({alpha * view.x, 0, view.z});
    SplitSum sum{};
    for (std::uint32_t index = 0; index < kSamples; ++index) {
        // A Fibonacci lattice over half of the spherical cap that gives the visible normals (Dupuy and Benyoub).
        const float turns = static_cast<float>((index * 0x9e3779b9U + 0x80000000U) >> 8) * 0x1p-25F;
        const float z = (static_cast<float>(index) + 0.5F) * ((1 + stretched.z) / kSamples) - stretched.z;
        const float radius = sqrtf(greater(1 - z * z, 0.F));
        const Float3 normal = unitVector({alpha * (radius * exactCosTurns(turns) + stretched.x),
                                          alpha * radius * exactSinTurns(turns), z + stretched.z});
        const float cosHalf = dot(view, normal);
        const float cosLight = 2 * cosHalf * normal.z - cosView;
        if (cosLight <= 0)
            continue;
        // Of the light that leaves a visible facet, this share is not shadowed.
        const float share =
            cosLight * (cosView + shadowing(cosView)) / (cosLight * shadowing(cosView) + cosView * shadowing(cosLight));
        const float grazing = greater(1 - cosHalf, 0.F);
        const float fresnel = grazing * grazing * grazing * grazing * grazing;
        sum = {sum.scale + share * (1 - fresnel), sum.bias + share * fresnel};
    }
    return {sum.scale / kSamples, sum.bias / kSamples};
}

} // namespace tb::texel
