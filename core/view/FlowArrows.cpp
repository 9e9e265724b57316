#include "view/FlowArrows.h"

#include "measure/Readout.h"
#include "texel/Packing.h"

#include <complex>

namespace tb {

bool hasFlowArrows(const texel::Tone& tone, const texel::Panel& panel, double pixelRatio)
{
    constexpr double kLeastPixels = 16;
    return tone.mapping == texel::Mapping::Flow && panel.axes == texel::PlaneAxes::XY &&
           std::max(panel.texelsPerPixelX, panel.texelsPerPixelY) * kLeastPixels * pixelRatio <= 1;
}

void addFlowArrows(const TexelPatch& patch, const texel::Tone& tone, const texel::Panel& panel,
                   Annotations& annotations)
{
    const Region& region = patch.region;
    const Encoding encoding = patch.format.encoding();
    const double side = 0.9 / std::max(panel.texelsPerPixelX, panel.texelsPerPixelY);
    for (size_t index = 0; index < patch.texels.size(); ++index) {
        const texel::Double4 value =
            texel::codesToValues(encoding, texel::unpack<double>(encoding, patch.texels[index]));
        std::complex<double> along =
            std::complex(value[0], value[1]) * double{panel.range.scale != 0 ? panel.range.scale : tone.scale};
        along *= side / std::max(std::abs(along), 1.0);
        if (!(std::abs(along) >= 2) || std::max(std::abs(value[0]), std::abs(value[1])) > 1e9)
            continue;
        const size_t row = index / region.size.width;
        const ScreenPoint center = pointAt(panel, {static_cast<float>(region.x + index % region.size.width) + 0.5F,
                                                   static_cast<float>(region.y + row) + 0.5F, 0});
        const auto at = [&](std::complex<double> share) {
            return ScreenPoint{center.x + (share * along).real(), center.y + (share * along).imag()};
        };
        annotations.lines.push_back({{at(-0.5), at(0.5), at({0.2, 0.18}), at(0.5), at({0.2, -0.18})}, 0xe0000000});
    }
}

} // namespace tb
