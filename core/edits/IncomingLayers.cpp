#include "edits/IncomingLayers.h"

#include "edits/Clipboard.h"
#include "edits/MipFollowing.h"
#include "import/Import.h"
#include "model/Validation.h"
#include "pixels/CubeImages.h"

namespace tb {
namespace {

/// The images of `texture` that are the picked cube or image, or all of them.
IncomingLayers pickedLayers(Texture texture, const InputPlan& plan, const InputSlot& slot, std::optional<size_t> from)
{
    const size_t each = slot.imagesPerLayer();
    const Region images = from ? wholeImages(texture.descriptor(), plan.firstLevel, *from * each, each)
                               : wholeLevel(texture.descriptor(), plan.firstLevel);
    return {std::move(texture), images, plan.levels};
}

Result<IncomingLayers> readIncomingFiles(const InputPlan& plan, const InputSlot& slot, std::optional<size_t> from,
                                         bool keepsValues, PixelWork& work)
{
    ImportRequest request = plan.request;
    const size_t levels = plan.firstLevel + plan.levels;
    request.mipLevels = levels > 1 ? levels : 0;
    request.keepValues = keepsValues;
    if (plan.needsScaling || isProjection(plan.layout))
        request.size = {slot.size.width, slot.size.height};
    // A stack may be far larger than the device, so only the picked image is read.
    if (from && plan.layers > 1 && levels == 1 && request.grid == kWholePicture && !isCube(plan.descriptor.shape())) {
        request.selection.slices = {*from, *from + 1};
        from.reset();
    }
    const ImportPlan import = TB_TRY(planImport(request, work.device().limits()));
    LoadedArray loaded = TB_TRY(runImport(import, work.device(), work.progress()));
    IncomingLayers incoming = pickedLayers(std::move(loaded.texture), plan, slot, from);
    incoming.notes = std::move(loaded.notes);
    return incoming;
}

/// With the flags that suit this device, which need not be the one that the texels came from.
Result<ArrayPtr> temporaryLike(Descriptor descriptor, Device& device)
{
    descriptor.flags &= flag::kShape | flag::kVideo;
    return device.createTemporary(withSurfaceWhereLegal(descriptor, device.limits()));
}

/// Panoramas are turned and mirrored on the way.
Result<void> gatherUpright(const Texture& images, ArrayRegion image, const ArrayRegion& faces, CubeLayout layout,
                           const InputReading& reading, PixelWork& work)
{
    ArrayPtr upright;
    if (images.tags.upright() != texel::Orientation{}) {
        upright = TB_TRY(work.temporary(images.array->format().decoded(), image.region.size));
        TB_TRY(work.transform(image, wholeLevel(*upright), {images.tags}, images.tags.upright()));
        image = wholeLevel(*upright);
    }
    return gatherCube(image, faces, layout, equirectFor(reading.yawDegrees, reading.mirror), {images.tags}, work);
}

/// Each image becomes a cube, with the levels that the plan takes.
Result<Texture> cubesFromLayout(const Texture& images, const InputPlan& plan, const InputSlot& slot,
                                const InputReading& reading, PixelWork& work)
{
    const Descriptor& held = images.descriptor();
    const size_t count = held.levelExtent(0).depth;
    const size_t levels = plan.firstLevel + plan.levels;
    // Where a later level comes first, the plan has that level's size.
    const size_t side = plan.firstLevel > 0 ? slot.array.width : plan.size.value_or(slot.size).width;
    Texture cubes{nullptr, images.tags};
    cubes.array =
        TB_TRY(temporaryLike(Descriptor::of(count > 1 ? Shape::CubemapLayered : Shape::Cubemap, {side, side, 1}, count,
                                            held.format.decoded(), 0, levels > 1 ? levels : 0),
                             work.device()));
    cubes.tags.orientation.clear();
    for (size_t level = 0; level < levels; ++level) {
        for (size_t index = 0; index < count; ++index)
            TB_TRY(gatherUpright(images, wholeImages(*images.array, level, index, 1),
                                 wholeImages(*cubes.array, level, index * kFaces, kFaces), *plan.layout, reading,
                                 work));
    }
    return cubes;
}

/// Flips every image from left to right. Negating a cube's X also swaps its two X faces.
Result<Texture> mirroredImages(const Texture& texture, bool areCubes, PixelWork& work)
{
    Descriptor plain = texture.descriptor();
    plain.format = plain.format.decoded();
    const ArrayPtr mirrored = TB_TRY(temporaryLike(plain, work.device()));
    for (size_t level = 0; level < plain.levelCount(); ++level) {
        for (size_t image = 0; image < plain.levelExtent(level).depth; ++image) {
            const size_t source = areCubes && image % kFaces < 2 ? image ^ 1U : image;
            TB_TRY(work.transform(wholeImages(*texture.array, level, source, 1),
                                  wholeImages(*mirrored, level, image, 1), {texture.tags},
                                  texel::Orientation().mirrored()));
        }
    }
    return Texture{mirrored, texture.tags};
}

} // namespace

Result<IncomingLayers> readIncoming(const LayerSource& source, const InputPlan& plan, const InputSlot& slot,
                                    const InputReading& reading, bool keepsValues, Device& device, Progress& progress)
{
    PixelWork work(device, progress);
    const auto* held = std::get_if<Snapshot>(&source);
    if (held == nullptr)
        return readIncomingFiles(plan, slot, reading.from, keepsValues, work);
    Texture texture{nullptr, held->tags};
    texture.array = TB_TRY(temporaryLike(held->descriptor, device));
    TB_TRY(writePatches(*texture.array, held->patches, device));
    if (plan.layout.value_or(CubeLayout::Faces) != CubeLayout::Faces)
        texture = TB_TRY(cubesFromLayout(texture, plan, slot, reading, work));
    if (reading.mirror && !isProjection(plan.layout))
        texture = TB_TRY(mirroredImages(texture, slot.takesCubes, work));
    return pickedLayers(std::move(texture), plan, slot, reading.from);
}

Result<void> writeIncoming(Change& change, const IncomingLayers& incoming, const EditTarget& target)
{
    std::ranges::copy(incoming.notes, std::back_inserter(change.notes()));
    PixelWork work(change.device(), change.progress());
    Region from = incoming.images;
    Region to = target.regions.front();
    // The input's own levels would be of another kind than those that a recipe makes.
    const size_t levels = target.mipsFollow && change.texture().tags.mips ? 1 : incoming.levels;
    for (size_t level = 0; level < levels; ++level) {
        if (level > 0) {
            from = wholeImages(incoming.texture.descriptor(), from.level + 1, from.z, from.size.depth);
            to = wholeImages(change.descriptor(), to.level + 1, to.z, to.size.depth);
        }
        TB_TRY(writeConverted(change, incoming.texture, from, to, target.channels, work));
    }
    work.noteLosses(change.array().format(), change.notes());
    return target.mipsFollow ? followBelow(change, to, work) : Result<void>();
}

} // namespace tb
