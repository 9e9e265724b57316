#pragma once

#include "view/Composition.h"

// From values to colors on the screen.

namespace tb {

/// True where the stored values are not linear.
bool hasCurve(Format format, const Tags& tags);

/// See Tone::origin. It is 0 wherever floats are fine enough for the range.
float toneOrigin(Format format, ValueRange range);

/// True where the values are taken as light, unless the view says otherwise.
bool isShownAsLight(Format format, const Tags& tags);

/// False where the colors stand for values and not for light, so that ViewSettings::toneMap changes nothing: with a
/// color map or a scale other than linear, and for labels, flow and alpha alone.
bool takesToneMap(Format format, const Tags& tags, const ViewSettings& view);

/// Whether the view encodes light for the screen: ViewSettings::srgb, or what that means while it is empty.
bool encodesSrgb(Format format, const Tags& tags, const ViewSettings& view);

/// The view's range, or else the type's, as its scale takes it. A logarithmic one whose black point is not above 0
/// spans six decades.
ValueRange scaledRange(Format format, const ViewSettings& view);

/// The stored values that are shown as black and white, exposure included.
ValueRange shownRange(Format format, const Tags& tags, const ViewSettings& view);

texel::Tone toneFor(Format format, const Tags& tags, const ViewSettings& view, double pixelRatio);

/// Gives each image its own range where the view asks for that, and keeps labels from being blended.
void toneEachPanel(const Descriptor& descriptor, const Tags& tags, Composition& composition);

/// The key to the color map and to the marks, in the bottom right corner.
void addLegend(Format format, Composition& composition);

} // namespace tb
