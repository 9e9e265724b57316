// A cube as it is seen from its middle.

#include "model/DescriptorText.h"
#include "view/Camera.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tb {
namespace {

void composeLookAround(const Descriptor& descriptor, const Viewport& /*viewport*/, Composition& composition)
{
    const ViewSettings& view = composition.view;
    const Camera camera(view, 1);
    const float halfWidth = static_cast<float>(composition.scene.width) / 2;
    const float halfHeight = static_cast<float>(composition.scene.height) / 2;
    const float distance = std::min(halfWidth, halfHeight) / std::tan(radians(view.fieldOfViewDegrees) / 2);
    composition.layer().panels.push_back(
        {.projection = texel::Projection::LookAround,
         .area = {0, 0, composition.scene.width, composition.scene.height},
         .level = static_cast<int>(view.level),
         .size = forKernels(descriptor.levelExtent(view.level)),
         .image = static_cast<int>(view.layer * kFaces),
         .rays = {camera.forward * distance - camera.right * halfWidth - camera.down * halfHeight, camera.right,
                  camera.down},
         .smooth = view.smooth});
    for (size_t face = 0; face < kFaces; ++face) {
        const texel::Float3 axis = texel::faceToDirection(static_cast<int>(face), 0, 0);
        if (const float ahead = dot(axis, camera.forward); ahead > 0.05F) {
            const ScreenPoint at{halfWidth + dot(axis, camera.right) * distance / ahead,
                                 halfHeight + dot(axis, camera.down) * distance / ahead};
            composition.annotations.labels.push_back({std::string(faceLabel(face)), at, Annotations::Label::Center});
        }
    }
    addAxisGizmo(camera, composition);
}

void turnToTexel(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view)
{
    const texel::Float3 direction = directionOf(texel.place, forKernels(descriptor.levelExtent(texel.level)).x);
    view.yawDegrees = std::atan2(direction.x, direction.z) * 180 / std::numbers::pi;
    view.pitchDegrees = std::asin(std::clamp(direction.y, -1.F, 1.F)) * 180 / std::numbers::pi;
}

} // namespace

extern const ViewModeRow kLookAroundMode{
    .name = "look",
    .action = "modeLookAround",
    .title = "Look Around",
    .key = '3',
    .suits = [](const Descriptor& descriptor) { return isCube(descriptor.shape()); },
    .isPreferred = true,
    .subject = ViewSubject::OneCube,
    .drag = ViewDrag::LookAround,
    .compose = composeLookAround,
    .centerOn = turnToTexel,
};

} // namespace tb
