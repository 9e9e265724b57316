#include "import/FaceReadings.h"

#include "base/Parallel.h"
#include "io/FaceNames.h"
#include "measure/SeamScores.h"
#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"
#include "texel/Decode.h"

#include <algorithm>

namespace tb {
namespace {

/// What each face is taken from, counted as right, left, up, down, front, back. Earlier rows win ties.
constexpr std::array<FaceChoices, 4> kFaceReadings{{
    kFacesAsFound,
    {{{4}, {5}, {2}, {3}, {0}, {1}}}, // Quake and Source: the poles adjoin the right face.
    {{{1}, {0}, {2}, {3}, {4}, {5}}}, // Unity: left is +X.
    {{{0}, {1}, {2}, {3}, {5}, {4}}}, // Right-handed: front is -Z.
}};

Extent uprightSizeOf(const SourceFile& file)
{
    return orientedSize(file.decoder.descriptor.levelExtent(0), file.decoder.orientation);
}

/// Adds what a decoded piece holds of the line `inset` texels inside a side to `sums`.
void addLineOfPiece(const SourceFile& file, const Region& piece, Bytes bytes, FaceSide side, int inset,
                    std::vector<texel::Float4>& sums)
{
    const Format format = file.decoder.descriptor.format;
    // The source is only read.
    const texel::Source<texel::LinearStorage> source{
        packedStorage(format, piece.size, const_cast<std::byte*>(bytes.data())), format.forKernels(),
        forKernels(piece.size)};
    const texel::YuvDisplay display{file.decoder.tags.yuvColor()};
    const texel::Int3 size = forKernels(uprightSizeOf(file));
    const bool isRow = side == FaceSide::Top || side == FaceSide::Bottom;
    const int across = side == FaceSide::Top || side == FaceSide::Left ? inset : (isRow ? size.y : size.x) - 1 - inset;
    const auto length = static_cast<size_t>(isRow ? size.x : size.y);
    for (size_t sample = 0; sample < sums.size(); ++sample) {
        const auto first = static_cast<int>(sample * length / sums.size());
        const auto end = static_cast<int>(divideRoundingUp((sample + 1) * length, sums.size()));
        for (int along = first; along < end; ++along) {
            texel::Int3 at = file.decoder.orientation.sourceOf(
                isRow ? texel::Int3{along, across, 0} : texel::Int3{across, along, 0}, size);
            at.x -= static_cast<int>(piece.x);
            at.y -= static_cast<int>(piece.y);
            if (at.x >= 0 && at.y >= 0 && at.x < source.size.x && at.y < source.size.y)
                sums[sample] =
                    sums[sample] + texel::fetchDecoded(source, display, at) * (1 / static_cast<float>(end - first));
        }
    }
}

Result<void> decodeStrips(const SourceFile& file, std::span<StripValues> strips)
{
    TexelSink sink;
    sink.wants = [](size_t level, size_t /*image*/) { return level == 0; };
    sink.write = [&](const Region& piece, Bytes bytes) -> Result<void> {
        for (size_t side = 0; side < kSides && piece.level == 0; ++side) {
            addLineOfPiece(file, piece, bytes, static_cast<FaceSide>(side), 0, strips[side].outer);
            addLineOfPiece(file, piece, bytes, static_cast<FaceSide>(side), 1, strips[side].inner);
        }
        return {};
    };
    return file.decode(sink);
}

Result<PairScores> scoreFaceFiles(std::span<const SourceFile> files, size_t samples)
{
    CubeStrips strips;
    strips.fill({std::vector<texel::Float4>(samples), std::vector<texel::Float4>(samples)});
    std::array<Result<void>, kFaces> decoded;
    parallelFor(kFaces, 1, [&](size_t begin, size_t end) {
        for (size_t face = begin; face < end; ++face)
            decoded[face] = decodeStrips(files[face], std::span(strips).subspan(face * kSides, kSides));
    });
    for (Result<void>& each : decoded)
        TB_TRY(std::move(each));
    return PairScores(std::move(strips), texel::isFloat(files.front().decoder.descriptor.format.decoded().encoding()));
}

struct RatedReading {
    FaceChoices choices;
    double cost = 0;
    size_t badEdges = 0;
    size_t turnedFaces = 0;
};

RatedReading rateReading(const FaceChoices& choices, const PairScores& scores)
{
    RatedReading rated{choices};
    rated.turnedFaces = kFaces - std::ranges::count(choices, texel::Orientation{}, &FaceChoice::orientation);
    rated.cost = 0.2 * static_cast<double>(rated.turnedFaces);
    for (const auto& [a, b] : cubeEdges()) {
        // All seams cost the same, so that a floor which fits in no way is not turned.
        const double score = scores.after(choices, a, b);
        rated.badEdges += score >= Seam::kBadFrom ? 1 : 0;
        rated.cost += score >= Seam::kBadFrom ? 12 : edgeCost(score);
    }
    return rated;
}

/// Among the usual readings, each with its poles turned in every way.
RatedReading bestReading(const PairScores& scores)
{
    RatedReading best = rateReading(kFacesAsFound, scores);
    for (FaceChoices choices : kFaceReadings) {
        for (int turns = 1; turns <= 16; ++turns) {
            if (const RatedReading rated = rateReading(choices, scores); rated.cost < best.cost - 1e-6)
                best = rated;
            choices[2].orientation = choices[2].orientation.turned();
            if (turns % 4 == 0)
                choices[3].orientation = choices[3].orientation.turned();
        }
    }
    return best;
}

} // namespace

Result<FaceChoices> placeNamedFaces(std::span<const SourceFile> files, Notes& notes)
{
    size_t samples = kStripSamples;
    bool namesAxes = true;
    for (const SourceFile& file : files) {
        const Extent size = uprightSizeOf(file);
        samples = size.depth == 1 ? std::min({samples, size.width, size.height}) : 0;
        const std::optional<NamedFace> named = faceFromFileName(file.path);
        namesAxes = namesAxes && named && named->wording == FaceWording::Axis;
    }
    if (namesAxes || samples < kSmallestJudgedFace)
        return kFacesAsFound;

    const PairScores scores = TB_TRY(scoreFaceFiles(files, samples));
    const RatedReading asNamed = rateReading(kFacesAsFound, scores);
    const RatedReading best = bestReading(scores);
    // One face that is turned among five right ones is no convention but a flaw, for the seam check to show.
    const bool isFlaw = best.turnedFaces == 1 &&
                        std::ranges::equal(best.choices, kFacesAsFound, {}, &FaceChoice::source, &FaceChoice::source);
    if (isFlaw || best.cost > asNamed.cost - kLeastGain || best.badEdges > mostBadAfterMend(asNamed.badEdges)) {
        if (asNamed.badEdges > 0)
            notes.push_back(fmt::format(
                "The faces of the cube with {} are placed as they are named, with a seam at {} of the 12 edges.",
                files.front().name(), asNamed.badEdges));
        return kFacesAsFound;
    }
    std::vector<std::string> places;
    for (size_t face = 0; face < kFaces; ++face) {
        const FaceChoice& choice = best.choices[face];
        if (choice != kFacesAsFound[face])
            places.push_back(fmt::format("{} is {}", files[choice.source].name(),
                                         choice.source == face ? "turned" : faceLabel(face)));
    }
    notes.push_back(fmt::format("So that the edges meet, {}.", joinAsSentence(places)));
    return best.choices;
}

} // namespace tb
