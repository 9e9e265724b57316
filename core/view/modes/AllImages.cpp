// A contact sheet of every face, layer or slice of one level.

#include "model/DescriptorText.h"
#include "view/Sheet.h"

namespace tb {
namespace {

const char* titleOfAllImages(Shape shape)
{
    if (isCube(shape))
        return "All Faces";
    return shape == Shape::ThreeD ? "All Slices" : "All Layers";
}

SheetCells gridOfImages(const Descriptor& descriptor, const ViewSettings& view)
{
    const Shape shape = descriptor.shape();
    SheetCells cells;
    for (size_t image = 0; image < descriptor.levelExtent(view.level).depth; ++image) {
        const std::string cube = isLayered(shape) ? fmt::format("{} ", image / kFaces) : "";
        cells.push_back(
            cellOfImage(descriptor, view, image,
                        isCube(shape) ? cube + std::string(faceLabel(image % kFaces)) : std::to_string(image)));
    }
    arrangeInGrid(cells, shape == Shape::CubemapLayered && descriptor.layers() > 1 ? kFaces : 1);
    return cells;
}

} // namespace

extern const ViewModeRow kAllImagesMode{
    .name = "sheet",
    .action = "modeAllImages",
    .title = "All Faces, Layers or Slices",
    .titleFor = titleOfAllImages,
    .key = '9',
    .suits = [](const Descriptor& descriptor) { return descriptor.depth > 1; },
    .subject = ViewSubject::AllImages,
    .layOut = gridOfImages,
};

} // namespace tb
