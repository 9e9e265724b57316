#pragma once

#include "base/Text.h"
#include "measure/ComparisonBasis.h"
#include "model/Layout.h"
#include "model/Provenance.h"
#include "tensor/TensorInfo.h"
#include "texel/ErrorMeasure.h"

#include <map>

namespace tb {

class Device;
class Progress;
struct SliceInfo;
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

/// The figures that treat one array as the reference. They leave out an alpha that has one value throughout both.
struct Similarity {
    /// The mean over the whole 11x11 windows of the finest level compared that hold only finite values. Empty where
    /// there are none.
    std::optional<double> ssim;
    double relativeMse = 0; ///< The mean of the squared error over the squared reference plus 0.01. NaN without pairs.
    size_t nonFinite = 0;   ///< The pairs of values with a NaN or an infinity, which both figures leave out.
    size_t pairs = 0;       ///< Those that `relativeMse` is the mean of.

    /// Counts the pairs of another comparison too. The SSIM stays.
    void addPairsOf(const Similarity& other);
};

/// Of decoded values, over the mip levels that both arrays have. NaN equals NaN, and is infinitely far from all else.
struct Comparison {
    size_t levels = 0;
    double maxAbs = 0;
    double largestFinite = 0; ///< Of the differences, where `maxAbs` may be infinite.
    double rmse = 0;
    double colorRmse = 0; ///< Without alpha.
    /// For the PSNR: the maximum of an integer type of up to 16 bits; else the smaller of the arrays' largest color
    /// magnitudes, and at least 1.
    double peak = 1;
    std::optional<WorstValue> worst; ///< The first of the largest differences. Empty for identical arrays.
    Notes notes;
    std::vector<std::string> mismatches; ///< Sentences on what sets the arrays apart beside their texels.
    std::vector<UncomparedValues> uncompared;
    bool isOfTensors = false; ///< Of all their values, rather than of the slices that the arrays show.
    bool coversEveryLevel = true;
    ComparisonBasis basis = ComparisonBasis::Meaning; ///< The one that was taken.
    /// Where images were asked for, and the arrays have several: those that differ, each with the finest level in which
    /// it does. A volume's are the slices of level 0.
    std::map<size_t, size_t> differingImages;
    std::vector<size_t> absentImages;     ///< As in ImageListing.
    std::optional<Similarity> similarity; ///< Only from measureComparison().

    bool isIdentical() const { return maxAbs == 0 && mismatches.empty() && uncompared.empty(); }
    double psnr() const;
    double colorPsnr() const;
};

/// Asks a comparison which images differ.
struct ImageListing {
    /// In rising order: those that the second array has only as placeholders. No figure counts them.
    std::vector<size_t> absentImages;
};

/// What measureComparison() is asked.
struct ComparisonRequest {
    size_t reference = 1;         ///< 0 for the first array, and 1 for the second.
    std::optional<Region> region; ///< In the first array's texels. Every figure is of it alone, the peak too.
    ComparisonBasis basis = ComparisonBasis::Meaning;
    std::optional<double> peak;
    bool peakIsRange = false; ///< The peak is from the reference's least color value to its greatest, or else 1.
    std::optional<ImageListing> listing;
};

/// Fails, with the sizes, unless the arrays have the same extent in every level that both have.
Result<void> checkComparable(const Descriptor& first, const Descriptor& second);

/// Both arrays are on `device`. The one with fewer channels is widened. In the place of Meaning it takes the best of
/// the otherBases(), if that is better.
Result<Comparison> compareArrays(const Texture& first, const Texture& second, Device& device, Progress& progress,
                                 ComparisonBasis basis = ComparisonBasis::Meaning,
                                 const std::optional<ImageListing>& listing = std::nullopt);

/// The same with the similarity, and for a part.
Result<Comparison> measureComparison(const Texture& first, const Texture& second, const ComparisonRequest& request,
                                     Device& device, Progress& progress);

/// True where the arrays show 64-bit tensors, whose errors only differenceArray() has: the arrays' 32 bits may hide
/// them.
bool hidesErrors(const std::optional<SliceInfo>& first, const std::optional<SliceInfo>& second);
bool hidesErrors(const Texture& first, const Texture& second);

// These two give an f32x1 array of data, with the first one's shape, spacing and orientation, and the levels that both
// have.

/// The first array's error against the second: for each texel, that of the largest magnitude among `channels`, where
/// bit c stands for channel c. It is NaN where only one array has NaN.
Result<Texture> differenceArray(const Texture& first, const Texture& second, Device& device, Progress& progress,
                                ComparisonBasis basis = ComparisonBasis::Meaning,
                                texel::ErrorMeasure measure = texel::ErrorMeasure::Absolute, unsigned channels = 15);

/// The SSIM of the window around each texel, as a mean over the channels. Each image is mirrored at its edges, and a
/// window with a value that is not finite gives NaN.
Result<Texture> ssimMap(const Texture& first, const Texture& second, Device& device, Progress& progress,
                        ComparisonBasis basis = ComparisonBasis::Meaning);

} // namespace tb
