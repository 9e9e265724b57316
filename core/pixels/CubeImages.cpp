#include "pixels/CubeImages.h"

#include "pixels/Rotations.h"

namespace tb {
namespace {

struct FaceAndCell {
    ArrayRegion face;
    ArrayRegion cell;
    texel::Orientation orientation;
};

FaceAndCell faceAndCell(ArrayRegion faces, const ArrayRegion& image, CubeLayout layout, size_t face)
{
    const LayoutCell cell = layoutCell(layout, face);
    const size_t side = faces.region.size.width;
    faces.region.z += face;
    faces.region.size.depth = 1;
    return {faces, matchingPiece(image, {}, {0, cell.column * side, cell.row * side, 0, faces.region.size}),
            cell.orientation};
}

} // namespace

Result<void> layOutCube(const ArrayRegion& faces, const ArrayRegion& image, CubeLayout layout, texel::Equirect equirect,
                        const ValueHandling& values, PixelWork& work)
{
    if (layout == CubeLayout::Equirect)
        return work.cubeToPanorama(faces, image, values, equirect);
    if (layout == CubeLayout::Octahedral)
        return work.reproject(faces, image, values, inverseOf(rotationOf(equirect)));
    for (size_t index = 0; index < kFaces; ++index) {
        const auto [face, cell, orientation] = faceAndCell(faces, image, layout, index);
        TB_TRY(work.transform(face, cell, values, orientation));
    }
    return {};
}

Result<void> gatherCube(const ArrayRegion& image, const ArrayRegion& faces, CubeLayout layout, texel::Equirect equirect,
                        const ValueHandling& values, PixelWork& work)
{
    if (layout == CubeLayout::Equirect)
        return work.panoramaToCube(image, faces, values, equirect);
    if (layout == CubeLayout::Octahedral)
        return work.reproject(image, faces, values, rotationOf(equirect));
    for (size_t index = 0; index < kFaces; ++index) {
        const auto [face, cell, orientation] = faceAndCell(faces, image, layout, index);
        TB_TRY(work.transform(cell, face, values, orientation));
    }
    return {};
}

} // namespace tb
