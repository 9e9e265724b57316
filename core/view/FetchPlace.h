#pragma once

#include "view/ViewSettings.h"

// Keeps the fetch that is explained and the image that is shown together, whichever of the two the user moves.

namespace tb {

/// Chooses the layer, face or slice that the view's fetch reads.
void chooseImageOfFetch(const Descriptor& descriptor, ViewSettings& view);

/// Moves the fetch to the same place in the chosen image, unless it is there, or on another face that is in sight.
void moveFetchToShownImage(const Descriptor& descriptor, ViewSettings& view);

} // namespace tb
