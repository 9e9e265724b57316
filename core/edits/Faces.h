#pragma once

#include "edits/EditKind.h"
#include "model/FaceChoices.h"

namespace tb {

/// Flips, turns and swaps the faces of cubes in every level, as the seam check finds best.
struct MendSeamsEdit {
    std::optional<size_t> cube;       ///< Otherwise all.
    std::optional<FaceChoices> faces; ///< What an earlier check found. Otherwise each cube is checked.

    static constexpr EditInfo kInfo{
        .step = "mend-seams",
        .title = "Mend Seams",
        .help = "Flips, turns and swaps faces until they fit. faces= says how instead, as in -x,+x,+y:tx,-y,+z,-z.",
        .group = EditInfo::Group::Structure};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

} // namespace tb
