#pragma once

#include "base/Text.h"
#include "model/Descriptor.h"
#include "model/Provenance.h"
#include "tensor/TensorInfo.h"

#include <map>

namespace tb {

class Device;
class Progress;
struct Texture;

struct WorstValue {
    size_t level = 0;
    texel::Int3 place{};
    int channel = 0;
    Number first = 0;
    Number second = 0;
    /// Where tensors were compared. The place is then in the slice that showing() gives for this.
    std::optional<Index> index;
};

/// Values in an array's source that the array does not hold.
struct UncomparedValues {
    bool isOfFirst = true;
    Omission::Kind kind;
    std::string what; ///< "A also has 2 more frames".
    Remedy remedy;
};

/// Of decoded values, over the mip levels that both arrays have. NaN equals NaN, and is infinitely far from all else.
struct Comparison {
    size_t levels = 0;
    double maxAbs = 0;
    double largestFinite = 0; ///< Of the differences, where `maxAbs` may be infinite.
    double rmse = 0;
    double colorRmse = 0; ///< Without alpha.
    /// For the PSNR: an integer type's maximum; else the smaller of the arrays' largest color magnitudes, and at
    /// least 1.
    double peak = 1;
    std::optional<WorstValue> worst; ///< The first of the largest differences. Empty for identical arrays.
    Notes notes;
    std::vector<std::string> mismatches; ///< Sentences on what sets the arrays apart beside their texels.
    std::vector<UncomparedValues> uncompared;
    bool isOfTensors = false; ///< Of all their values, rather than of the slices that the arrays show.
    bool coversEveryLevel = true;
    bool keptValues = false; ///< The values were compared as they are, whatever their tags say.
    /// Where images were asked for, and the arrays have several: those that differ, each with the finest level in which
    /// it does. A volume's are the slices of level 0.
    std::map<size_t, size_t> differingImages;
    std::vector<size_t> absentImages; ///< As in ImageListing.

    bool isIdentical() const { return maxAbs == 0 && mismatches.empty() && uncompared.empty(); }
    double psnr() const;
    double colorPsnr() const;
};

/// Asks a comparison which images differ.
struct ImageListing {
    /// In rising order: those that the second array has only as placeholders. No figure counts them.
    std::vector<size_t> absentImages;
};

/// Fails, with the sizes, unless the arrays have the same extent in every level that both have.
Result<void> checkComparable(const Descriptor& first, const Descriptor& second);

/// Both arrays are on `device`. Color and normals are first brought to one meaning, unless `keepValues` is set.
/// Otherwise a normalized format and an integer one are compared by their codes. The array with fewer channels is
/// widened.
Result<Comparison> compareArrays(const Texture& first, const Texture& second, Device& device, Progress& progress,
                                 bool keepValues = false, const std::optional<ImageListing>& listing = std::nullopt);

/// From the least to the greatest color value of the first array, as it is compared with the second; 1 where they are
/// equal.
Result<double> comparedRange(const Texture& first, const Texture& second, Device& device, Progress& progress,
                             bool keepValues);

/// An f32x1 array of the first one's shape, with the largest difference among the channels of each texel.
Result<Texture> differenceArray(const Texture& first, const Texture& second, Device& device, Progress& progress,
                                bool keepValues = false);

} // namespace tb
