#include "edits/Clipboard.h"

#include "edits/MipFollowing.h"
#include "measure/Statistics.h"

namespace tb {

Result<Snapshot> copyRegion(const Texture& texture, const Region& region, SpillStore& store, Device& device,
                            Progress& progress)
{
    PixelWork work(device, progress);
    const Format format = texture.array->format();
    const ArrayPtr copy =
        TB_TRY(work.temporary(checkRegion(texture.descriptor(), region) ? format : format.decoded(), region.size));
    TB_TRY(work.transform({texture.array.get(), region}, wholeLevel(*copy), {texture.tags}));
    return takeSnapshot({copy, texture.tags}, store, device, progress);
}

Result<void> pasteInto(Change& change, const Texture& source, const Region& place)
{
    const Extent level = change.descriptor().levelExtent(place.level);
    const Extent size = source.descriptor().levelExtent(0);
    const auto fitting = [](size_t length, size_t start, size_t limit) {
        return start < limit ? std::min(length, limit - start) : 1;
    };
    Region target = place;
    target.size = {fitting(size.width, place.x, level.width), fitting(size.height, place.y, level.height),
                   fitting(size.depth, place.z, level.depth)};
    TB_TRY(change.willWrite({target}));

    PixelWork work(change.device(), change.progress());
    const Tags& tags = change.texture().tags;
    const texel::Orientation flips = source.tags.upright().then(tags.upright());
    const ArrayRegion from{source.array.get(), unflipped(source.descriptor(), {0, 0, 0, 0, target.size}, flips)};
    const ArrayRegion to{&change.array(), target};
    ValueHandling values{source.tags, {.keepValues = change.rules().keepValues, .mixesGray = true}, tags};
    if (mayKeepCodes(from.array->format(), source.tags, to.array->format(), values.options))
        values.options.codesFit = TB_TRY(codesFit(source, to.array->format(), work));
    if (from.array->format() == to.array->format())
        TB_TRY(work.transform(from, to, values, flips));
    else
        TB_TRY(work.modify(to, tags,
                           [&](const ArrayRegion& texels) { return work.transform(from, texels, values, flips); }));
    work.noteLosses(change.array().format(), change.notes());
    if (target.size != size)
        change.notes().push_back(fmt::format("{}x{}x{} of the {}x{}x{} texels fit, and were pasted.", target.size.width,
                                             target.size.height, target.size.depth, size.width, size.height,
                                             size.depth));
    return followInMips(change, {target}, work);
}

Edit pasteEdit(Snapshot clip, const Region& place)
{
    return {"Paste", [clip = std::move(clip), place](Change& change) {
                return restoreSnapshot(clip, change.device()).and_then([&](const Texture& source) {
                    return pasteInto(change, source, place);
                });
            }};
}

} // namespace tb
