// A cube's faces, unfolded into a horizontal cross.

#include "io/CubeLayout.h"
#include "model/DescriptorText.h"
#include "view/Sheet.h"

namespace tb {
namespace {

SheetCells crossOfFaces(const Descriptor& descriptor, const ViewSettings& view)
{
    const auto side = static_cast<double>(descriptor.width);
    SheetCells cells;
    for (size_t face = 0; face < kFaces; ++face) {
        const LayoutCell cell = layoutCell(CubeLayout::HCross, face);
        cells.push_back({static_cast<double>(cell.column) * side, static_cast<double>(cell.row) * side, side, side,
                         view.level, view.layer * kFaces + face, std::string(faceLabel(face))});
    }
    return cells;
}

} // namespace

extern const ViewModeRow kCrossMode{
    .name = "cross",
    .action = "modeCross",
    .title = "Cross",
    .key = '2',
    .suits = [](const Descriptor& descriptor) { return isCube(descriptor.shape()); },
    .isPreferred = true,
    .subject = ViewSubject::OneCube,
    .imagesAcross = 4,
    .imagesDown = 3,
    .layOut = crossOfFaces,
};

} // namespace tb
