// One image three times across and down, to show whether it tiles.

#include "view/Sheet.h"

namespace tb {
namespace {

SheetCells threeByThree(const Descriptor& descriptor, const ViewSettings& view)
{
    SheetCells cells;
    // The middle one is first, which is where a texel is looked for.
    for (const int row : {1, 0, 2}) {
        for (const int column : {1, 0, 2}) {
            SheetCell& cell = cells.emplace_back(cellOfImage(descriptor, view, shownImage(descriptor, view), {}));
            cell.x = column * cell.width;
            cell.y = row * cell.height;
        }
    }
    return cells;
}

} // namespace

extern const ViewModeRow kTiledMode{
    .name = "tiled",
    .action = "modeTiled",
    .title = "Tiled 3 × 3",
    .suits = [](const Descriptor& descriptor) { return !isCube(descriptor.shape()) && descriptor.height > 1; },
    .whyUnsuited = "This view is for flat images.",
    .imagesAcross = 3,
    .imagesDown = 3,
    .layOut = threeByThree,
};

} // namespace tb
