#pragma once

#include "base/Progress.h"
#include "view/Composition.h"

// From values to colors on the screen.

namespace tb {

/// What ViewSettings::srgb means while it is empty.
bool isShownAsLight(Format format, const Tags& tags);

/// The stored values that are shown as black and white, exposure included.
ValueRange shownRange(Format format, const Tags& tags, const ViewSettings& view);

texel::Tone toneFor(Format format, const Tags& tags, const ViewSettings& view, double pixelRatio);

/// The key to the color map and to the marks, in the bottom right corner.
void addLegend(Format format, Composition& composition);

/// Black and white points that show the first level neither all black nor all white; empty where the type's own will
/// do.
Result<std::optional<ValueRange>> findAutoRange(const Texture& texture, Device& device, Progress& progress);

/// How an array is first shown: a color picture as it is, and anything else at its own range.
Result<ViewSettings> openingView(const Texture& texture, Device& device, Progress& progress);
/// The same, going by the values of one region.
Result<ViewSettings> openingView(const Texture& texture, const Region& measured, Device& device, Progress& progress);

} // namespace tb
