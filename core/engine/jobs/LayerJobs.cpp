#include "engine/jobs/LayerJobs.h"

#include "edits/Clipboard.h"
#include "edits/IncomingLayers.h"
#include "engine/JobContext.h"
#include "model/Validation.h"
#include "view/AutoRange.h"

#include <QPainter>

namespace tb {
namespace {

Result<QImage> crossPictureOf(const Region& cube, const ViewSettings& view, JobContext& context)
{
    constexpr size_t kLargestFace = 2048;
    const auto side = static_cast<int>(std::min(cube.size.width, kLargestFace));
    QImage cross(4 * side, 3 * side, QImage::Format_RGBA8888);
    if (cross.isNull())
        return fail(ErrorKind::OutOfMemory, "The machine ran out of host memory.");
    cross.fill(Qt::transparent);
    for (size_t face = 0; face < kFaces; ++face) {
        const CopyTexels copy{wholeImages(context.texture().descriptor(), cube.level, cube.z + face), view};
        const QImage picture = TB_TRY(copy.run(context)).picture;
        const LayoutCell cell = layoutCell(CubeLayout::HCross, face);
        QPainter painter(&cross);
        painter.setCompositionMode(QPainter::CompositionMode_Source);
        painter.drawImage(static_cast<int>(cell.column) * side, static_cast<int>(cell.row) * side,
                          picture.scaled(side, side, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    }
    return cross;
}

/// A small array with room for `layers` of the slot, in a format that needs no encoding.
Descriptor previewDescriptor(const InputSlot& slot, size_t layers)
{
    const size_t images = layers * slot.imagesPerLayer();
    size_t side = slot.takesCubes ? 256 : 1024;
    while (side > 16 && images * side * side > 2 * kMiB)
        side /= 2;
    const size_t longest = std::max({slot.size.width, slot.size.height, side});
    const Extent size{std::max<size_t>(slot.size.width * side / longest, 1),
                      std::max<size_t>(slot.size.height * side / longest, 1), layers};
    Shape shape = slot.takesCubes ? Shape::Cubemap : Shape::TwoD;
    if (layers > 1 && slot.array.shape() == Shape::ThreeD)
        shape = Shape::ThreeD;
    else if (layers > 1)
        shape = slot.takesCubes ? Shape::CubemapLayered : Shape::TwoDLayered;
    return Descriptor::of(shape, size, layers, slot.array.format.decoded());
}

Result<ViewSettings> previewView(const Texture& texture, const ViewSettings& ofArray, JobContext& context)
{
    ViewSettings view = TB_TRY(openingView(texture, context.device, context.progress));
    for (const ViewMode mode : viewModesFor(texture.descriptor())) {
        if (layerCount(texture.descriptor()) > 1 && viewModeRow(mode).subject == ViewSubject::AllImages)
            view.mode = mode;
    }
    // An automatic range will take in the new values.
    if (!ofArray.autoRange)
        view.range = ofArray.range;
    view.channels = ofArray.channels;
    view.exposure = ofArray.exposure;
    view.srgb = ofArray.srgb;
    view.colorMap = ofArray.colorMap;
    return view;
}

Result<InputPreview> drawInputPreview(const PreviewInput& asked, JobContext& context)
{
    Device& device = context.device;
    const Descriptor descriptor = previewDescriptor(asked.slot, asked.reading.from ? 1 : asked.plan.layers);
    InputSlot small = asked.slot;
    small.size = {descriptor.width, descriptor.height, 1};
    InputPlan plan = asked.plan;
    plan.levels = 1;
    plan.needsScaling |= small.size != asked.slot.size && plan.firstLevel == 0;
    IncomingLayers incoming =
        TB_TRY(readIncoming(asked.source, plan, small, asked.reading, false, device, context.progress));
    Notes notes = std::exchange(incoming.notes, {});

    const ArrayPtr array = TB_TRY(device.create(withSurfaceWhereLegal(descriptor, device.limits())));
    Change change({array, asked.tags}, nullptr, device, context.progress);
    TB_TRY(writeIncoming(change, incoming, {{wholeLevel(descriptor)}}));
    // What is left is the count of clamped values, which holds only for this size.
    if (!change.notes().empty())
        notes.push_back(fmt::format("Some values do not fit {}, and will be clamped.", asked.slot.array.format.name()));
    const ViewSettings view = TB_TRY(previewView(change.texture(), asked.view, context));
    DrawnView drawn = TB_TRY(drawView(change.texture(), compose(descriptor, asked.tags, view, asked.viewport), device));
    return InputPreview{std::move(drawn), std::move(notes)};
}

} // namespace

Result<Snapshot> CopyImages::run(JobContext& context) const
{
    TB_TRY(checkRegion(context.texture().descriptor(), images));
    return copyImages(context.texture(), images, context.store, context.device, context.progress);
}

Result<CopiedTexels> CopyLayer::run(JobContext& context) const
{
    Snapshot exact = TB_TRY(CopyImages{images}.run(context));
    if (images.size.depth == kFaces) {
        QImage cross = TB_TRY(crossPictureOf(images, view, context));
        return CopiedTexels{std::move(exact), std::move(cross)};
    }
    const CopyTexels copy{images, view};
    QImage picture = TB_TRY(copy.run(context)).picture;
    return CopiedTexels{std::move(exact), std::move(picture)};
}

Result<bool> InputLooksLikeCubes::run(JobContext& context) const
{
    return looksLikeCubes(inputs, context.device.limits());
}

Result<PlannedInput> PlanInputFiles::run(JobContext& context) const
{
    TB_TRY(context.progress.check());
    const std::uint64_t fingerprint = fingerprintOf(ImportRequest{inputs});
    InputPlan plan = TB_TRY(planInput(inputs, slot, reading, context.device.limits()));
    return PlannedInput{std::move(plan), fingerprint};
}

Result<InputPreview> PreviewInput::run(JobContext& context) const
{
    TB_TRY(context.progress.check());
    // The user has not asked for these copies.
    auto listener = context.device.setTransferListener({});
    Result<InputPreview> preview = catchingBadAlloc([&] { return drawInputPreview(*this, context); });
    context.device.setTransferListener(std::move(listener));
    return preview;
}

} // namespace tb
