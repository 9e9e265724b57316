#pragma once

#include "edits/EditKind.h"

namespace tb {

/// A straight move of a round brush over one plane of a level.
struct Dab {
    Region plane;       ///< One texel thick. Nothing outside it is painted.
    texel::Float3 from; ///< In texels of the level.
    texel::Float3 to;
    float diameter = 1;
};

/// The texels of its plane that a dab can reach, if any.
std::optional<Region> reachOf(const Dab& dab);

/// What the window's brush paints for one move of the pointer. Mips follow the dabs that are in level 0.
struct BrushEdit {
    std::vector<Dab> dabs;
    std::string value = "1";           ///< As parseTexel() takes it.
    int stroke = 0;                    ///< See Edit::stroke().
    unsigned channels = kEveryChannel; ///< Those that the format lacks are ignored.

    static constexpr EditInfo kInfo{.step = "brush",
                                    .title = "Paint",
                                    .help =
                                        "The window's brush. A DAB is FROM:TO:SIZE:BOX, with points X,Y,Z and the box "
                                        "LEVEL,X,Y,Z,W,H,D that bounds it."};
    EditParameters parameters();
    Result<void> apply(Change& change) const;
};

} // namespace tb
