#include "edits/Orient.h"

#include "base/Checked.h"
#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "edits/Rebuilding.h"
#include "edits/TexelWriting.h"
#include "model/Geometry.h"

namespace tb {
namespace {

Result<void> orientRegion(Change& change, const Region& region, unsigned channels, texel::Orientation orientation,
                          PixelWork& work)
{
    const Tags& tags = change.texture().tags;
    const Format plain = change.array().format().decoded();
    const size_t room = work.roomFor(std::min(packedBytes(plain, region.size), 256 * kMiB));
    const size_t together = std::max<size_t>(room / packedLayout(plain, region.size).imageBytes, 1);
    for (size_t first = 0; first < region.size.depth; first += together) {
        ArrayRegion images{&change.array(), region};
        images.region.z += first;
        images.region.size.depth = std::min(together, region.size.depth - first);
        if (change.array().format().isYuv() && channels == kEveryChannel && checkRegion(change.descriptor(), region)) {
            const ArrayPtr samples = TB_TRY(work.temporary(change.array().format(), images.region.size));
            TB_TRY(work.transform(images, wholeLevel(*samples), {tags}));
            TB_TRY(work.transform(wholeLevel(*samples), images, {tags}, orientation));
            continue;
        }
        const ArrayPtr copy = TB_TRY(work.temporary(plain, images.region.size));
        TB_TRY(work.transform(images, wholeLevel(*copy), {tags}));
        TB_TRY(modifyChannels(change, images.region, channels, work, [&](const ArrayRegion& texels) {
            return work.transform(wholeLevel(*copy), texels, {tags}, orientation);
        }));
    }
    return {};
}

/// Whole images of the finest level take their coarser ones along, which keeps what was put there by hand.
EditTarget withCoarserImages(const Descriptor& descriptor, EditTarget target)
{
    const Region first = target.regions.front();
    const bool areImages = descriptor.shape() == Shape::ThreeD
                               ? first == wholeLevel(descriptor)
                               : first == wholeImages(descriptor, 0, first.z, first.size.depth);
    if (target.regions.size() > 1 || !areImages || !target.mipsFollow)
        return target;
    for (size_t level = 1; level < descriptor.levelCount(); ++level)
        target.regions.push_back(first == wholeLevel(descriptor)
                                     ? wholeLevel(descriptor, level)
                                     : wholeImages(descriptor, level, first.z, first.size.depth));
    return target;
}

bool isWholeArray(const Descriptor& descriptor, const EditTarget& target)
{
    return target.regions == wholeArray(descriptor) && target.channels == kEveryChannel;
}

bool changesSize(const EditTarget& target, texel::Orientation orientation)
{
    return orientedSize(target.regions.front().size, orientation) != target.regions.front().size;
}

Result<EditTarget> findOrientable(const Descriptor& descriptor, const EditPart& part, texel::Orientation orientation)
{
    EditTarget target = withCoarserImages(descriptor, TB_TRY(findTarget(descriptor, part)));
    if (!changesSize(target, orientation) ||
        (isWholeArray(descriptor, target) && !isOneDimensional(descriptor.shape())))
        return target;
    const Extent size = target.regions.front().size;
    return fail(ErrorKind::BadArgument,
                "A quarter turn needs a square, or a whole array of two dimensions or more; this part is {}x{}.",
                size.width, size.height);
}

Result<void> orientPart(Change& change, const EditPart& part, texel::Orientation orientation)
{
    const EditTarget target = TB_TRY(findOrientable(change.descriptor(), part, orientation));
    if (changesSize(target, orientation) ||
        (isWholeArray(change.descriptor(), target) && dependsOnGrid(change.texture().tags)))
        return turnWholeArray(change, orientation);
    TB_TRY(change.willWrite(target.regions));
    PixelWork work(change.device(), change.progress());
    work.measureCompression();
    for (const Region& region : target.regions)
        TB_TRY(orientRegion(change, region, target.channels, orientation, work));
    work.noteLosses(change.array().format(), change.notes());
    return target.mipsFollow ? followInMips(change, target.regions, work) : Result<void>();
}

texel::Orientation turnedBy(size_t quarters)
{
    return quarters == 0 ? texel::Orientation() : turnedBy(quarters - 1).turned();
}

} // namespace

EditParameters FlipEdit::parameters()
{
    return {choiceParameter("{}", {}, axis, {{"x"}, {"y"}}), partParameter(part)};
}

Result<void> FlipEdit::apply(Change& change) const
{
    return orientPart(change, part, {.flipX = axis == 0, .flipY = axis == 1});
}

EditParameters RotateEdit::parameters()
{
    const auto parse = [](std::string_view text) -> Result<size_t> {
        return std::min<size_t>(TB_TRY(parseChoice(text, std::array{"90", "180", "270", "-90"})) + 1, 3);
    };
    return {parameter("90|180|270", quarters, parse, [](size_t count) { return std::to_string(90 * count); }),
            partParameter(part)};
}

Result<EditPreview> RotateEdit::preview(const EditSubject& subject) const
{
    const texel::Orientation orientation = turnedBy(quarters);
    if (!changesSize(TB_TRY(findOrientable(subject.descriptor, part, orientation)), orientation))
        return {};
    return EditPreview{.descriptor =
                           withSize(subject.descriptor, orientedSize(subject.descriptor.size(), orientation))};
}

Result<void> RotateEdit::apply(Change& change) const
{
    return orientPart(change, part, turnedBy(quarters));
}

std::vector<EditKind> orientEdits()
{
    return {kindOf<FlipEdit>(), kindOf<RotateEdit>()};
}

} // namespace tb
