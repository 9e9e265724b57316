#include "document/History.h"

#include <algorithm>

namespace tb {
namespace {

LayerMoves reversed(const LayerMoves& moves)
{
    LayerMoves back{moves.origins.size(), std::vector<std::optional<size_t>>(moves.layersBefore)};
    for (size_t layer = 0; layer < moves.origins.size(); ++layer) {
        if (const std::optional<size_t> origin = moves.origins[layer]; origin && !back.origins[*origin])
            back.origins[*origin] = layer;
    }
    return back;
}

} // namespace

std::optional<LayerMoves> History::layerMovesSince(size_t then) const
{
    std::optional<LayerMoves> all;
    for (size_t index = std::min(then, position); index < std::max(then, position); ++index) {
        if (!steps[index].layerMoves)
            continue;
        LayerMoves next = *steps[index].layerMoves;
        if (all && all->origins.size() != next.layersBefore)
            return std::nullopt;
        if (all) {
            next.layersBefore = all->layersBefore;
            for (std::optional<size_t>& origin : next.origins)
                origin = origin ? all->origins[*origin] : std::nullopt;
        }
        all = std::move(next);
    }
    return all && then > position ? reversed(*all) : all;
}

} // namespace tb
