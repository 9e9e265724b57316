#pragma once

#include "base/Text.h"
#include "document/Texture.h"

namespace tb {

struct WorstValue {
    size_t level = 0;
    texel::Int3 place{};
    int channel = 0;
    double first = 0;
    double second = 0;
};

/// Of decoded values, over the mip levels that both arrays have. NaN equals NaN, and is infinitely far from all else.
struct Comparison {
    size_t levels = 0;
    double maxAbs = 0;
    double rmse = 0;
    double colorRmse = 0; ///< Without alpha.
    /// For the PSNR: an integer type's maximum; else 1, or the first array's largest color magnitude if that is more.
    double peak = 1;
    std::optional<WorstValue> worst; ///< The first of the largest differences. Empty for identical arrays.
    Notes notes;

    double psnr() const;
    double colorPsnr() const;
};

/// Fails, with the sizes, unless the arrays have the same extent in every level that both have.
Result<void> checkComparable(const Descriptor& first, const Descriptor& second);

/// Both arrays are on `device`. A normalized format and an integer one are compared by their codes, and the array with
/// fewer channels is widened by the value rules.
Result<Comparison> compareArrays(const Texture& first, const Texture& second, Device& device, Progress& progress);

/// An f32x1 array of the first one's shape, with the largest difference among the channels of each texel.
Result<Texture> differenceArray(const Texture& first, const Texture& second, Device& device, Progress& progress);

} // namespace tb
