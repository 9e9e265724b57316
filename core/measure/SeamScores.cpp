#include "measure/SeamScores.h"

#include "texel/Cube.h"

#include "texel/RawStatistics.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// Geometry is worked out on faces of this size.
constexpr int kProbeSide = 8;

/// The second texel of a strip, or the one `outward` texels beyond it.
texel::Int3 probeOf(const Strip& strip, int outward)
{
    const int along = strip.reversed ? kProbeSide - 2 : 1;
    const bool isNear = strip.side == FaceSide::Top || strip.side == FaceSide::Left;
    const int across = isNear ? -outward : kProbeSide - 1 + outward;
    const auto face = static_cast<int>(strip.face);
    return strip.side == FaceSide::Top || strip.side == FaceSide::Bottom ? texel::Int3{along, across, face}
                                                                         : texel::Int3{across, along, face};
}

Strip stripAt(texel::Int3 probe)
{
    const auto face = static_cast<size_t>(probe.z);
    if (probe.y == 0 || probe.y == kProbeSide - 1)
        return {face, probe.y == 0 ? FaceSide::Top : FaceSide::Bottom, probe.x >= kProbeSide / 2};
    return {face, probe.x == 0 ? FaceSide::Left : FaceSide::Right, probe.y >= kProbeSide / 2};
}

void forEachColorValue(CubeStrips& strips, const std::function<void(float&)>& use)
{
    for (StripValues& strip : strips) {
        for (std::vector<texel::Float4>* row : {&strip.outer, &strip.inner}) {
            for (texel::Float4& value : *row)
                std::for_each(value.v, value.v + 3, use);
        }
    }
}

double meanStep(const std::vector<texel::Float4>& a, const std::vector<texel::Float4>& b, bool reversed)
{
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i) {
        for (int c = 0; c < 3; ++c)
            sum += std::abs(static_cast<double>(a[i][c]) - b[reversed ? a.size() - 1 - i : i][c]);
    }
    return sum / static_cast<double>(3 * a.size());
}

} // namespace

std::vector<std::array<Strip, 2>> cubeEdges()
{
    std::vector<std::array<Strip, 2>> edges;
    for (size_t index = 0; index < kStrips; ++index) {
        const Strip own{index / kSides, static_cast<FaceSide>(index % kSides)};
        const texel::Int3 beyond = probeOf(own, 1);
        const Strip other = stripAt(texel::acrossCubeEdge(beyond.z, beyond.x, beyond.y, kProbeSide));
        if (other.face > own.face)
            edges.push_back({own, other});
    }
    return edges;
}

Strip sourceStrip(const Strip& place, const FaceChoice& choice)
{
    texel::Int3 from = choice.orientation.sourceOf(probeOf(place, 0), {kProbeSide, kProbeSide, 1});
    from.z = static_cast<int>(choice.source);
    return stripAt(from);
}

PairScores::PairScores(CubeStrips strips, bool isFloat)
{
    // High dynamic range is compared by its logarithm, so that the sun does not drown out the rest.
    double meanMagnitude = 1e-30;
    const auto count = static_cast<double>(strips[0].outer.size() * kStrips * 6);
    forEachColorValue(strips, [&](float& v) { meanMagnitude += std::abs(v = std::isfinite(v) ? v : 0) / count; });
    if (isFloat)
        forEachColorValue(strips, [&](float& v) { v = static_cast<float>(std::asinh(v / meanMagnitude)); });
    texel::ChannelSums range;
    forEachColorValue(strips, [&](float& v) { range.add(v); });
    // Even a flat picture has steps of this size, from rounding and compression.
    const double unseen = 0.005 * (range.highest - range.lowest) + 1e-30;
    for (size_t a = 0; a < kStrips; ++a) {
        for (size_t b = 0; b < kStrips; ++b) {
            const double within = (meanStep(strips[a].outer, strips[a].inner, false) +
                                   meanStep(strips[b].outer, strips[b].inner, false)) /
                                  2;
            for (const bool reversed : {false, true})
                m_scores[a][b][reversed ? 1 : 0] =
                    meanStep(strips[a].outer, strips[b].outer, reversed) / (within + unseen);
        }
    }
}

double edgeCost(double score)
{
    return std::clamp(score - 1, 0.0, 2 * Seam::kBadFrom);
}

size_t mostBadAfterMend(size_t bad)
{
    return std::min(std::max<size_t>(bad, 2) - 2, kSides);
}

} // namespace tb
