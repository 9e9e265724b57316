// One face, layer or slice.

#include "model/DescriptorText.h"
#include "view/Sheet.h"

namespace tb {
namespace {

SheetCells oneImage(const Descriptor& descriptor, const ViewSettings& view)
{
    return {cellOfImage(descriptor, view, shownImage(descriptor, view),
                        std::string(isCube(descriptor.shape()) ? faceLabel(view.face) : ""))};
}

} // namespace

extern const ViewModeRow kImageMode{
    .name = "image",
    .action = "modeImage",
    .title = "One Image",
    .key = '1',
    .suits = [](const Descriptor&) { return true; },
    .imagesAcross = 1,
    .imagesDown = 1,
    .layOut = oneImage,
};

} // namespace tb
