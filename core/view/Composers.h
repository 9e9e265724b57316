#pragma once

#include "view/PaneContents.h"

namespace tb {

// The two ways in which compose() makes a layer of one array.

/// The layout and the tones of a view, without its sampler.
Composition composePanels(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                          const Viewport& viewport);
/// The same, drawn through the view's sampler. If that has a problem, drawing the scene fails with it.
Composition composeSampled(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                           const Viewport& viewport);

/// A wipe or an error view.
Composition composePair(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                        const Viewport& viewport, const SecondArray& second);
/// Adds the layer of the contents' overlay, unless the mode cannot show it or checkOverlay() refuses it.
void addOverlay(const PaneContents& contents, const Viewport& viewport, Composition& composition);

/// The background, and one layer without panels.
Composition emptyComposition(const ViewSettings& view, const Viewport& viewport);
/// For a composition that was made from settings derived from the user's. It gets those back, with the place that
/// fitting found.
void restoreSettings(const ViewSettings& view, Composition& composition);

} // namespace tb
