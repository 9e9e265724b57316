#pragma once

#include "import/ImportPlan.h"

namespace tb {

/// The first step of planning: which image of which file goes where, whatever their sizes and formats.
struct Arrangement {
    Shape shape = Shape::TwoD;
    size_t images = 0;
    std::optional<CubeLayout> layout;
    std::optional<SliceGrid> grid;
    std::vector<ImportPart> parts;
    std::vector<FaceChoices> placed; ///< For each cube whose files are named as faces: where their edges put them.

    size_t levelFiles = 0;            ///< The count of levels that have files of their own.
    std::vector<Arrangement> coarser; ///< Those of them from 1 on, unless they are not wanted or cannot be used.

    /// The size of a part's images in the array, if nothing is scaled.
    Extent imageSizeOf(const ImportPart& part) const;
};

Result<Arrangement> arrangeInputs(ImportRequest request, Notes& notes);

/// Fails unless each of the coarser levels has images of half the size of the one before.
Result<void> checkLevelSizes(const Arrangement& arrangement);

/// For each cube of the input, the files that hold its faces before any are chosen or replaced. A missing face is
/// empty. There are none where the input makes no cubes.
std::vector<std::array<Path, kFaces>> filesOfCubes(ImportRequest request);

} // namespace tb
