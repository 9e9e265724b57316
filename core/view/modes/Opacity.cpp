// A volume as a lit cloud, which is denser where its values are larger.

#include "view/Camera.h"

namespace tb {
namespace {

void composeOpacity(const Descriptor& descriptor, const Viewport& /*viewport*/, Composition& composition)
{
    composeVolume(descriptor, texel::Projection::Opacity, composition);
}

} // namespace

extern const ViewModeRow kOpacityMode{
    .name = "opacity",
    .action = "modeOpacity",
    .title = "Opacity",
    .key = '7',
    .suits = [](const Descriptor& descriptor) { return descriptor.shape() == Shape::ThreeD; },
    .subject = ViewSubject::Volume,
    .drag = ViewDrag::Orbit,
    .hasDensity = true,
    .compose = composeOpacity,
    .centerOn = centerInSlices,
};

} // namespace tb
