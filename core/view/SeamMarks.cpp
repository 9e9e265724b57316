#include "view/SeamMarks.h"

#include "measure/Seams.h"

#include <cmath>

namespace tb {

Annotations seamAnnotations(const Composition& shown, const Descriptor& descriptor, const SeamReport& report)
{
    Annotations annotations;
    for (const Seam& seam : report.seams) {
        for (size_t end = 0; end < 2; ++end) {
            const FaceSide side = seam.sides[end];
            for (const ScreenRect& r : shown.outline(
                     sideOfFace(descriptor, shown.view.level, report.cube * kFaces + seam.faces[end], side))) {
                const bool isRow = side == FaceSide::Top || side == FaceSide::Bottom;
                const double inward = (side == FaceSide::Top || side == FaceSide::Left ? 1 : -1) * shown.pixelRatio;
                const double edge = isRow ? (inward > 0 ? r.top : r.bottom) : (inward > 0 ? r.left : r.right);
                const auto point = [&](double share, double inset) {
                    return isRow ? ScreenPoint{std::lerp(r.left, r.right, share), edge + inset * inward}
                                 : ScreenPoint{edge + inset * inward, std::lerp(r.top, r.bottom, share)};
                };
                const texel::Pixel color = seam.isBad() ? 0xffff4038 : 0xff70e080;
                if (seam.isBad())
                    annotations.lines.push_back({{point(0, 1.5), point(1, 1.5)}, color, 3});
                annotations.labels.push_back({fmt::format("{:.{}f}", seam.score, seam.score < 10 ? 1 : 0),
                                              point(0.5, isRow ? 14 : 20), Annotations::Label::Center,
                                              Annotations::Label::Tag, color});
            }
        }
    }
    return annotations;
}

} // namespace tb
