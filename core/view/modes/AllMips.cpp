// One image in every mip level, each scaled to the same size.

#include "model/DescriptorText.h"
#include "view/Sheet.h"

namespace tb {
namespace {

SheetCells gridOfLevels(const Descriptor& descriptor, const ViewSettings& view)
{
    SheetCells cells;
    ViewSettings each = view;
    for (each.level = 0; each.level < descriptor.levelCount(); ++each.level) {
        const std::string size =
            sizeText(Descriptor::of(descriptor.shape(), descriptor.levelExtent(each.level), 1, {}));
        cells.push_back(
            cellOfImage(descriptor, each, shownImage(descriptor, each), fmt::format("Mip {}: {}", each.level, size)));
    }
    arrangeInGrid(cells, 1);
    return cells;
}

} // namespace

extern const ViewModeRow kAllMipsMode{
    .name = "mips",
    .action = "modeAllMips",
    .title = "All Mips",
    .key = 'M',
    .suits = [](const Descriptor& descriptor) { return descriptor.levelCount() > 1; },
    .whyUnsuited = "The array has only one mip level.",
    .subject = ViewSubject::AllLevels,
    .layOut = gridOfLevels,
};

} // namespace tb
