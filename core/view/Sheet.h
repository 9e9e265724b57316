#pragma once

#include "view/Composition.h"

namespace tb {

// The flat view modes lay images out on a "sheet", which is measured in texels of level 0, and is panned and zoomed.

/// One image and its rectangle on the sheet.
struct SheetCell {
    double x, y, width, height;
    size_t level;
    size_t image;
    std::string label;
    texel::PlaneAxes axes = texel::PlaneAxes::XY;
    texel::Projection projection = texel::Projection::Flat; ///< Or Panorama, of the cube that starts at `image`.
};

using SheetCells = std::vector<SheetCell>;

/// The far corner of the sheet that holds them.
ScreenPoint sizeOfSheet(const SheetCells& cells);

/// A cell at the sheet's corner. It is of the view's level, and has the size of level 0.
SheetCell cellOfImage(const Descriptor& descriptor, const ViewSettings& view, size_t image, std::string label);
/// Places cells of one size in rows of a multiple of `together`, with about the proportions of a screen.
void arrangeInGrid(SheetCells& cells, size_t together);

} // namespace tb
