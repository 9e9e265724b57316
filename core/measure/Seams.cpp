#include "measure/Seams.h"

#include "document/Texture.h"
#include "measure/SeamScores.h"
#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

Result<CubeStrips> readStrips(const Texture& texture, size_t level, size_t cube, PixelWork& work)
{
    const size_t length = texture.descriptor().levelExtent(level).width;
    const size_t samples = std::min(length, kStripSamples);
    const ArrayPtr rows = TB_TRY(work.temporary({Encoding::F32, 4}, {samples, 2, kFaces}));
    // The stored values are what the eye compares, so they are not averaged in linear light.
    const Tags tags = withContent(texture.tags, Content::Data, texture.array->format());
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

constexpr size_t kUpFace = 2;
constexpr size_t kDownFace = 3;

bool swapsPoles(const FaceChoices& choices)
{
    return choices[kUpFace].source == kDownFace && choices[kDownFace].source == kUpFace;
}

/// A cube can be turned and mirrored as a whole in 48 ways, which its seams do not tell apart. A small cost for each
/// change picks the nearest, and a larger one keeps up up: swapping the poles costs more than flipping all six faces.
double costOfChoice(const FaceChoices& choices, size_t face)
{
    const bool isPole = face == kUpFace || face == kDownFace;
    const double moving = face == kDownFace && swapsPoles(choices) ? 1.4 : (isPole ? 0.3 : 0.2);
    return (choices[face].source != face ? moving : 0) + (choices[face].orientation != texel::Orientation{} ? 0.2 : 0);
}

/// Tries every source and orientation for one face after another, and gives up on a start that costs too much already.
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
            double added = costOfChoice(m_choices, face);
            size_t addedBad = 0;
            for (const auto& [earlier, later] : m_edges) {
                const double score = later.face == face ? m_scores.after(m_choices, earlier, later) : 0;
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
    const bool allAlike = std::ranges::count(choices, choices[0].orientation, &FaceChoice::orientation) == kFaces;
    for (size_t face = 0; face < (allAlike ? 1 : kFaces); ++face) {
        if (choices[face].orientation != texel::Orientation{})
            steps.push_back(fmt::format(fmt::runtime(orientationText(choices[face].orientation)),
                                        allAlike ? "every face" : faceLabel(face)));
    }
    return capitalized(joinAsSentence(steps, steps.size()));
}

std::string SeamReport::describe() const
{
    if (seams.empty())
        return "The faces are too small to judge their seams.";
    if (badCount() == 0)
        return fmt::format("All 12 edges {}run on without a seam.",
                           cubesChecked > 1 ? fmt::format("of each of the {} cubes ", cubesChecked) : "");
    const std::string count =
        (cubesChecked > 1 ? fmt::format("Seams show in {} of the {} cubes. In cube {}, ", badCubes, cubesChecked, cube)
                          : "") +
        fmt::format("{} of the 12 edges {} a seam.", badCount(), badCount() == 1 ? "shows" : "show");
    if (!mend)
        return count + " No flip, turn or swap of faces mends that.";
    const bool flipsAll = std::ranges::all_of(
        *mend, [](const FaceChoice& choice) { return choice.orientation == texel::Orientation{}.upsideDown(); });
    return fmt::format("{} {} to mend {}.", count, mendText(),
                       badAfterMend == 0 ? "that" : std::to_string(badCount() - badAfterMend)) +
           (flipsAll ? " If the sides are upright already, swap +Y with -Y instead." : "");
}

Result<SeamReport> checkSeams(const Texture& texture, size_t level, size_t cube, Device& device, Progress& progress)
{
    SeamReport report{cube};
    if (texture.descriptor().levelExtent(level).width < kSmallestJudgedFace)
        return report;
    PixelWork work(device, progress);
    const PairScores scores(TB_TRY(readStrips(texture, level, cube, work)),
                            texel::isFloat(texture.array->format().decoded().encoding()));
    for (const auto& [a, b] : cubeEdges())
        report.seams.push_back({{a.face, b.face}, {a.side, b.side}, scores(a, b)});
    // Without two clear seams, a change must gain more than the noise of the scores does.
    double costToBeat = report.badCount() >= 2 ? INFINITY : -kLeastGain;
    for (const Seam& seam : report.seams)
        costToBeat += std::min(edgeCost(seam.score), kLeastGain);
    const MendSearch search(scores, mostBadAfterMend(report.badCount()), costToBeat);
    report.mend = search.best;
    report.badAfterMend = search.badOfBest;
    const FaceChoices mended = report.mend.value_or(kFacesAsFound);
    for (size_t index = 0; const auto& [a, b] : cubeEdges()) {
        Seam& seam = report.seams[index++];
        seam.isMended = seam.score > 1.25 * std::max(scores.after(mended, a, b), 1.0);
    }
    if (report.badCount() == 0)
        report.mend.reset();
    return report;
}

Result<SeamReport> checkEveryCube(const Texture& texture, size_t level, size_t preferred, Device& device,
                                  Progress& progress)
{
    const size_t cubes = texture.descriptor().layers();
    SeamReport chosen;
    size_t badCubes = 0;
    for (size_t step = 0; step < cubes; ++step) {
        TB_TRY(progress.advance(static_cast<double>(step), static_cast<double>(cubes)));
        SeamReport report = TB_TRY(checkSeams(texture, level, (preferred + step) % cubes, device, progress));
        const bool isBad = report.badCount() > 0;
        if (step == 0 || (isBad && badCubes == 0) || (report.mend && !chosen.mend))
            chosen = std::move(report);
        badCubes += isBad ? 1 : 0;
    }
    chosen.cubesChecked = cubes;
    chosen.badCubes = badCubes;
    return chosen;
}

Region sideOfFace(const Descriptor& descriptor, size_t level, size_t image, FaceSide side)
{
    const size_t length = descriptor.levelExtent(level).width;
    if (side == FaceSide::Top || side == FaceSide::Bottom)
        return {level, 0, side == FaceSide::Top ? 0 : length - 1, image, {length, 1, 1}};
    return {level, side == FaceSide::Left ? 0 : length - 1, 0, image, {1, length, 1}};
}

} // namespace tb
