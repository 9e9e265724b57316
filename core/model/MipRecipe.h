#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace tb {

enum class MipFilter : std::uint8_t {
    Box,
    Kaiser,
    Ggx, ///< Prefiltered lighting: level k of N has the roughness k / (N - 1).
};
inline constexpr std::array kMipFilterNames{"box", "kaiser", "ggx"};

/// How the coarser mip levels are made from the finest.
struct MipRecipe {
    static constexpr size_t kLeastSamples = 16;
    static constexpr size_t kMostSamples = 65536;

    MipFilter filter = MipFilter::Box;
    bool wraps = false; ///< The filter reads on at the opposite edge, as for a texture that tiles.
    bool separatesAlpha = false;
    /// Every level keeps the share of texels whose alpha exceeds this. It is at least 0, and below 1.
    std::optional<float> coverage;
    size_t samples = 256; ///< For each texel of a GGX level, roughly.
    /// Prefiltered levels hold light that was clamped away in the finest, so they cannot be made from it again.
    bool outshinesFinest = false;

    bool isPrefiltered() const { return filter == MipFilter::Ggx; }
    /// True where a texel of a coarser level depends on all of its image or cube. Only such a recipe stays in the tags,
    /// because ordinary mips in the place of its levels would be wrong.
    bool isGlobal() const { return isPrefiltered() || coverage; }
    /// Whether a stored one is a global one with sound numbers.
    bool isValid() const
    {
        return coverage ? filter < MipFilter::Ggx && *coverage >= 0 && *coverage < 1
                        : isPrefiltered() && samples >= kLeastSamples && samples <= kMostSamples;
    }

    bool operator==(const MipRecipe&) const = default;
};

/// "prefiltered, roughness 0 to 1", for a global recipe.
std::string mipRecipeText(const MipRecipe& recipe);

} // namespace tb
