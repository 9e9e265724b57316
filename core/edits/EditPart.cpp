#include "edits/EditPart.h"

#include "base/Checked.h"
#include "base/Text.h"
#include "pixels/ArrayPart.h"

namespace tb {
namespace {

Result<unsigned> channelsOfFormat(Format format, unsigned channels)
{
    if (channels == kEveryChannel)
        return channels;
    // The second of two channels may be alpha.
    if (format.channels() == 2 && (channels & 8U) != 0)
        channels = (channels & 7U) | 2U;
    const unsigned all = (1U << format.channels()) - 1;
    if (channels == 0 || (channels & ~all) != 0)
        return fail(ErrorKind::BadArgument, "{} has {}: name some of \"{}\".", format.name(),
                    counted(format.channels(), "channel"), std::string_view("rgba", format.channels()));
    return channels == all ? kEveryChannel : channels;
}

Result<Region> regionInLevel(const Descriptor& descriptor, const EditPart& part, size_t level)
{
    Region region = TB_TRY(pickImages(descriptor, {level, part.layer, part.face})).region;
    if (part.slices) {
        if (part.layer || part.face)
            return fail(ErrorKind::BadArgument, "Name slices, or a layer or face, but not both.");
        region.z = part.slices->first;
        region.size.depth = std::min(part.slices->end, region.size.depth) - std::min(region.z, region.size.depth);
    }
    if (const auto& rect = part.rect)
        region = {level, rect->x, rect->y, region.z, {rect->width, rect->height, region.size.depth}};
    TB_TRY(checkTexels(descriptor, region));
    return region;
}

} // namespace

Result<EditTarget> findTarget(const Descriptor& descriptor, const EditPart& part)
{
    EditTarget target{.mipsFollow = !part.level};
    target.channels = TB_TRY(channelsOfFormat(descriptor.format.decoded(), part.channels));
    const bool namesImages = part.layer || part.face || part.slices;
    if (part.level != kEveryLevel && (part.level || namesImages || part.rect)) {
        target.regions.push_back(TB_TRY(regionInLevel(descriptor, part, part.level.value_or(0))));
        return target;
    }
    if (part.rect || (namesImages && descriptor.shape() == Shape::ThreeD))
        return fail(ErrorKind::BadArgument, "A rectangle or a slice lies in one mip level, not in all.");
    for (size_t level = 0; level < descriptor.levelCount(); ++level)
        target.regions.push_back(TB_TRY(regionInLevel(descriptor, part, level)));
    return target;
}

Result<EditTarget> findTexel(const Descriptor& descriptor, const EditPart& part, TexelPlace place)
{
    if (part.level == kEveryLevel)
        return fail(ErrorKind::BadArgument, "A texel lies in one mip level, not in all.");
    EditTarget target = TB_TRY(findTarget(descriptor, part));
    const Region images = target.regions.front();
    target.regions = {{images.level, place[0], place[1], checkedAdd(images.z, place[2]), {}}};
    TB_TRY(checkTexels(descriptor, target.regions.front()));
    return target;
}

EditPart partOfImage(const Descriptor& descriptor, size_t image)
{
    const Shape shape = descriptor.shape();
    EditPart part;
    if (isCube(shape))
        part.face = image % kFaces;
    if (isLayered(shape) || shape == Shape::ThreeD)
        part.layer = isCube(shape) ? image / kFaces : image;
    return part;
}

EditPart partOfRegion(const Descriptor& descriptor, const Region& region)
{
    EditPart part = region.size.depth == 1 ? partOfImage(descriptor, region.z)
                                           : EditPart{.slices = SliceRange{region.z, region.z + region.size.depth}};
    part.level = partOfLevel(region.level).level;
    part.rect = TexelRect{region.x, region.y, region.size.width, region.size.height};
    return part;
}

EditPart partOfLevel(size_t level)
{
    return level > 0 ? EditPart{.level = level} : EditPart{};
}

} // namespace tb
