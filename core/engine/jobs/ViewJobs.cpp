#include "engine/jobs/ViewJobs.h"

#include "edits/Clipboard.h"
#include "engine/JobContext.h"
#include "pixels/PixelWork.h"
#include "view/AutoRange.h"
#include "view/ShownTexels.h"
#include "view/Tones.h"

namespace tb {
namespace {

Result<QImage> drawImage(const Texture& texture, const Scene& scene, Device& device)
{
    const Frame frame = TB_TRY(device.draw(*texture.array, scene));
    return QImage(reinterpret_cast<const uchar*>(frame.pixels()), frame.width, frame.height, QImage::Format_RGB32)
        .copy();
}

Result<QImage> pictureOf(const Texture& texture, Region region, const ViewSettings& view, Device& device,
                         Progress& progress)
{
    constexpr size_t kLongestSide = 8192;
    region.size = {std::min(region.size.width, kLongestSide), std::min(region.size.height, kLongestSide), 1};
    const texel::Int3 size = forKernels(region.size);
    const Format format = texture.array->format();
    if (view.range || view.colorMap != ColorMap::None) {
        Scene scene{
            size.x, size.y, 0, {{.tone = toneFor(format, texture.tags, view, 1), .yuv = {texture.tags.yuvColor()}}}};
        scene.layers.front().panels.push_back({.area = {0, 0, size.x, size.y},
                                               .level = static_cast<int>(region.level),
                                               .size = forKernels(texture.descriptor().levelExtent(region.level)),
                                               .image = static_cast<int>(region.z),
                                               .firstColumn = static_cast<int>(region.x),
                                               .firstRow = static_cast<int>(region.y)});
        return drawImage(texture, scene, device);
    }
    PixelWork work(device, progress);
    const ArrayPtr bytes = TB_TRY(work.temporary({}, region.size));
    const Tags shown =
        isShownAsLight(format, texture.tags) ? withAlpha(asSrgb(texture.tags), Alpha::Straight) : texture.tags;
    TB_TRY(work.transform({texture.array.get(), region}, wholeLevel(*bytes), {texture.tags, {.normalize = true}, shown},
                          texture.tags.upright()));
    QImage picture(size.x, size.y, QImage::Format_RGBA8888);
    TB_TRY(device.readBack(wholeLevel(*bytes), std::as_writable_bytes(std::span(picture.bits(), picture.sizeInBytes())),
                           {.logged = false}));
    return picture;
}

} // namespace

Result<DrawnView> DrawFrame::run(JobContext& context) const
{
    return drawView(context.arrays, composition, context.device, context.progress);
}

Result<QImage> DrawThumbnail::run(JobContext& context) const
{
    return drawImage(context.texture(), scene, context.device);
}

Result<TexelReadout> ReadTexel::run(JobContext& context) const
{
    return readTexel(context.texture(), texel.level, texel.place, context.device);
}

Result<float> ReadError::run(JobContext& context) const
{
    const TexelPatch patch = TB_TRY(readShownTexels(context.arrays, layer, texel.region(), context.device));
    return texel::bitCast<float>(patch.texels.front()[0]);
}

Result<TexelPatch> ReadTexels::run(JobContext& context) const
{
    TexelPatch patch = TB_TRY(readTexels(context.texture(), region, context.device));
    TB_TRY(addExactTexts(context.texture(), patch));
    return patch;
}

Result<FetchExplanation> ExplainFetch::run(JobContext& context) const
{
    return explainFetch(*context.texture().array, sampling, point, context.device);
}

Result<std::optional<ValueRange>> FindAutoRange::run(JobContext& context) const
{
    return findAutoRange(context.texture(), view, context.device, context.progress);
}

Result<std::shared_ptr<const std::vector<ValueRange>>> FindImageRanges::run(JobContext& context) const
{
    return findImageRanges(context.texture(), view, context.device, context.progress);
}

Result<std::optional<FoundMark>> FindMarked::run(JobContext& context) const
{
    return findMarked(context.texture(), view, search, context.device, context.progress);
}

Result<CopiedTexels> CopyTexels::run(JobContext& context) const
{
    const Snapshot exact =
        TB_TRY(copyRegion(context.texture(), region, context.store, context.device, context.progress));
    const QImage picture = TB_TRY(pictureOf(context.texture(), region, view, context.device, context.progress));
    return CopiedTexels{exact, picture};
}

} // namespace tb
