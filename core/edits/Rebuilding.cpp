#include "edits/Rebuilding.h"

#include "edits/MipFollowing.h"
#include "import/ImportRequest.h"
#include "measure/Harmonics.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"

namespace tb {

Result<void> rebuildArray(Change& change, const Descriptor& descriptor, Tags tags, size_t levelsKept, PixelWork& work,
                          const std::function<Result<void>(Array&, size_t)>& fill, MipFilter filter)
{
    const ArrayPtr array = TB_TRY(change.device().create(descriptor));
    levelsKept = std::min(levelsKept, descriptor.levelCount());
    if (descriptor.levelCount() == 1)
        tags.mips.reset();
    if (tags.isPrefiltered() && descriptor.levelCount() != change.descriptor().levelCount())
        levelsKept = 1;
    work.measureCompression();
    if (levelsKept < std::min(change.descriptor().levelCount(), descriptor.levelCount()))
        change.notes().emplace_back(tags.isPrefiltered() ? "The mip levels are prefiltered again."
                                                         : "The coarser mip levels are made anew.");
    for (size_t level = 0; level < levelsKept; ++level)
        TB_TRY(fill(*array, level));
    Texture rebuilt{array, tags};
    if (work.clamped() > 0 && levelsKept == descriptor.levelCount())
        TB_TRY(markClampedLight(rebuilt, change.device(), change.progress()));
    work.noteLosses(descriptor.format, change.notes());
    TB_TRY(work.generateMips(*array, filterTags(change, tags), levelsKept, {filter}));
    change.replace(rebuilt);
    return {};
}

Result<void> rebuildMips(Change& change, const Descriptor& descriptor, const MipRecipe& recipe)
{
    Tags tags = change.texture().tags;
    tags.mips = recipe.isGlobal() && descriptor.levelCount() > 1 ? std::optional(recipe) : std::nullopt;
    if (descriptor == change.descriptor()) {
        Regions rebuilt = wholeArray(descriptor);
        rebuilt.erase(rebuilt.begin());
        TB_TRY(change.willWrite(rebuilt));
        change.setTags(tags);
    } else {
        const ArrayPtr array = TB_TRY(change.device().create(descriptor));
        TB_TRY(change.device().copy(wholeLevel(change.array()), wholeLevel(*array), {.logged = false}));
        change.replace({array, tags});
    }
    return PixelWork(change.device(), change.progress())
        .generateMips(change.array(), filterTags(change, tags), 1, recipe);
}

Descriptor withMipLevels(Descriptor descriptor, std::optional<size_t> levels)
{
    const size_t usual = descriptor.levelCount() > 1 ? descriptor.mipLevels : kFullMipChain;
    descriptor.mipLevels = std::min(levels.value_or(usual), descriptor.fullMipCount());
    return descriptor;
}

Result<void> changeNewArray(Change& change, const std::function<Result<void>(Change&)>& edit)
{
    Change inner(change.texture(), nullptr, change.device(), change.progress());
    inner.setKeepsValues(change.keepsValues());
    TB_TRY(edit(inner));
    std::ranges::move(inner.notes(), std::back_inserter(change.notes()));
    change.layerMoves() = inner.layerMoves();
    if (inner.leavesTensor())
        change.leaveTensor();
    change.replace(inner.texture());
    return {};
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

Descriptor withSize(const Descriptor& descriptor, Extent size)
{
    Descriptor sized =
        Descriptor::of(descriptor.shape(), size, descriptor.layers(), descriptor.format, descriptor.flags);
    const bool isFull = descriptor.mipLevels > 1 && descriptor.mipLevels == descriptor.fullMipCount();
    sized.mipLevels = isFull ? sized.fullMipCount() : std::min(descriptor.mipLevels, sized.fullMipCount());
    sized.pitch = size.width == descriptor.width ? descriptor.pitch : 0;
    return sized;
}

Result<void> checkLayer(const Descriptor& descriptor, size_t layer)
{
    if (layer >= layerCount(descriptor))
        return fail(ErrorKind::BadArgument, "There is no {0} {1}: the array has {2}, counted from 0.",
                    layerNoun(descriptor.shape()), layer,
                    counted(layerCount(descriptor), layerNoun(descriptor.shape())));
    return {};
}

} // namespace tb
