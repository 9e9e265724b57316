#include "import/ImportPreview.h"

#include "document/Texture.h"

#include <algorithm>

namespace tb {

size_t cubePreviewSide(size_t faces, size_t side)
{
    while (side > 32 && faces * side * side > 16 * kMiB)
        side /= 2;
    return side;
}

Result<Texture> loadPreview(ImportRequest request, const ImportPlan& plan, size_t side, Device& device,
                            Progress& progress)
{
    const Descriptor images = plan.beforeFlattening.value_or(plan.descriptor);
    const Extent size = images.size();
    if (plan.beforeFlattening)
        request.shape.reset();
    if (isCube(images.shape()))
        side = cubePreviewSide(images.depth, side);
    const size_t longest = std::max({size.width, size.height, side});
    request.size = {std::max<size_t>(size.width * side / longest, 1),
                    std::max<size_t>(size.height * side / longest, 1)};
    // The file must be read as the plan read it, whatever shape the preview has.
    const bool isOneFile = std::ranges::count(plan.parts, size_t{0}, &ImportPart::level) == 1;
    if (isOneFile && !plan.grid)
        request.reading.shape = request.shape.value_or(plan.parts.front().file.decoder.descriptor.shape());
    request.grid = plan.grid.value_or(kWholePicture);
    if (isCube(images.shape()))
        request.layout = plan.layout;
    request.levelFiles = plan.levelFiles > 0;
    request.shape = isCube(images.shape()) ? Shape::CubemapLayered : Shape::TwoDLayered;
    if (!isCube(images.shape()) || isProjection(plan.layout))
        request.layers = 1;
    // Only one image of a stack is read, so that a stack too large for the device has a preview too.
    if (!isCube(images.shape()) && images.depth > 1) {
        Selection& selection = request.selection;
        const size_t first = selection.slices ? selection.slices->first : images.depth / 2;
        selection.slices = {first, first + 1};
    }
    request.mipLevels = 0;
    request.format = plan.descriptor.format.decoded();
    request.flags.reset();
    request.pitch.reset();
    auto listener = device.setTransferListener({});
    auto made = loadArray(std::move(request), device, progress);
    device.setTransferListener(std::move(listener));
    return TB_TRY(std::move(made)).texture;
}

} // namespace tb
