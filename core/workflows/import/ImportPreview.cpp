#include "workflows/import/ImportPreview.h"

#include <algorithm>

namespace tb {

Result<Texture> loadPreview(ImportRequest request, const ImportPlan& plan, size_t side, Device& device,
                            Progress& progress)
{
    const Extent size = plan.descriptor.size();
    const size_t longest = std::max({size.width, size.height, side});
    request.size = {std::max<size_t>(size.width * side / longest, 1),
                    std::max<size_t>(size.height * side / longest, 1)};
    request.shape = isCube(plan.descriptor.shape()) ? Shape::CubemapLayered : Shape::TwoDLayered;
    request.layers = 1;
    request.mipLevels = 0;
    request.format = plan.descriptor.format.decoded();
    request.flags.reset();
    auto listener = device.setTransferListener({});
    auto made = importRecipe(std::move(request))(device, progress);
    device.setTransferListener(std::move(listener));
    return TB_TRY(std::move(made)).texture;
}

} // namespace tb
