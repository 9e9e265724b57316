#include "edits/Clipboard.h"

#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "edits/TexelWriting.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"

namespace tb {
namespace {

Result<Texture> copyToArray(const Texture& texture, const Region& region, PixelWork& work)
{
    const Format format = texture.array->format();
    const ArrayPtr copy =
        TB_TRY(work.temporary(checkRegion(texture.descriptor(), region) ? format : format.decoded(), region.size));
    TB_TRY(work.transform({texture.array.get(), region}, wholeLevel(*copy), {texture.tags}));
    return Texture{copy, texture.tags};
}

Descriptor descriptorOfImages(const Descriptor& whole, const Region& images)
{
    const size_t count = images.size.depth;
    const bool areCubes = isCube(whole.shape()) && images.z % kFaces == 0 && count % kFaces == 0;
    Shape shape = whole.shape();
    if (areCubes)
        shape = count > kFaces ? Shape::CubemapLayered : Shape::Cubemap;
    else if (count == 1 && !isInLinearMemory(shape))
        shape = isOneDimensional(shape) ? Shape::OneD : Shape::TwoD;
    else if (isCube(shape))
        shape = Shape::TwoDLayered;
    const bool hasMips = images.level == 0 && whole.shape() != Shape::ThreeD;
    return Descriptor::of(shape, images.size, areCubes ? count / kFaces : count, whole.format, 0,
                          hasMips ? whole.mipLevels : 0);
}

struct CopyEdit {
    std::optional<TexelPlace> at;
    EditPart to; ///< What it leaves out is as in `part`.
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "copy", .title = "Copy", .help = "Copies the part to another place in the array."};
    static constexpr bool kOnlyMoves = true;

    EditParameters parameters()
    {
        return {parameter("at=X,Y", at, parseTexelPlace, texelPlaceText), optionalParameter("to-level=N", to.level),
                optionalParameter("to-layer=N", to.layer), parameter("to-face=F", to.face, parseFace, faceName),
                partParameter(part)};
    }

    Result<void> apply(Change& change) const
    {
        if (part.level == kEveryLevel)
            return fail(ErrorKind::BadArgument, "A copy is of one mip level, not of all.");
        const Region from = TB_TRY(findTarget(change.descriptor(), part)).regions.front();
        const EditPart images{.level = to.level ? to.level : part.level,
                              .layer = to.layer ? to.layer : part.layer,
                              .face = to.face ? to.face : part.face,
                              .slices = to.layer || to.face ? std::nullopt : part.slices,
                              .channels = part.channels};
        const EditTarget corner =
            TB_TRY(findTexel(change.descriptor(), images, at.value_or(TexelPlace{from.x, from.y, 0})));
        PixelWork work(change.device(), change.progress());
        return pasteInto(change, TB_TRY(copyToArray(change.texture(), from, work)), corner);
    }
};

} // namespace

Result<Snapshot> copyRegion(const Texture& texture, const Region& region, SpillStore& store, Device& device,
                            Progress& progress)
{
    PixelWork work(device, progress);
    return takeSnapshot(TB_TRY(copyToArray(texture, region, work)), store, device, progress);
}

Result<Snapshot> copyImages(const Texture& texture, const Region& images, SpillStore& store, Device& device,
                            Progress& progress)
{
    const Descriptor& whole = texture.descriptor();
    const Descriptor descriptor = withSurfaceWhereLegal(descriptorOfImages(whole, images), device.limits());
    Regions levels;
    for (size_t level = 0; level < descriptor.levelCount(); ++level)
        levels.push_back(wholeImages(whole, images.level + level, images.z, images.size.depth));
    Patches patches = TB_TRY(readPatches(*texture.array, levels, store, device, progress));
    for (Patch& patch : patches) {
        patch.region.level -= images.level;
        patch.region.z -= images.z;
    }
    return Snapshot{descriptor, texture.tags, std::move(patches)};
}

Result<void> writeConverted(Change& change, const Texture& source, const Region& region, const Region& target,
                            unsigned channels, PixelWork& work)
{
    TB_TRY(change.willWrite({target}));
    const Tags& tags = change.texture().tags;
    const texel::Orientation flips = source.tags.upright().then(tags.upright());
    const ArrayRegion from{source.array.get(), unflipped(source.descriptor(), region, flips)};
    const ArrayRegion to{&change.array(), target};
    ValueHandling values{source.tags, {.keepValues = change.keepsValues(), .mixesGray = true}, tags};
    if (mayKeepCodes(from.array->format(), source.tags, to.array->format(), values.options))
        values.options.codesFit = TB_TRY(codesFit(source, to.array->format(), work));
    if (from.array->format() == to.array->format() && channels == kEveryChannel)
        return work.transform(from, to, values, flips);
    const size_t clampedBefore = work.clamped();
    TB_TRY(modifyChannels(change, target, channels, work,
                          [&](const ArrayRegion& texels) { return work.transform(from, texels, values, flips); }));
    const bool mayClamp = change.keepsValues() || source.tags.isColor() || source.tags.content == Content::Normal;
    if (mayClamp || work.clamped() == clampedBefore)
        return {};
    return fail(ErrorKind::BadArgument, Remedy{Setting::Clamping},
                "Some of the input's values do not fit {}. Give the array a format that holds them, or bring "
                "them into its range first.",
                to.array->format().name());
}

Result<void> pasteInto(Change& change, const Texture& source, const EditTarget& corner)
{
    const Region& place = corner.regions.front();
    const Extent level = change.descriptor().levelExtent(place.level);
    const Extent size = source.descriptor().levelExtent(0);
    const auto fitting = [](size_t length, size_t start, size_t limit) {
        return start < limit ? std::min(length, limit - start) : 1;
    };
    Region target = place;
    target.size = {fitting(size.width, place.x, level.width), fitting(size.height, place.y, level.height),
                   fitting(size.depth, place.z, level.depth)};
    PixelWork work(change.device(), change.progress());
    TB_TRY(writeConverted(change, source, {0, 0, 0, 0, target.size}, target, corner.channels, work));
    work.noteLosses(change.array().format(), change.notes());
    if (target.size != size)
        change.notes().push_back(fmt::format("{}x{}x{} of the {}x{}x{} texels fit, and were pasted.", target.size.width,
                                             target.size.height, target.size.depth, size.width, size.height,
                                             size.depth));
    return corner.mipsFollow ? followInMips(change, {target}, work) : Result<void>();
}

Result<void> PasteEdit::apply(Change& change) const
{
    const ArrayPtr texels = TB_TRY(change.device().createTemporary(clip.descriptor));
    TB_TRY(writePatches(*texels, clip.patches, change.device()));
    return pasteInto(change, {texels, clip.tags}, {{corner}});
}

std::vector<EditKind> clipboardEdits()
{
    return {kindOf<CopyEdit>()};
}

} // namespace tb
