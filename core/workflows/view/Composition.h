#pragma once

#include "device/Scene.h"
#include "workflows/view/ViewSettings.h"

#include <optional>

namespace tb {

struct Viewport {
    int width = 0; ///< In device pixels, as all positions here are.
    int height = 0;
    double pixelRatio = 1;
    int margin = 0; ///< Left free around a sheet that is fitted.
    texel::Pixel background = 0xff202226;
};

/// Text for the front end to draw over the frame.
struct ViewLabel {
    std::string text;
    double x = 0;
    double y = 0;
    bool centered = false; ///< Else the position is the label's top left corner.
};

struct PickedTexel {
    size_t level = 0;
    texel::Int3 place{};

    bool operator==(const PickedTexel&) const = default;
};

/// A view worked out for a viewport.
struct Composition {
    Scene scene;
    std::vector<ViewLabel> labels;
    ViewSettings view; ///< With the zoom and center that `fit` led to.

    /// The texel that a pixel shows, if any.
    std::optional<PickedTexel> pick(int x, int y) const;
};

Composition compose(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view, const Viewport& viewport);

} // namespace tb
