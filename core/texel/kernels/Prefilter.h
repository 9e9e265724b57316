#pragma once

#include "texel/Conversion.h"
#include "texel/kernels/LightTree.h"

namespace tb::texel {

/// From a light tree to six faces: the mean of the light under a GGX lobe, with the view along the normal, weighted by
/// the cosine. For an alpha of 1 that is the plain cosine-weighted mean.
///
/// Its samples are patches that tile the hemisphere, taken from finer levels where the lobe is steep or the light is
/// bright. No light is missed or counted twice, so there is no noise, and the lobe knows no faces, so there is no seam.
struct Prefilter {
    Conversion conversion;
    Light light;
    int colorChannels; ///< The others do not follow the brightness, and stay exactly even where they were.
    float alphaSquared;
    /// A patch is split while its solid angle exceeds this, times spreadAt() its place.
    float coarseness;
    float perMeanBrightness;
    int samples; ///< About as many as `coarseness` gives. It only tells a device what the kernel costs.

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& tree, OutputElement output, std::uint32_t& clamped) const
    {
        const Float3 normal = centerDirection({output.x, output.y, output.z}, output.size.x);
        Sum sum{};
        for (int face = 0; face < kCubeFaces; ++face)
            addFace(tree, face, normal, sum);
        Float4 mean;
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            mean[c] = (c < colorChannels ? sum.ofLight[c] : sum.ofArea[c]) / sum.weight;
        return conversion(light.toCodes(mean), clamped);
    }

private:
    /// Of the flux, weighted at the middle of its light and at that of its area.
    struct Sum {
        Float4 ofLight, ofArea;
        float weight;
    };

    /// GGX's D is the inverse square of this. `versine` is 1 minus the cosine between the normal and the light.
    TB_HD float spreadAt(float versine) const { return alphaSquared + 0.5F * (1 - alphaSquared) * versine; }

    /// The mean weight of directions whose mean vector is `center`, to second order in how far they scatter about it.
    TB_HD float weightOf(Float3 center, Float3 normal) const
    {
        const float cosine = lesser(dot(normal, center), 1.F);
        const float perSpread = 1 / spreadAt(1 - cosine);
        const float steepness = 0.5F * (1 - alphaSquared) * perSpread;
        const float variance = 0.5F * (1 - dot(center, center)) * (1 - cosine * cosine);
        const float falloff = alphaSquared * perSpread;
        return greater(cosine + variance * steepness * (2 + 3 * cosine * steepness), 0.F) * falloff * falloff;
    }

    /// Walks the face's patches depth first.
    template <class Storage>
    TB_HD void addFace(const Source<Storage>& tree, int face, Float3 normal, Sum& sum) const
    {
        const int firstLeafRow = tree.size.y / 2;
        int x = 0;
        int y = 1;
        do {
            const auto element = [&](int index) {
                return tree.storage.load(0, x * LightPatch::kElements + index, y, face);
            };
            const auto place = bitCast<LightPatch::Place>(element(0));
            const float cosine = dot(normal, place.center);
            // No patch reaches further from its center than the root of its solid angle.
            if (cosine > 0 || cosine * cosine < place.solidAngle) {
                const auto glow = bitCast<LightPatch::Glow>(element(1));
                const float largest = coarseness * spreadAt(1 - cosine);
                if (y < firstLeafRow &&
                    place.solidAngle * greater(place.solidAngle, glow.magnitude * perMeanBrightness) >
                        largest * largest) {
                    x *= 2;
                    y *= 2;
                    continue;
                }
                const auto flux = bitCast<Float4>(element(2));
                const float weight = weightOf(place.center, normal);
                sum.ofLight = sum.ofLight + flux * weightOf(place.center + glow.shift, normal);
                sum.ofArea = sum.ofArea + flux * weight;
                sum.weight += place.solidAngle * weight;
            }
            // Up past every last child, and on to the next sibling.
            for (; (x & y & 1) != 0; y /= 2)
                x /= 2;
            y += x & 1;
            x ^= 1;
        } while (y > 1);
    }
};

} // namespace tb::texel
