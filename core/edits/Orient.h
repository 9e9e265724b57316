#pragma once

#include "edits/EditKind.h"

// Both change each image of the part on its own. A quarter turn needs a square, or the whole array.

namespace tb {

struct FlipEdit {
    size_t axis = 0; ///< 0 swaps left and right, and 1 top and bottom.
    EditPart part;

    static constexpr bool kOnlyMoves = true;
    static constexpr EditInfo kInfo{.step = "flip", .title = "Flip", .help = "Flips each image on its own."};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

struct RotateEdit {
    size_t quarters = 1; ///< Clockwise, from 1 to 3.
    EditPart part;

    static constexpr bool kOnlyMoves = true;
    static constexpr EditInfo kInfo{
        .step = "rotate", .title = "Rotate", .help = "Turns each image on its own, clockwise."};
    EditParameters parameters();
    Result<EditPreview> preview(const EditSubject& subject) const;
    Result<void> apply(Change& change) const;
};

} // namespace tb
