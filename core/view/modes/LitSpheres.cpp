// Spheres from mirror to rough under a cube, lit from its own mip levels.

#include "view/Camera.h"

#include <algorithm>

namespace tb {

extern const ViewModeRow kLookAroundMode;

namespace {

using texel::LitSpheres;

const LitSpheres& spheresWithReflectance()
{
    static const LitSpheres spheres = [] {
        LitSpheres made{};
        for (int column = 0; column < LitSpheres::kColumns; ++column) {
            for (int angle = 0; angle < LitSpheres::kViewAngles; ++angle)
                made.reflectance[column][angle] =
                    texel::splitSum(std::max(static_cast<float>(angle) / (LitSpheres::kViewAngles - 1), 0.001F),
                                    LitSpheres::roughnessOf(column));
        }
        return made;
    }();
    return spheres;
}

/// In the place of the faces' names, which would lie on the spheres.
void labelSpheres(const LitSpheres& spheres, Composition& composition)
{
    using Label = Annotations::Label;
    std::vector<Label>& labels = composition.annotations.labels;
    std::erase_if(labels, [](const Label& label) { return label.style == Label::Tag; });
    const double unit = composition.pixelRatio;
    const double middle = composition.scene.width / 2.0;
    const double bottom = spheres.top + 2.0 * spheres.cell;
    // So would the axes, in a low frame.
    if (composition.scene.height - bottom < 126 * unit)
        composition.annotations = {};
    if (spheres.cell < 60 * unit)
        return;
    for (int column = 0; column < LitSpheres::kColumns; ++column)
        labels.push_back(
            {fmt::format("{}{:.1f}", spheres.cell > 115 * unit ? "Roughness " : "", LitSpheres::roughnessOf(column)),
             {spheres.left + (column + 0.5) * spheres.cell, bottom + 12 * unit},
             Label::Center});
    labels.push_back(
        {spheres.lastLevel > 0 ? "Metal above, dielectric below" : "Without prefiltered mips, every sphere is a mirror",
         {middle, spheres.top - 12 * unit},
         Label::Center});
}

void composeLitSpheres(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    kLookAroundMode.compose(descriptor, viewport, composition);
    const Camera camera(composition.view, 1);
    const auto width = static_cast<float>(composition.scene.width);
    const auto height = static_cast<float>(composition.scene.height);
    LitSpheres spheres = spheresWithReflectance();
    spheres.cell = std::min(0.96F * width / LitSpheres::kColumns, 0.4F * height);
    spheres.radius = 0.46F * spheres.cell;
    spheres.left = (width - LitSpheres::kColumns * spheres.cell) / 2;
    spheres.top = height / 2 - spheres.cell;
    spheres.right = camera.right;
    spheres.down = camera.down;
    spheres.forward = camera.forward;
    spheres.side = static_cast<int>(descriptor.width);
    spheres.lastLevel = static_cast<int>(descriptor.levelCount() - 1);
    composition.layer().lighting = {spheres};
    labelSpheres(spheres, composition);
}

} // namespace

extern const ViewModeRow kLitSpheresMode{
    .name = "spheres",
    .action = "modeLitSpheres",
    .title = "Lit Spheres",
    .suits = [](const Descriptor& descriptor) { return isCube(descriptor.shape()) && !descriptor.format.isYuv(); },
    .subject = ViewSubject::OneCube,
    .drag = ViewDrag::LookAround,
    .unlit = &kLookAroundMode,
    .compose = composeLitSpheres,
    .centerOn =
        [](const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view) {
            // A sphere might hide the texel.
            view.mode = unlitMode(view.mode);
            kLookAroundMode.centerOn(descriptor, texel, view);
        },
};

} // namespace tb
