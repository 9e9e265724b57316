#pragma once

#include "io/Registry.h"

namespace tb {

/// The part of a large input to load. Only that part ever reaches the device.
struct Selection {
    struct Crop {
        size_t x = 0, y = 0, width = 0, height = 0;
    };
    struct Range {
        size_t first = 0;
        size_t end = kOverflowedSize; ///< One past the last.
    };

    std::optional<Crop> crop;
    std::optional<Range> slices; ///< Or layers, or cubes, counted through all the files.
    /// Every Nth. One number thins the slices of a stack, or the rows and columns of a lone image; three are x, y and
    /// z.
    std::vector<size_t> step;

    bool isAll() const { return !crop && !slices && step.empty(); }
};

/// "X,Y,W,H" or "WxH+X+Y".
Result<Selection::Crop> parseCrop(std::string_view text);
/// "A:B", as in Python: from A up to but without B. Either may be left out.
Result<Selection::Range> parseSliceRange(std::string_view text);

/// `name` is of what has that size.
Result<void> checkCrop(const Selection::Crop& crop, Extent size, std::string_view name);
Result<void> checkSliceRange(Selection::Range range, size_t slices);
/// Along x, y and z, for an input of so many slices.
Result<std::array<size_t, 3>> stepsOf(const Selection& selection, size_t slices);

/// Changes the files' decoders to deliver only the selection, and drops the files that it leaves out.
Result<void> applySelection(const Selection& selection, std::vector<SourceFile>& files, Notes& notes);

} // namespace tb
