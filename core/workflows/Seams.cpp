#include "workflows/Seams.h"

#include "model/DescriptorText.h"
#include "workflows/PixelWork.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

constexpr size_t kSides = 4;
constexpr size_t kStrips = kFaces * kSides;
/// Geometry is worked out on faces of this size.
constexpr int kProbeSide = 8;

/// The texels along a side of a face, from the left or from the top; `reversed` reads them the other way.
struct Strip {
    size_t face = 0;
    FaceSide side = FaceSide::Top;
    bool reversed = false;

    size_t index() const { return face * kSides + static_cast<size_t>(side); }
};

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

/// The strips that meet, texel for texel, with the earlier face first.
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

/// The strip of the present faces that a choice would put in a place.
Strip sourceStrip(const Strip& place, const FaceChoice& choice)
{
    texel::Int3 from = choice.orientation.sourceOf(probeOf(place, 0), {kProbeSide, kProbeSide, 1});
    from.z = static_cast<int>(choice.source);
    return stripAt(from);
}

/// The color values of a strip and of the one just inside it, averaged down to a few samples.
struct StripValues {
    std::vector<texel::Float4> outer;
    std::vector<texel::Float4> inner;
};

using CubeStrips = std::array<StripValues, kStrips>;

Result<CubeStrips> readStrips(const Texture& texture, size_t level, size_t cube, PixelWork& work)
{
    const size_t length = texture.descriptor().levelExtent(level).width;
    const size_t samples = std::min<size_t>(length, 128);
    const ArrayPtr rows = TB_TRY(work.temporary({Encoding::F32, 4}, {samples, 2, kFaces}));
    // The stored values are what the eye compares, so they are not averaged in linear light.
    Tags tags = texture.tags;
    tags.colorSpace = ColorSpace::Linear;
    CubeStrips strips;
    std::vector<texel::Float4> values(samples * 2 * kFaces);
    for (const FaceSide side : {FaceSide::Top, FaceSide::Right, FaceSide::Bottom, FaceSide::Left}) {
        const bool isColumn = side == FaceSide::Left || side == FaceSide::Right;
        const size_t start = side == FaceSide::Top || side == FaceSide::Left ? 0 : length - 2;
        const Region region = isColumn ? Region{level, start, 0, cube * kFaces, {2, length, kFaces}}
                                       : Region{level, 0, start, cube * kFaces, {length, 2, kFaces}};
        TB_TRY(work.transform({texture.array.get(), region}, wholeLevel(*rows), {tags}, {false, start > 0, isColumn}));
        TB_TRY(work.device().readBack(wholeLevel(*rows), std::as_writable_bytes(std::span(values)), {.logged = false}));
        for (size_t face = 0; face < kFaces; ++face) {
            const texel::Float4* outer = &values[face * 2 * samples];
            strips[Strip{face, side}.index()] = {{outer, outer + samples}, {outer + samples, outer + 2 * samples}};
        }
    }
    return strips;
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

/// The score of every pair of strips, the second of them forward and reversed.
class PairScores {
public:
    PairScores(CubeStrips strips, bool isFloat)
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

    double operator()(const Strip& a, const Strip& b) const
    {
        return m_scores[a.index()][b.index()][a.reversed != b.reversed ? 1 : 0];
    }

private:
    static double meanStep(const std::vector<texel::Float4>& a, const std::vector<texel::Float4>& b, bool reversed)
    {
        double sum = 0;
        for (size_t i = 0; i < a.size(); ++i) {
            for (int c = 0; c < 3; ++c)
                sum += std::abs(static_cast<double>(a[i][c]) - b[reversed ? a.size() - 1 - i : i][c]);
        }
        return sum / static_cast<double>(3 * a.size());
    }

    double m_scores[kStrips][kStrips][2] = {};
};

double edgeCost(double score)
{
    return std::clamp(score - 1, 0.0, 2 * Seam::kBadFrom);
}

/// Tries every source and orientation for one face after another, and gives up on a start that costs too much already.
/// A cube can be turned and mirrored as a whole in 48 ways, so a small cost for each changed face picks the nearest.
class MendSearch {
public:
    MendSearch(const PairScores& scores, size_t mostBad, double costToBeat)
        : m_scores(scores), m_mostBad(mostBad), m_bestCost(costToBeat)
    {
        place(0, 0, 0);
    }

    std::optional<FaceChoices> best;
    size_t badOfBest = 0;

private:
    void place(size_t face, double cost, size_t bad)
    {
        if (bad > m_mostBad || cost >= m_bestCost || m_triesLeft == 0)
            return;
        if (face == kFaces) {
            best = m_choices;
            badOfBest = bad;
            m_bestCost = cost;
            return;
        }
        for (size_t option = 0; option < kFaces * 8 && m_triesLeft > 0; ++option) {
            const FaceChoice choice{(face + option / 8) % kFaces,
                                    {(option & 1) != 0, (option & 2) != 0, (option & 4) != 0}};
            if (std::ranges::count(std::span(m_choices).first(face), choice.source, &FaceChoice::source) > 0)
                continue;
            --m_triesLeft;
            m_choices[face] = choice;
            double added = (choice.source != face ? 0.2 : 0) + (option % 8 != 0 ? 0.2 : 0);
            size_t addedBad = 0;
            for (const auto& [earlier, later] : m_edges) {
                const double score = later.face == face ? m_scores(sourceStrip(earlier, m_choices[earlier.face]),
                                                                   sourceStrip(later, choice))
                                                        : 0;
                addedBad += score >= Seam::kBadFrom ? 1 : 0;
                added += edgeCost(score) + (score >= Seam::kBadFrom ? 10 : 0);
            }
            place(face + 1, cost + added, bad + addedBad);
        }
    }

    const PairScores& m_scores;
    size_t m_mostBad;
    std::vector<std::array<Strip, 2>> m_edges = cubeEdges();
    FaceChoices m_choices = kFacesAsFound;
    double m_bestCost;
    size_t m_triesLeft = 5'000'000; ///< Faces that fit in too many ways would otherwise take many seconds.
};

std::string_view orientationText(texel::Orientation orientation)
{
    // By transposed, flipY and flipX.
    constexpr std::array kTexts{"",
                                "flip {} left to right",
                                "flip {} top to bottom",
                                "turn {} by half",
                                "flip {} over its main diagonal",
                                "turn {} a quarter clockwise",
                                "turn {} a quarter counterclockwise",
                                "flip {} over its other diagonal"};
    return kTexts[(orientation.transposed ? 4 : 0) + (orientation.flipY ? 2 : 0) + (orientation.flipX ? 1 : 0)];
}

} // namespace

std::string Seam::name() const
{
    return fmt::format("{}/{}", faceLabel(faces[0]), faceLabel(faces[1]));
}

size_t SeamReport::badCount() const
{
    return static_cast<size_t>(std::ranges::count_if(seams, &Seam::isBad));
}

std::string SeamReport::mendText() const
{
    const FaceChoices choices = mend.value_or(kFacesAsFound);
    std::vector<std::string> steps;
    for (size_t face = 0; face < kFaces; ++face) {
        const size_t source = choices[face].source;
        if (choices[source].source != face)
            steps.push_back(fmt::format("move {} to {}", faceLabel(source), faceLabel(face)));
        else if (face < source)
            steps.push_back(fmt::format("swap {} with {}", faceLabel(face), faceLabel(source)));
    }
    for (size_t face = 0; face < kFaces; ++face) {
        if (choices[face].orientation != texel::Orientation{})
            steps.push_back(fmt::format(fmt::runtime(orientationText(choices[face].orientation)), faceLabel(face)));
    }
    return capitalized(joinAsSentence(steps, steps.size()));
}

std::string SeamReport::describe() const
{
    constexpr FaceChoices kPolesSwapped{{{0}, {1}, {3}, {2}, {4}, {5}}};
    if (seams.empty())
        return "The faces are too small to judge their seams.";
    if (badCount() == 0)
        return "All 12 edges run on without a seam.";
    const std::string count =
        fmt::format("{} of the 12 edges {} a seam.", badCount(), badCount() == 1 ? "shows" : "show");
    if (!mend)
        return count + " No flip, turn or swap of faces mends that.";
    return fmt::format("{} {} to mend {}.", count, mendText(),
                       badAfterMend == 0 ? "that" : std::to_string(badCount() - badAfterMend)) +
           (mend == kPolesSwapped ? " If the scene then stands on its head, flip every face top to bottom instead."
                                  : "");
}

Result<SeamReport> checkSeams(const Texture& texture, size_t level, size_t cube, Device& device, Progress& progress)
{
    SeamReport report{cube};
    if (texture.descriptor().levelExtent(level).width < 4)
        return report;
    PixelWork work(device, progress);
    const PairScores scores(TB_TRY(readStrips(texture, level, cube, work)),
                            texel::isFloat(texture.array->format().decoded().encoding()));
    for (const auto& [a, b] : cubeEdges())
        report.seams.push_back({{a.face, b.face}, {a.side, b.side}, scores(a, b)});
    // One face may be a picture of its own, such as a logo on the floor; more seams than its four are no cube at all.
    // A wrong face spoils several edges, so a change that mends just one is chance. Without two clear seams, a change
    // must gain more than the noise of the scores does.
    constexpr double kLeastGain = 1.2;
    double costToBeat = report.badCount() >= 2 ? INFINITY : -kLeastGain;
    for (const Seam& seam : report.seams)
        costToBeat += std::min(edgeCost(seam.score), kLeastGain);
    const MendSearch search(scores, std::min(std::max<size_t>(report.badCount(), 2) - 2, kSides), costToBeat);
    report.mend = search.best;
    report.badAfterMend = search.badOfBest;
    const FaceChoices mended = report.mend.value_or(kFacesAsFound);
    for (size_t index = 0; const auto& [a, b] : cubeEdges()) {
        Seam& seam = report.seams[index++];
        seam.isMended =
            seam.score > 1.25 * std::max(scores(sourceStrip(a, mended[a.face]), sourceStrip(b, mended[b.face])), 1.0);
    }
    if (report.badCount() == 0)
        report.mend.reset();
    return report;
}

Region sideOfFace(const Descriptor& descriptor, size_t level, size_t image, FaceSide side)
{
    const size_t length = descriptor.levelExtent(level).width;
    if (side == FaceSide::Top || side == FaceSide::Bottom)
        return {level, 0, side == FaceSide::Top ? 0 : length - 1, image, {length, 1, 1}};
    return {level, side == FaceSide::Left ? 0 : length - 1, 0, image, {1, length, 1}};
}

} // namespace tb
