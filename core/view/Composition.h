#pragma once

#include "device/Scene.h"
#include "view/Annotations.h"
#include "view/ViewSettings.h"

namespace tb {

struct Viewport {
    int width = 0; ///< In device pixels, as all positions here are.
    int height = 0;
    double pixelRatio = 1;
    int margin = 0; ///< Left free around a sheet that is fitted.
    texel::Pixel background = 0xff202226;
    bool hasLegend = true; ///< For the color map and the marks.
};

/// A view worked out for a viewport.
struct Composition {
    Scene scene{.layers = {Layer()}};
    Annotations annotations;
    ViewSettings view; ///< With the zoom and center that `fit` led to.
    double pixelRatio = 1;
    std::optional<ScreenRect> plot; ///< Of a curve, above the one panel.
    /// False where a sampler's view or plane gives the panels other texels than the array's, of which none is picked.
    bool showsStoredTexels = true;
    /// For each layer after the first, its composition as if it were alone: a wipe's right side, and then an overlay.
    /// The members above, apart from the scene, and the functions below are about the first.
    std::vector<Composition> laterLayers;

    Layer& layer() { return scene.layers.front(); }
    const Layer& layer() const { return scene.layers.front(); }

    /// The panel that a pixel shows, or whose curve it is in. Null in a volume rendering.
    const texel::Panel* panelAt(int x, int y) const;
    std::optional<PickedTexel> pick(int x, int y) const;
    /// Where the flat panels show a region.
    std::vector<ScreenRect> outline(const Region& region) const;
    /// Where a direction is in the look-around view or the panorama, unless it is behind the camera.
    std::optional<ScreenPoint> locate(texel::Float3 direction) const;
    /// The fetch that a pixel shows, in a view through the sampler.
    std::optional<FetchPoint> fetchAt(int x, int y) const;
    /// Where the center of a texel is, if it is in sight.
    std::optional<ScreenPoint> locate(const PickedTexel& texel) const;
};

Composition compose(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view, const Viewport& viewport);

/// The settings that put a texel in the middle of the frame, at the same zoom.
ViewSettings centeredOn(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings view);

// For flat panels.

/// The plane of its level that a panel shows.
Region planeOf(const texel::Panel& panel);
/// The part of that plane that is in the frame.
Region visiblePart(const texel::Panel& panel);
/// The position in the level, in texels, under a point of the frame. It may lie outside the level.
texel::Float3 positionAt(const texel::Panel& panel, ScreenPoint point);
/// The reverse.
ScreenPoint pointAt(const texel::Panel& panel, texel::Float3 position);

} // namespace tb
