#include "engine/ReferenceFitting.h"

#include "document/Change.h"
#include "edits/Redefine.h"
#include "measure/Compare.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "pixels/PixelWork.h"

#include <algorithm>

namespace tb {
namespace {

Region wholeLayer(const Descriptor& descriptor, size_t level, size_t layer)
{
    const size_t images = imagesPerLayer(descriptor.shape());
    return wholeImages(descriptor, level, layer * images, images);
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

using LayerPairs = std::vector<std::optional<size_t>>;

/// The runs of layers for which `isListed` holds: "cube 1 and cubes 4 to 5".
std::string layersText(Shape shape, size_t layers, const std::function<bool(size_t)>& isListed)
{
    constexpr size_t kMostRuns = 3;
    std::vector<std::string> runs;
    for (size_t first = 0, end = 0; first < layers; first = end + 1) {
        for (end = first; end < layers && isListed(end);)
            ++end;
        if (end > first)
            runs.push_back(layerRunText(shape, first, end));
    }
    if (runs.size() > kMostRuns + 1) {
        runs.resize(kMostRuns);
        runs.emplace_back("others");
    }
    return runs.empty() ? std::string() : joinAsSentence(runs);
}

/// For each layer of `a`, the one of `b` that it is compared with. It notes the others in `fit`.
LayerPairs pairLayers(const Descriptor& a, size_t layersOfB, const std::optional<LayerMoves>& moves, ReferenceFit& fit)
{
    const bool isTold = moves && moves->layersBefore == layersOfB && moves->origins.size() == layerCount(a);
    LayerPairs pairs = isTold ? moves->origins : LayerPairs(layerCount(a));
    std::vector<bool> isPaired(layersOfB);
    bool hasMoved = false;
    for (size_t layer = 0; layer < pairs.size(); ++layer) {
        if (!isTold && layer < layersOfB)
            pairs[layer] = layer;
        if (pairs[layer])
            isPaired[*pairs[layer]] = true;
        hasMoved = hasMoved || pairs[layer].value_or(layer) != layer;
        for (size_t image = 0; !pairs[layer] && image < imagesPerLayer(a.shape()); ++image)
            fit.absentImages.push_back(layer * imagesPerLayer(a.shape()) + image);
    }
    const auto noteOnly = [&](char side, const std::string& layers) {
        if (!layers.empty())
            fit.notes.emplace_back(fmt::format("Only {} has {}.", side, layers));
    };
    if (!isTold && pairs.size() != layersOfB)
        fit.notes.emplace_back(fmt::format("The {}s are paired by their numbers.", layerNoun(a.shape())));
    noteOnly('A', layersText(a.shape(), pairs.size(), [&](size_t layer) { return !pairs[layer]; }));
    noteOnly('B', layersText(a.shape(), layersOfB, [&](size_t layer) { return !isPaired[layer]; }));
    if (hasMoved)
        fit.notes.emplace_back(
            fmt::format("Each {} that has moved is compared with its old self.", layerNoun(a.shape())));
    return pairs;
}

bool explainsSize(const Region& crop, const Descriptor& before, const Descriptor& after)
{
    const Extent size = before.size();
    return crop.size == after.size() && crop.x + crop.size.width <= size.width &&
           crop.y + crop.size.height <= size.height && crop.z + crop.size.depth <= size.depth;
}

Result<Texture> withExtentsOf(const Texture& reference, const Texture& array, const ReferenceFor& edits,
                              PixelWork& work, ReferenceFit& fit)
{
    const Descriptor& a = array.descriptor();
    const Descriptor& b = reference.descriptor();
    const std::optional<Region> crop = edits.crop && explainsSize(*edits.crop, b, a) ? edits.crop : std::nullopt;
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
    const LayerPairs pairs = pairLayers(a, layerCount(b), edits.layerMoves, fit);
    for (size_t layer = 0; layer < pairs.size(); ++layer) {
        for (size_t level = 0; pairs[layer] && level < levels; ++level)
            TB_TRY(carry(wholeLayer(b, level, *pairs[layer]), wholeLayer(fitted, level, layer)));
    }
    return Texture{result, reference.tags};
}

} // namespace

Result<FittedReference> fitReference(Texture reference, const Texture& array, const ReferenceFor& edits, Device& device,
                                     Progress& progress)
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
        reference = TB_TRY(withExtentsOf(reference, array, edits, work, fit));
    return FittedReference{reference, fit};
}

} // namespace tb
