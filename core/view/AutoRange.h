#pragma once

// The settings that follow from an array's values.

#include "base/Progress.h"
#include "view/ViewSettings.h"

namespace tb {

class Device;
struct Texture;

/// Black and white points that show the first level, or the whole tensor where the view's range holds, neither all
/// black nor all white. Empty where the type's own will do.
Result<std::optional<ValueRange>> findAutoRange(const Texture& texture, const ViewSettings& view, Device& device,
                                                Progress& progress);

/// The same for each image of the first level.
Result<std::shared_ptr<const std::vector<ValueRange>>> findImageRanges(const Texture& texture, const ViewSettings& view,
                                                                       Device& device, Progress& progress);

/// How an array is first shown: a color picture as it is, and anything else at its own range.
Result<ViewSettings> openingView(const Texture& texture, Device& device, Progress& progress);
/// The same, going by the values of one region.
Result<ViewSettings> openingView(const Texture& texture, const Region& measured, Device& device, Progress& progress);

} // namespace tb
