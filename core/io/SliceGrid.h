#pragma once

// The slices of a volume, or the layers of an array, side by side in one picture.

#include "base/Error.h"
#include "model/Layout.h"

namespace tb {

struct SourceFile;

/// Its cells are counted row by row from the top left. A strip has one row or one column.
struct SliceGrid {
    size_t columns = 1;
    size_t rows = 1;
    size_t slices = 1; ///< The cells that are filled.

    static constexpr SliceGrid full(size_t across, size_t down) { return {across, down, across * down}; }
    bool isStrip() const { return columns == 1 || rows == 1; }
    /// True where `count` slices would end in the last row.
    bool endsInLastRow(size_t count) const { return count > columns * (rows - 1) && count <= columns * rows; }
    /// Where a slice of `size` lies in the picture.
    Region cell(size_t slice, Extent size) const;

    bool operator==(const SliceGrid&) const = default;
};

/// The grid that leaves a picture as it is.
constexpr SliceGrid kWholePicture;

/// "8x8", or "4x3:10" where the last cells are empty.
std::string gridText(SliceGrid grid);
Result<SliceGrid> parseSliceGrid(std::string_view text);
/// "a horizontal strip of 4 slices" or "a grid of 4 by 3 with 10 slices".
std::string describeGrid(SliceGrid grid, std::string_view noun);

/// About as many columns as rows, and no empty cell where that is possible: 8x8 for 64 slices, 8x4 for 32.
SliceGrid compactGrid(size_t slices);

/// The rectangle that two regions share, whatever their levels and images. It may be empty.
Region sharedRectangle(const Region& a, const Region& b);

/// Changes the decoder of one picture to deliver its cells as a volume. The grid is that of the upright picture.
Result<void> cutIntoSlices(SourceFile& file, SliceGrid grid);

} // namespace tb
