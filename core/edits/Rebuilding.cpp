#include "edits/Rebuilding.h"

#include "edits/MipFollowing.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"

namespace tb {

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
