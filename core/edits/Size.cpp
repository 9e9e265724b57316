#include "edits/Size.h"

#include "base/Checked.h"
#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "edits/Rebuilding.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"

namespace tb {
namespace {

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

EditPreview previewAtSize(const Descriptor& descriptor, Extent size)
{
    return {descriptor.levelCount() > 1 ? "The mip levels are made anew." : "", withSize(descriptor, size)};
}

Result<Region> keptRegion(const CropEdit& crop, const Descriptor& descriptor)
{
    if (crop.slices && descriptor.shape() != Shape::ThreeD)
        return fail(ErrorKind::BadArgument, "Only a volume has slices. Use delete-layers.");
    return TB_TRY(findTarget(descriptor, {.rect = crop.rect, .slices = crop.slices})).regions.front();
}

Result<Extent> resizedExtent(const std::vector<size_t>& numbers, const Descriptor& descriptor)
{
    const Extent before = descriptor.size();
    const size_t axes = axisCount(descriptor.shape());
    if (numbers.empty() || numbers.size() > axes)
        return fail(ErrorKind::BadArgument, "The size of a {} has {}.", shapeNoun(descriptor.shape()),
                    counted(axes, "number"));
    if (std::ranges::count(numbers, 0) > 0)
        return fail(ErrorKind::BadArgument, "A size must be at least 1 along each axis.");
    const size_t proportional = std::max<size_t>(checkedProduct(before.height, numbers[0]) / before.width, 1);
    return Extent{numbers[0], numbers.size() > 1 ? numbers[1] : proportional,
                  numbers.size() > 2 ? numbers[2] : before.depth};
}

} // namespace

EditParameters CropEdit::parameters()
{
    return {rectParameter("X,Y,W,H", rect), slicesParameter(slices)};
}

Result<EditPreview> CropEdit::preview(const EditSubject& subject) const
{
    return previewAtSize(subject.descriptor, TB_TRY(keptRegion(*this, subject.descriptor)).size);
}

Result<void> CropEdit::apply(Change& change) const
{
    const Region kept = TB_TRY(keptRegion(*this, change.descriptor()));
    return rebuildAtSize(change, kept.size, kept);
}

EditParameters ResizeEdit::parameters()
{
    const auto print = [](const std::vector<size_t>& numbers) { return fmt::format("{}", fmt::join(numbers, "x")); };
    return {parameter("W[xH[xD]]", size, parseDimensions, print)};
}

Result<EditPreview> ResizeEdit::preview(const EditSubject& subject) const
{
    return previewAtSize(subject.descriptor, TB_TRY(resizedExtent(size, subject.descriptor)));
}

Result<void> ResizeEdit::apply(Change& change) const
{
    return rebuildAtSize(change, TB_TRY(resizedExtent(size, change.descriptor())), wholeLevel(change.descriptor()));
}

std::vector<EditKind> sizeEdits()
{
    return {kindOf<CropEdit>(), kindOf<ResizeEdit>()};
}

} // namespace tb
