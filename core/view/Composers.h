#pragma once

#include "view/Composition.h"

namespace tb {

/// The layout and the tones of a view, without its sampler.
Composition composePanels(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                          const Viewport& viewport);
/// The same, drawn through the view's sampler. If that has a problem, drawing the scene fails with it.
Composition composeSampled(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                           const Viewport& viewport);

// The parts of composePanels(). Each adds to a composition that has its settings and its frame's size.

/// Every mode without a camera.
void composeSheet(const Descriptor& descriptor, const Viewport& viewport, Composition& composition);
/// Where a texel is on the sheet of the settings, which have chosen its image.
ScreenPoint placeOnSheet(const Descriptor& descriptor, const ViewSettings& view, const PickedTexel& texel);

void composeLookAround(const Descriptor& descriptor, Composition& composition);
void composeVolume(const Descriptor& descriptor, Composition& composition);

/// The unit vector through a texel of a cube whose faces have `side` texels.
texel::Float3 directionOf(texel::Int3 place, int side);

} // namespace tb
