#pragma once

#include "base/Progress.h"
#include "model/FaceChoices.h"
#include "model/Layout.h"

namespace tb {

class Device;
struct Texture;

enum class FaceSide : std::uint8_t { Top, Right, Bottom, Left };

/// One of a cube's twelve edges.
struct Seam {
    std::array<size_t, 2> faces{};
    std::array<FaceSide, 2> sides{};
    /// The step across the edge, over the steps beside it within the faces: about 1 where the picture runs on.
    double score = 0;

    /// The mend lowers the score by much, which tells of a seam in a picture too plain to score high.
    bool isMended = false;

    static constexpr double kBadFrom = 3;
    bool isBad() const { return score >= kBadFrom || isMended; }
    /// "+X/+Y".
    std::string name() const;
};

struct SeamReport {
    size_t cube = 0;
    std::vector<Seam> seams; ///< Empty for faces of fewer than 4 texels, which have no inside to judge by.
    /// The fewest flips, turns and swaps that mend the most edges and keep up up, if any do.
    std::optional<FaceChoices> mend;
    size_t badAfterMend = 0;

    // Set by checkEveryCube().
    size_t cubesChecked = 1;
    size_t badCubes = 0;

    size_t badCount() const;
    /// "Swap +X and -X, and turn +Y a quarter clockwise". Empty without a mend.
    std::string mendText() const;
    /// One or two sentences for the user.
    std::string describe() const;
};

/// Scores the edges of one cube in one level.
Result<SeamReport> checkSeams(const Texture& texture, size_t level, size_t cube, Device& device, Progress& progress);

/// Checks all cubes of a level, and reports on the first from `preferred` on that can be mended, or else that has a
/// seam.
Result<SeamReport> checkEveryCube(const Texture& texture, size_t level, size_t preferred, Device& device,
                                  Progress& progress);

/// The row or column of texels along one side of an image of a level.
Region sideOfFace(const Descriptor& descriptor, size_t level, size_t image, FaceSide side);

} // namespace tb
