#include "view/Annotations.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

void addPiecesWithin(const Annotations::Line& line, double left, double right, std::vector<Annotations::Line>& pieces)
{
    bool isInside = false;
    for (size_t index = 1; index < line.points.size(); ++index) {
        const ScreenPoint from = line.points[index - 1];
        const ScreenPoint to = line.points[index];
        if (std::max(from.x, to.x) < left || std::min(from.x, to.x) > right)
            continue;
        const auto cut = [&](ScreenPoint end) {
            const double x = std::clamp(end.x, left, right);
            return x == end.x ? end : ScreenPoint{x, std::lerp(from.y, to.y, (x - from.x) / (to.x - from.x))};
        };
        if (!isInside)
            pieces.push_back({{cut(from)}, line.color, line.width, line.isDashed});
        pieces.back().points.push_back(cut(to));
        isInside = to.x >= left && to.x <= right;
    }
}

} // namespace

void Annotations::append(const Annotations& more)
{
    swatches.insert(swatches.end(), more.swatches.begin(), more.swatches.end());
    lines.insert(lines.end(), more.lines.begin(), more.lines.end());
    labels.insert(labels.end(), more.labels.begin(), more.labels.end());
}

Annotations Annotations::within(double left, double right) const
{
    Annotations part;
    for (Swatch swatch : swatches) {
        swatch.area.left = std::max(swatch.area.left, left);
        swatch.area.right = std::min(swatch.area.right, right);
        if (swatch.area.left < swatch.area.right)
            part.swatches.push_back(swatch);
    }
    for (const Line& line : lines)
        addPiecesWithin(line, left, right, part.lines);
    for (const Label& label : labels) {
        if (label.at.x >= left && label.at.x < right)
            part.labels.push_back(label);
    }
    return part;
}

} // namespace tb
