#pragma once

#include "edits/EditKind.h"

namespace tb {

/// Replaces one image, or one whole cube, with what a file holds.
struct LoadEdit {
    std::string path;
    bool scales = false; ///< Otherwise an input of another size is refused.
    EditPart part;

    static constexpr EditInfo kInfo{
        "load", "Load Image", "Replaces one layer, face or whole cube. With scale=yes, the input may differ in size."};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

} // namespace tb
