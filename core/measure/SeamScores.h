#pragma once

// How well the sides of six faces fit one another, wherever their texels come from.

#include "measure/Seams.h"

namespace tb {

constexpr size_t kSides = 4;
constexpr size_t kStrips = kFaces * kSides;
/// Smaller faces have no inside to judge by.
constexpr size_t kSmallestJudgedFace = 4;
/// A strip is averaged down to at most this many values.
constexpr size_t kStripSamples = 128;
/// What a change of faces must take off the sum of edgeCost(), to be more than the noise of the scores.
constexpr double kLeastGain = 1.2;

/// The texels along a side of a face, from the left or from the top; `reversed` reads them the other way.
struct Strip {
    size_t face = 0;
    FaceSide side = FaceSide::Top;
    bool reversed = false;

    size_t index() const { return face * kSides + static_cast<size_t>(side); }
};

/// The strips that meet, texel for texel, with the earlier face first.
std::vector<std::array<Strip, 2>> cubeEdges();
/// The strip of the present faces that a choice would put in a place.
Strip sourceStrip(const Strip& place, const FaceChoice& choice);

/// The color values of a strip and of the one just inside it, averaged down to a few samples.
struct StripValues {
    std::vector<texel::Float4> outer;
    std::vector<texel::Float4> inner;
};

using CubeStrips = std::array<StripValues, kStrips>;

/// The score of every pair of strips, the second of them forward and reversed.
class PairScores {
public:
    PairScores(CubeStrips strips, bool isFloat);

    double operator()(const Strip& a, const Strip& b) const
    {
        return m_scores[a.index()][b.index()][a.reversed != b.reversed ? 1 : 0];
    }

    /// Of an edge of the cube that `choices` would make.
    double after(const FaceChoices& choices, const Strip& a, const Strip& b) const
    {
        return (*this)(sourceStrip(a, choices[a.face]), sourceStrip(b, choices[b.face]));
    }

private:
    double m_scores[kStrips][kStrips][2] = {};
};

/// 0 where the picture runs on.
double edgeCost(double score);

/// The most bad edges that a change of faces may leave of `bad`. One face may be a picture of its own, such as a logo
/// on the floor, but more seams than its four are no cube at all. A wrong face spoils several edges, so mending just
/// one is chance.
size_t mostBadAfterMend(size_t bad);

} // namespace tb
