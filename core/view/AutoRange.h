#pragma once

// The settings that follow from an array's values.

#include "base/Progress.h"
#include "view/ViewSettings.h"

namespace tb {

class Device;
struct Errors;
struct Texture;

/// Black and white points that show the first level, or the whole tensor where the view's range holds, neither all
/// black nor all white. Empty where the type's own will do.
Result<std::optional<ValueRange>> findAutoRange(const Texture& texture, const ViewSettings& view, Device& device,
                                                Progress& progress);

/// The same for each image of the first level.
Result<std::shared_ptr<const std::vector<ValueRange>>> findImageRanges(const Texture& texture, const ViewSettings& view,
                                                                       Device& device, Progress& progress);

/// The same for the first array's errors against the second, in the levels that both have: from 0 to the largest
/// finite error of the view's channels, or as far to both sides of 0 for signed errors. A logarithmic scale starts at
/// the least error instead. It is never empty, and never without width.
Result<std::optional<ValueRange>> findErrorRange(const Texture& first, const Texture& second, const Errors& errors,
                                                 const ViewSettings& view, Device& device, Progress& progress);

/// How an array is first shown: a color picture as it is, and anything else at its own range.
Result<ViewSettings> openingView(const Texture& texture, Device& device, Progress& progress);
/// The same, going by the values of one region.
Result<ViewSettings> openingView(const Texture& texture, const Region& measured, Device& device, Progress& progress);

} // namespace tb
