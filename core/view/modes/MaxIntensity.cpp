// The largest value along each ray through a volume.

#include "view/Camera.h"

namespace tb {
namespace {

void composeMaxIntensity(const Descriptor& descriptor, const Viewport& /*viewport*/, Composition& composition)
{
    composeVolume(descriptor, texel::Projection::Brightest, composition);
}

} // namespace

extern const ViewModeRow kMaxIntensityMode{
    .name = "max",
    .action = "modeBrightest",
    .title = "Max Intensity",
    .key = '6',
    .suits = [](const Descriptor& descriptor) { return descriptor.shape() == Shape::ThreeD; },
    .subject = ViewSubject::Volume,
    .drag = ViewDrag::Orbit,
    .compose = composeMaxIntensity,
    .centerOn = centerInSlices,
};

} // namespace tb
