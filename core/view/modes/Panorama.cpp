// A cube as an equirectangular panorama, four faces wide and two high.

#include "model/DescriptorText.h"
#include "view/Camera.h"
#include "view/Sheet.h"

namespace tb {
namespace {

SheetCells panoramaCell(const Descriptor& descriptor, const ViewSettings& view)
{
    const auto side = static_cast<double>(descriptor.width);
    return {{0,
             0,
             4 * side,
             2 * side,
             view.level,
             view.layer * kFaces,
             {},
             texel::PlaneAxes::XY,
             texel::Projection::Panorama}};
}

void addPanoramaLabels(const texel::Panel& panel, Annotations& annotations)
{
    constexpr std::array<ScreenPoint, kFaces> kPlaces{{{3, 1}, {1, 1}, {2, 0.08}, {2, 1.92}, {2, 1}, {3.9, 1}}};
    for (size_t face = 0; face < kFaces; ++face) {
        const texel::Float3 place{static_cast<float>(kPlaces[face].x * panel.size.x),
                                  static_cast<float>(kPlaces[face].y * panel.size.x), 0};
        annotations.labels.push_back({std::string(faceLabel(face)), pointAt(panel, place), Annotations::Label::Center});
    }
}

void composePanorama(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    composeSheet(descriptor, viewport, composition);
    for (const texel::Panel& panel : composition.layer().panels)
        addPanoramaLabels(panel, composition.annotations);
}

void centerOnPanorama(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view)
{
    const SheetCell cell = panoramaCell(descriptor, view).front();
    const texel::Float3 direction = directionOf(texel.place, forKernels(descriptor.levelExtent(texel.level)).x);
    view.centerX = texel::Equirect{}.u(direction) * cell.width;
    view.centerY = texel::Equirect::v(direction) * cell.height;
    view.fit = false;
}

} // namespace

extern const ViewModeRow kPanoramaMode{
    .name = "panorama",
    .action = "modePanorama",
    .title = "Panorama",
    .key = '4',
    .suits = [](const Descriptor& descriptor) { return isCube(descriptor.shape()); },
    .isPreferred = true,
    .subject = ViewSubject::OneCube,
    .imagesAcross = 4,
    .imagesDown = 2,
    .layOut = panoramaCell,
    .compose = composePanorama,
    .centerOn = centerOnPanorama,
};

} // namespace tb
