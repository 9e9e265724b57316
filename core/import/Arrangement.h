#pragma once

#include "import/ImportPlan.h"

namespace tb {

/// The first step of planning: which image of which file goes where, whatever their sizes and formats.
struct Arrangement {
    Shape shape = Shape::TwoD;
    size_t images = 0;
    std::optional<CubeLayout> layout;
    std::vector<ImportPart> parts;
};

Result<Arrangement> arrangeInputs(const ImportRequest& request, Notes& notes);

} // namespace tb
