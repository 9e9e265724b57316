#pragma once

#include "view/Composition.h"

namespace tb {

// What the view modes with a camera have in common.

/// From -pi to pi.
float radians(double degrees);

/// +X is to the right of +Z, so that a cube's faces and a volume's slices read as they do when laid flat.
struct Camera {
    texel::Float3 forward{}, right{}, down{};

    /// `upward` is the sign of y going up: 1 in a cube, and -1 in a volume, whose row 0 is the top.
    Camera(const ViewSettings& view, float upward);
};

/// The three axes as the camera sees them, in the bottom left corner. Those that point away are fainter.
void addAxisGizmo(const Camera& camera, Composition& composition);

/// The unit vector through a texel of a cube whose faces have `side` texels.
texel::Float3 directionOf(texel::Int3 place, int side);

/// One panel that looks through the volume with that projection, and the volume's box.
void composeVolume(const Descriptor& descriptor, texel::Projection projection, Composition& composition);
/// No pixel of a volume rendering is one texel, so this changes to the three slices through it.
void centerInSlices(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view);

} // namespace tb
