#include "edits/StructureEdits.h"

#include "edits/MipFollowing.h"
#include "import/ImportRequest.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"

#include <algorithm>
#include <numeric>

namespace tb {
namespace {

/// For each layer of the result, the layer that it is taken from, or none for zeros.
using LayerOrder = std::vector<std::optional<size_t>>;

Result<void> checkLayer(const Descriptor& descriptor, size_t layer)
{
    if (layer >= layerCount(descriptor))
        return fail(ErrorKind::BadArgument, "There is no {0} {1}: the array has {2}, counted from 0.",
                    layerNoun(descriptor.shape()), layer,
                    counted(layerCount(descriptor), layerNoun(descriptor.shape())));
    return {};
}

Result<void> rearrangeLayers(Change& change, const LayerOrder& order)
{
    const Descriptor& before = change.descriptor();
    const bool isVolume = before.shape() == Shape::ThreeD;
    const size_t images = isCube(before.shape()) ? kFaces : 1;
    const Descriptor after = withLayers(before, order.size());
    PixelWork work(change.device(), change.progress());
    return rebuildArray(
        change, after, croppedTags(change.texture().tags, 0, 0), isVolume ? 1 : before.levelCount(), work,
        [&](Array& array, size_t level) -> Result<void> {
            for (size_t first = 0, count = 1; first < order.size(); first += std::exchange(count, 1)) {
                if (!order[first])
                    continue;
                // Layers that stay neighbours go in one copy.
                while (first + count < order.size() && order[first + count] == *order[first] + count)
                    ++count;
                TB_TRY(change.progress().advance(static_cast<double>(first), static_cast<double>(order.size())));
                TB_TRY(change.device().copy(wholeImages(change.array(), level, *order[first] * images, count * images),
                                            wholeImages(array, level, first * images, count * images),
                                            {.logged = false}));
            }
            return {};
        });
}

Edit layersEdit(std::string name, std::function<Result<void>(const Descriptor&, LayerOrder&)> alter)
{
    return {std::move(name), [alter = std::move(alter)](Change& change) -> Result<void> {
                LayerOrder order(layerCount(change.descriptor()));
                std::iota(order.begin(), order.end(), size_t{0});
                TB_TRY(alter(change.descriptor(), order));
                return rearrangeLayers(change, order);
            }};
}

/// Makes the first level of an array of another size from a region of the present one.
Result<void> rebuildAtSize(Change& change, Extent size, const Region& from)
{
    const Descriptor after = withSize(change.descriptor(), size);
    const Extent taken{from.size.width, from.size.height, after.shape() == Shape::ThreeD ? from.size.depth : 1};
    const Tags tags = scaledTags(croppedTags(change.texture().tags, from.x, from.y), taken, after.size());
    PixelWork work(change.device(), change.progress());
    return rebuildArray(change, after, tags, 1, work, [&](Array& array, size_t) {
        return work.transform({&change.array(), from}, wholeLevel(array), {filterTags(change, tags)});
    });
}

} // namespace

Result<void> rebuildArray(Change& change, const Descriptor& descriptor, const Tags& tags, size_t levelsKept,
                          PixelWork& work, const std::function<Result<void>(Array&, size_t)>& fill, MipFilter filter)
{
    const ArrayPtr array = TB_TRY(change.device().create(descriptor));
    levelsKept = std::min(levelsKept, descriptor.levelCount());
    work.measureCompression();
    if (levelsKept < std::min(change.descriptor().levelCount(), descriptor.levelCount()))
        change.notes().emplace_back("The coarser mip levels are made anew.");
    for (size_t level = 0; level < levelsKept; ++level)
        TB_TRY(fill(*array, level));
    work.noteLosses(descriptor.format, change.notes());
    TB_TRY(work.generateMips(*array, filterTags(change, tags), levelsKept, filter));
    change.replace({array, tags});
    return {};
}

Descriptor withLayers(const Descriptor& descriptor, size_t layers)
{
    if (descriptor.shape() == Shape::ThreeD)
        return withSize(descriptor, {descriptor.width, descriptor.height, layers});
    Descriptor layered = descriptor;
    layered.memory = Memory::Array;
    layered.pitch = layered.offset = 0;
    layered.flags |= flag::kLayered;
    layered.depth = layers * (isCube(descriptor.shape()) ? kFaces : 1);
    return layered;
}

Edit insertLayersEdit(size_t at, size_t count, std::optional<size_t> copyOf)
{
    return layersEdit(copyOf ? "Duplicate Layer" : "Insert Layer",
                      [=](const Descriptor& descriptor, LayerOrder& order) -> Result<void> {
                          TB_TRY(checkLayer(descriptor, copyOf.value_or(0)));
                          TB_TRY(checkLayer(descriptor, at == order.size() ? 0 : at));
                          constexpr size_t kMostInserted = 65536;
                          if (count == 0 || count > kMostInserted)
                              return fail(ErrorKind::BadArgument,
                                          "From 1 to {} layers can be inserted; you asked for {}.", kMostInserted,
                                          count);
                          order.insert(order.begin() + static_cast<std::ptrdiff_t>(at), count, copyOf);
                          return {};
                      });
}

Edit deleteLayersEdit(size_t first, size_t count)
{
    return layersEdit("Delete Layer", [=](const Descriptor& descriptor, LayerOrder& order) -> Result<void> {
        TB_TRY(checkLayer(descriptor, checkedAdd(first, std::max<size_t>(count, 1) - 1)));
        if (count >= order.size())
            return fail(ErrorKind::BadArgument, "An array needs at least one {}.", layerNoun(descriptor.shape()));
        std::erase_if(order,
                      [&](const std::optional<size_t>& layer) { return layer >= first && layer < first + count; });
        return {};
    });
}

Edit moveLayerEdit(size_t from, size_t to)
{
    return layersEdit("Move Layer", [=](const Descriptor& descriptor, LayerOrder& order) -> Result<void> {
        TB_TRY(checkLayer(descriptor, std::max(from, to)));
        std::erase(order, from);
        order.insert(order.begin() + static_cast<std::ptrdiff_t>(to), from);
        return {};
    });
}

Edit reorderLayersEdit(std::vector<size_t> order)
{
    return layersEdit("Reorder Layers",
                      [wanted = LayerOrder(order.begin(), order.end())](const Descriptor& descriptor,
                                                                        LayerOrder& present) -> Result<void> {
                          if (!std::ranges::is_permutation(wanted, present))
                              return fail(ErrorKind::BadArgument, "The order must list each {} from 0 to {} once.",
                                          layerNoun(descriptor.shape()), present.size() - 1);
                          present = wanted;
                          return {};
                      });
}

Edit rearrangeFacesEdit(size_t cube, FaceChoices faces, std::string name)
{
    return {std::move(name), [=](Change& change) -> Result<void> {
                const Descriptor& descriptor = change.descriptor();
                if (!isCube(descriptor.shape()))
                    return fail(ErrorKind::BadArgument, "A {} has no faces.", shapeNoun(descriptor.shape()));
                TB_TRY(checkLayer(descriptor, cube));
                PixelWork work(change.device(), change.progress());
                for (size_t level = 0; level < descriptor.levelCount(); ++level) {
                    const ArrayRegion six = wholeImages(change.array(), level, cube * kFaces, kFaces);
                    const ArrayPtr before = TB_TRY(work.temporary(descriptor.format, six.region.size));
                    TB_TRY(change.device().copy(six, wholeLevel(*before), {.logged = false}));
                    for (size_t face = 0; face < kFaces; ++face) {
                        if (faces[face] == kFacesAsFound[face])
                            continue;
                        const ArrayRegion target = wholeImages(change.array(), level, cube * kFaces + face);
                        TB_TRY(change.willWrite({target.region}));
                        TB_TRY(work.transform(wholeImages(*before, 0, faces[face].source), target,
                                              {change.texture().tags}, faces[face].orientation));
                    }
                }
                return {};
            }};
}

Edit swapFacesEdit(size_t cube, size_t first, size_t second)
{
    FaceChoices faces = kFacesAsFound;
    std::swap(faces[first], faces[second]);
    return rearrangeFacesEdit(cube, faces, "Swap Faces");
}

Descriptor withSize(const Descriptor& descriptor, Extent size)
{
    Descriptor sized =
        Descriptor::of(descriptor.shape(), size, descriptor.layers(), descriptor.format, descriptor.flags);
    const bool isFull = descriptor.mipLevels > 1 && descriptor.mipLevels == descriptor.fullMipCount();
    sized.mipLevels = isFull ? sized.fullMipCount() : std::min(descriptor.mipLevels, sized.fullMipCount());
    sized.pitch = size.width == descriptor.width ? descriptor.pitch : 0;
    return sized;
}

Edit cropEdit(const Region& box)
{
    return {"Crop", [box](Change& change) -> Result<void> {
                const Descriptor& descriptor = change.descriptor();
                Region kept = box;
                if (descriptor.shape() != Shape::ThreeD) {
                    kept.z = 0;
                    kept.size.depth = descriptor.levelExtent(0).depth;
                }
                TB_TRY(checkTexels(descriptor, kept));
                return rebuildAtSize(change, kept.size, kept);
            }};
}

Edit resizeEdit(Extent size)
{
    return {"Resize", [size](Change& change) -> Result<void> {
                if (std::min({size.width, size.height, size.depth}) == 0)
                    return fail(ErrorKind::BadArgument, "A size must be at least 1 along each axis.");
                return rebuildAtSize(change, size, wholeLevel(change.descriptor()));
            }};
}

Result<void> turnWholeArray(Change& change, texel::Orientation orientation)
{
    const Descriptor turned = withSize(change.descriptor(), orientedSize(change.descriptor().size(), orientation));
    const Tags tags = orientedTags(change.texture().tags, change.descriptor().size(), orientation);
    PixelWork work(change.device(), change.progress());
    return rebuildArray(change, turned, tags, turned.levelCount(), work, [&](Array& array, size_t level) {
        return work.transform(wholeLevel(change.array(), level), wholeLevel(array, level), {tags}, orientation);
    });
}

Edit generateMipsEdit(MipFilter filter, std::optional<size_t> levels, bool weighsByAlpha)
{
    return {"Generate Mips", [=](Change& change) -> Result<void> {
                Descriptor wanted = change.descriptor();
                wanted.mipLevels = std::min(levels.value_or(wanted.levelCount() > 1 ? wanted.mipLevels : kFullMipChain),
                                            wanted.fullMipCount());
                if (levels && levels != kFullMipChain && levels > wanted.mipLevels)
                    change.notes().push_back(fmt::format("The array's size allows {}; you asked for {}.",
                                                         counted(wanted.mipLevels, "mip level"), *levels));
                const Tags tags = change.texture().tags;
                if (wanted == change.descriptor()) {
                    Regions rebuilt = wholeArray(wanted);
                    rebuilt.erase(rebuilt.begin());
                    TB_TRY(change.willWrite(rebuilt));
                } else {
                    const ArrayPtr array = TB_TRY(change.device().create(wanted));
                    TB_TRY(change.device().copy(wholeLevel(change.array()), wholeLevel(*array), {.logged = false}));
                    change.replace({array, tags});
                }
                return PixelWork(change.device(), change.progress())
                    .generateMips(change.array(), weighsByAlpha ? filterTags(change, tags) : withSeparateAlpha(tags), 1,
                                  filter);
            }};
}

} // namespace tb
