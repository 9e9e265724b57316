// A normal map as a gray surface under a lamp.

#include "model/ValueRules.h"
#include "view/Sheet.h"

#include <algorithm>

namespace tb {

extern const ViewModeRow kImageMode;

namespace {

void composeLitNormals(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    composeSheet(descriptor, viewport, composition);
    const Format format = descriptor.format.decoded();
    const bool isBiased = isUnsigned(format.encoding());
    const auto width = static_cast<float>(composition.scene.width);
    const auto height = static_cast<float>(composition.scene.height);
    const auto [across, down] = composition.view.lamp;
    composition.layer().lighting = {.normals = {{static_cast<float>(across) * width, static_cast<float>(down) * height,
                                                 0.3F * std::min(width, height)},
                                                static_cast<float>((isBiased ? 2 : 1) / typeRange(format).white),
                                                isBiased ? -1.F : 0.F,
                                                descriptor.format.row().srgb,
                                                format.channels() == 2}};
}

} // namespace

extern const ViewModeRow kLitNormalsMode{
    .name = "normals",
    .action = "modeLitNormals",
    .title = "Lit Normals",
    .suits =
        [](const Descriptor& descriptor) {
            return !isCube(descriptor.shape()) && descriptor.height > 1 && !descriptor.format.isYuv() &&
                   descriptor.format.decoded().channels() > 1;
        },
    .whyUnsuited = "This view is for flat images with at least two channels.",
    .hasLamp = true,
    .unlit = &kImageMode,
    .imagesAcross = 1,
    .imagesDown = 1,
    .layOut = [](const Descriptor& descriptor,
                 const ViewSettings& view) { return kImageMode.layOut(descriptor, view); },
    .compose = composeLitNormals,
};

} // namespace tb
