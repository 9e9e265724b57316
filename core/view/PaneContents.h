#pragma once

#include "view/Overlaying.h"
#include "view/Pairing.h"

namespace tb {

/// All that one pane shows. Its sources are the array, then the second if there is one, and then the overlaid one.
struct PaneContents {
    Descriptor descriptor;
    Tags tags;
    ViewSettings view;
    std::optional<SecondArray> second;
    std::optional<OverlaidArray> overlay;
    /// Where the array is itself the second of a comparison: as in SecondArray.
    std::vector<size_t> absentImages;
    std::string title; ///< "render.exr", or "render.exr: absolute error".
};

/// Picking and outlines are of the first array.
Composition compose(const PaneContents& contents, const Viewport& viewport);

} // namespace tb
