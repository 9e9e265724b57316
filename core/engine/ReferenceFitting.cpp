#include "engine/ReferenceFitting.h"

#include "document/Change.h"
#include "document/Checksums.h"
#include "edits/Redefine.h"
#include "measure/Compare.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "pixels/PixelWork.h"

#include <algorithm>

namespace tb {
namespace {

size_t imagesPerLayer(const Descriptor& descriptor)
{
    return isCube(descriptor.shape()) ? kFaces : 1;
}

Region wholeLayer(const Descriptor& descriptor, size_t level, size_t layer)
{
    return wholeImages(descriptor, level, layer * imagesPerLayer(descriptor), imagesPerLayer(descriptor));
}

/// "cube 3", "layers 1 to 4".
std::string layerRunText(Shape shape, size_t first, size_t end)
{
    return end - first == 1 ? fmt::format("{} {}", layerNoun(shape), first)
                            : fmt::format("{}s {} to {}", layerNoun(shape), first, end - 1);
}

/// A panorama or a cross has become a cube, or the reverse.
Result<Texture> inShapeOf(const Texture& reference, Shape shape, PixelWork& work)
{
    Change change(reference, nullptr, work.device(), work.progress());
    TB_TRY(attempting(fmt::format("compare with a {}", shapeNoun(reference.descriptor().shape())),
                      Redefinition{.shape = shape}.apply(change)));
    return change.texture();
}

Result<std::vector<Checksums>> checksumsOfLayers(const Texture& texture, PixelWork& work)
{
    const Descriptor& descriptor = texture.descriptor();
    std::vector<Checksums> layers(layerCount(descriptor));
    const Checksums pieces =
        TB_TRY(readChecksums(*texture.array, {wholeLevel(descriptor)}, work.device(), work.progress()));
    for (const Checksum& piece : pieces)
        layers[piece.region.z / imagesPerLayer(descriptor)].push_back(piece);
    return layers;
}

long countEqualPieces(const Checksums& first, const Checksums& second)
{
    long equal = 0;
    for (size_t index = 0; index < std::min(first.size(), second.size()); ++index)
        equal += first[index].value == second[index].value ? 1 : 0;
    return equal;
}

/// How many layers lie after those that were inserted or deleted: the fewest that leave the most texels equal, when
/// they are paired from the end and the others from the start.
Result<size_t> countMovedLayers(const Texture& first, const Texture& second, PixelWork& work)
{
    const Descriptor& a = first.descriptor();
    const Descriptor& b = second.descriptor();
    if (layerCount(a) == layerCount(b) || a.format != b.format || a.width != b.width ||
        a.size().height != b.size().height)
        return 0;
    const std::vector<Checksums> ofA = TB_TRY(checksumsOfLayers(first, work));
    const std::vector<Checksums> ofB = TB_TRY(checksumsOfLayers(second, work));
    const size_t fewer = std::min(ofA.size(), ofB.size());
    size_t best = 0;
    long gain = 0;
    long bestGain = 0;
    for (size_t moved = 1; moved <= fewer; ++moved) {
        gain += countEqualPieces(ofA[ofA.size() - moved], ofB[ofB.size() - moved]) -
                countEqualPieces(ofA[fewer - moved], ofB[fewer - moved]);
        if (gain > bestGain) {
            bestGain = gain;
            best = moved;
        }
    }
    return best;
}

/// For each layer of `a`, the one of `b` that it is compared with. It notes the others in `fit`.
std::vector<std::optional<size_t>> pairLayers(const Descriptor& a, size_t layersOfB, size_t moved, ReferenceFit& fit)
{
    const size_t endOfA = layerCount(a) - moved;
    const size_t endOfB = layersOfB - moved;
    std::vector<std::optional<size_t>> pairs(layerCount(a));
    for (size_t layer = 0; layer < pairs.size(); ++layer) {
        if (layer >= endOfA || layer < endOfB)
            pairs[layer] = layer >= endOfA ? layer - endOfA + endOfB : layer;
    }
    for (size_t image = endOfB * imagesPerLayer(a); image < endOfA * imagesPerLayer(a); ++image)
        fit.absentImages.push_back(image);
    if (endOfA != endOfB)
        fit.notes.emplace_back(
            fmt::format("Only {} has {}.", endOfA > endOfB ? "A" : "B",
                        layerRunText(a.shape(), std::min(endOfA, endOfB), std::max(endOfA, endOfB))));
    if (moved > 0)
        fit.notes.emplace_back(fmt::format("A's {} {} compared with B's {}.",
                                           layerRunText(a.shape(), endOfA, layerCount(a)), moved == 1 ? "is" : "are",
                                           layerRunText(a.shape(), endOfB, layersOfB)));
    return pairs;
}

bool explainsSize(const Region& crop, const Descriptor& before, const Descriptor& after)
{
    const Extent size = before.size();
    return crop.size == after.size() && crop.x + crop.size.width <= size.width &&
           crop.y + crop.size.height <= size.height && crop.z + crop.size.depth <= size.depth;
}

Result<Texture> withExtentsOf(const Texture& reference, const Texture& array, std::optional<Region> crop,
                              PixelWork& work, ReferenceFit& fit)
{
    const Descriptor& a = array.descriptor();
    const Descriptor& b = reference.descriptor();
    if (crop && !explainsSize(*crop, b, a))
        crop.reset();
    const bool keepsTexels = !crop && a.width == b.width && a.size().height == b.size().height;
    const bool hasVolume = a.shape() == Shape::ThreeD || b.shape() == Shape::ThreeD;
    const size_t levels = keepsTexels && !hasVolume ? std::min(a.levelCount(), b.levelCount()) : 1;
    const Descriptor fitted = Descriptor::of(a.shape(), a.size(), a.layers(),
                                             keepsTexels ? b.format : b.format.decoded(), 0, levels > 1 ? levels : 0);
    const ArrayPtr result = TB_TRY(work.device().create(withSurfaceWhereLegal(fitted, work.device().limits())));
    const auto carry = [&](Region from, const Region& to) {
        if (crop)
            from = {0, crop->x, crop->y, from.z + crop->z, to.size};
        return work.transform({reference.array.get(), from}, {result.get(), to}, {reference.tags});
    };
    if (crop)
        fit.notes.emplace_back("B is cropped as A was.");
    else if (!keepsTexels)
        fit.notes.emplace_back("B is scaled to the size of A.");
    if (levels < std::min(a.levelCount(), b.levelCount()))
        fit.notes.emplace_back("Only mip 0 is compared.");

    if (!keepsTexels && a.shape() == Shape::ThreeD && b.shape() == Shape::ThreeD) {
        TB_TRY(carry(wholeLevel(b), wholeLevel(fitted)));
        return Texture{result, reference.tags};
    }
    const size_t moved = TB_TRY(countMovedLayers(array, reference, work));
    const std::vector<std::optional<size_t>> pairs = pairLayers(a, layerCount(b), moved, fit);
    for (size_t layer = 0; layer < pairs.size(); ++layer) {
        for (size_t level = 0; pairs[layer] && level < levels; ++level)
            TB_TRY(carry(wholeLayer(b, level, *pairs[layer]), wholeLayer(fitted, level, layer)));
    }
    return Texture{result, reference.tags};
}

} // namespace

Result<FittedReference> fitReference(Texture reference, const Texture& array, const std::optional<Region>& crop,
                                     Device& device, Progress& progress)
{
    ReferenceFit fit{reference.descriptor(), reference.tags};
    const Shape shape = array.descriptor().shape();
    const auto isComparable = [&] { return checkComparable(array.descriptor(), reference.descriptor()).has_value(); };
    fit.isAltered = !isComparable();
    PixelWork work(device, progress);
    const Shape own = fit.descriptor.shape();
    if (fit.isAltered && (isCube(shape) != isCube(own) || (shape == Shape::Linear) != (own == Shape::Linear))) {
        reference = TB_TRY(inShapeOf(reference, shape, work));
        fit.notes.emplace_back(fmt::format("B is converted to a {}.", shapeNoun(shape)));
    }
    if (!isComparable())
        reference = TB_TRY(withExtentsOf(reference, array, crop, work, fit));
    return FittedReference{reference, fit};
}

} // namespace tb
