#include "engine/jobs/FigureJobs.h"

#include "document/SliceTexture.h"
#include "engine/JobContext.h"
#include "live/ShownTexture.h"
#include "model/DescriptorText.h"
#include "view/FigurePainter.h"

#include <QBuffer>
#include <QImage>

namespace tb {
namespace {

Result<Texture> versionLike(const Texture& own, const ArrayVersion& version, JobContext& context)
{
    if (std::holds_alternative<std::monostate>(version))
        return own;
    const auto* files = std::get_if<ImportRequest>(&version);
    const LoadedArray loaded =
        TB_TRY(files != nullptr ? loadArray(*files, context.device, context.progress)
                                : loadShown(*std::get<ShownPtr>(version), nullptr, context.device, context.progress));
    Texture texture = TB_TRY(slicedLike(loaded.texture, own, context.device, context.progress));
    texture.tags = own.tags;
    return texture;
}

Result<void> checkStillFits(const Descriptor& found, const Descriptor& shown)
{
    if (found.format != shown.format || found.levelExtent(0) != shown.levelExtent(0) ||
        found.levelCount() != shown.levelCount())
        return fail(ErrorKind::BadArgument, "One step is {}, and the pane shows {}.", summary(found), summary(shown));
    return {};
}

Result<std::vector<Texture>> sourcesAtStep(const PaneAtStep& step, JobContext& context)
{
    std::vector<Texture> inputs = context.arrays;
    for (size_t index = 0; index < step.versions.size(); ++index)
        inputs[index] = TB_TRY(versionLike(inputs[index], step.versions[index], context));
    std::vector<Texture> sources =
        TB_TRY(sourcesInSeries(step.pane, inputs, step.series, step.index, context.device, context.progress));
    const PaneContents& contents = step.pane.contents;
    TB_TRY(checkStillFits(sources.front().descriptor(), contents.descriptor));
    if (contents.second)
        TB_TRY(checkStillFits(sources[1].descriptor(), contents.second->descriptor));
    if (contents.overlay)
        TB_TRY(checkStillFits(sources.back().descriptor(), contents.overlay->descriptor));
    return sources;
}

} // namespace

Result<SeriesRanges> FindStepRanges::run(JobContext& context) const
{
    const std::vector<Texture> sources = TB_TRY(sourcesAtStep(step, context));
    return findRanges(step.pane, step.series, sources, context.device, context.progress);
}

Result<DrawnView> DrawStep::run(JobContext& context) const
{
    const std::vector<Texture> sources = TB_TRY(sourcesAtStep(step, context));
    return drawView(sources, composition, context.device, context.progress);
}

Result<PaintedFigure> PaintFigure::run(JobContext& /*context*/) const
{
    const Frame picture = TB_TRY(paintFigure(figure, drawn));
    const QImage image(reinterpret_cast<const uchar*>(picture.pixels()), picture.width, picture.height,
                       QImage::Format_RGB32);
    QBuffer file;
    if (makesPng && !image.save(&file, "PNG"))
        return fail(ErrorKind::WriteFailed, "The figure could not be encoded as PNG.");
    return PaintedFigure{picture, file.data().toStdString()};
}

} // namespace tb
