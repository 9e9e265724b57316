#include "edits/MipFollowing.h"

#include "base/Checked.h"
#include "model/RegionBounds.h"
#include "pixels/ArrayPart.h"

#include <algorithm>

namespace tb {

Region overlappedIn(const Descriptor& descriptor, size_t level, const Region& region)
{
    const Extent from = descriptor.levelExtent(region.level);
    const Extent to = descriptor.levelExtent(level);
    Region result{level};
    for (const auto& [start, length] : {std::pair(&Region::x, &Extent::width), std::pair(&Region::y, &Extent::height),
                                        std::pair(&Region::z, &Extent::depth)}) {
        result.*start = region.*start * to.*length / from.*length;
        result.size.*length =
            divideRoundingUp((region.*start + region.size.*length) * to.*length, from.*length) - result.*start;
    }
    return result;
}

namespace {

/// Reaches every texel of the level that is made from a painted one, and few others.
texel::Resample::Stroke strokeIn(const Descriptor& descriptor, size_t level, const Dab& dab)
{
    const texel::Int3 finest = forKernels(descriptor.levelExtent(0));
    const texel::Int3 size = forKernels(descriptor.levelExtent(level));
    const auto scale = [](int from, int to) { return static_cast<float>(from) / static_cast<float>(to); };
    // Where sizes are odd, each level's texels spill over those of the one before.
    const auto spread = [&](int from, int to) {
        return from == to << level || from == to ? (scale(from, to) - 1) / 2 : 1.5F * scale(from, to);
    };
    const float margin = std::hypot(spread(finest.x, size.x), spread(finest.y, size.y), spread(finest.z, size.z));
    return {dab.from,
            dab.to,
            dab.diameter / 2 + margin * 1.001F,
            {scale(finest.x, size.x), scale(finest.y, size.y), scale(finest.z, size.z)}};
}

Result<void> followRegion(Change& change, Region changed, const Dab* dab, PixelWork& work)
{
    const Descriptor& descriptor = change.descriptor();
    const Tags tags = filterTags(change, change.texture().tags);
    for (size_t level = changed.level + 1; level < descriptor.levelCount(); ++level) {
        changed = overlappedIn(descriptor, level, changed);
        TB_TRY(dab != nullptr ? change.willTouch(changed) : change.willWrite({changed}));
        // Each texel is decoded, and so are the eight that it may be made from.
        const size_t bytesPerTexel = descriptor.format.isPlain() ? 0 : 9 * descriptor.format.decoded().plane(0).bytes;
        for (const Region& piece : work.piecesOf({&change.array(), changed}, bytesPerTexel)) {
            TB_TRY(work.shrinkPart({&change.array(), overlappedIn(descriptor, level - 1, piece)},
                                   {&change.array(), piece}, tags,
                                   dab != nullptr ? strokeIn(descriptor, level, *dab) : texel::Resample::Stroke{}));
        }
    }
    return {};
}

/// For an array whose tags have a recipe: makes the levels anew in each layer, cube or volume that was written.
Result<void> remakeWhereWritten(Change& change, const Regions& written, PixelWork& work)
{
    const Descriptor& descriptor = change.descriptor();
    for (size_t group = 0; group < groupCount(descriptor); ++group) {
        const Region finest = imagesOfGroup(descriptor, 0, group);
        if (std::ranges::none_of(written, [&](const Region& each) { return overlap(each, finest); }))
            continue;
        // A stroke comes here once for each move of the mouse, and this keeps the old texels only once.
        for (size_t level = 1; level < descriptor.levelCount(); ++level)
            TB_TRY(change.willTouch(imagesOfGroup(descriptor, level, group)));
        TB_TRY(work.remakeMips(change.array(), group, filterTags(change, change.texture().tags)));
    }
    return {};
}

} // namespace

Tags filterTags(const Change& change, const Tags& tags)
{
    return change.keepsValues() ? withSeparateAlpha(tags) : tags;
}

Result<void> followInMips(Change& change, const Regions& written, PixelWork& work)
{
    if (change.texture().tags.mips)
        return remakeWhereWritten(change, written, work);
    if (std::ranges::any_of(written, [](const Region& each) { return each.level > 0; }))
        return {};
    for (const Region& region : written)
        TB_TRY(followRegion(change, region, nullptr, work));
    return {};
}

Result<void> followBelow(Change& change, const Region& written, PixelWork& work)
{
    return change.texture().tags.mips ? remakeWhereWritten(change, {written}, work)
                                      : followRegion(change, written, nullptr, work);
}

Result<void> followInMips(Change& change, const Dab& dab, const Region& reach, PixelWork& work)
{
    return reach.level == 0 ? followRegion(change, reach, &dab, work) : Result<void>();
}

} // namespace tb
