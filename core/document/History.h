#pragma once

#include "document/Edit.h"

#include <optional>
#include <vector>

namespace tb {

struct SliceInfo;

/// How an edit has rearranged the layers of an array, which are cubes in a cubemap and slices in a volume.
struct LayerMoves {
    size_t layersBefore = 0;
    /// For each layer afterwards, the one that it was taken from. None for a new one.
    std::vector<std::optional<size_t>> origins;
};

/// One entry of a document's history. It holds no texels and no array.
struct HistoryStep {
    std::string name;
    size_t bytes = 0;        ///< That the history keeps for it.
    std::string otherDevice; ///< For a move: where undoing it, or redoing it, takes the array.
    /// As Edit::forHistory() gives them: several for a stroke, and none for a move. They are shared, because the
    /// history is copied after each dab of a stroke.
    std::shared_ptr<const std::vector<Edit>> edits = std::make_shared<std::vector<Edit>>();
    std::shared_ptr<const LayerMoves> layerMoves; ///< Null unless it inserts, deletes or moves layers.
    std::shared_ptr<const SliceInfo> slice;       ///< The one that it edited. Null unless the array showed a tensor.
};

struct History {
    std::vector<HistoryStep> steps;
    size_t position = 0; ///< The steps before it are done, and the rest undone.
    /// Equal for equal contents reached by undo and redo, and 0 for the array as it was opened.
    size_t version = 0;

    /// From the array as it was at another position to the present one. Empty where no step in between has moved
    /// layers, or their moves do not follow on from each other.
    std::optional<LayerMoves> layerMovesSince(size_t then) const;
};

} // namespace tb
