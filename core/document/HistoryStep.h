#pragma once

#include "document/Edit.h"

#include <vector>

namespace tb {

/// One entry of a document's history. It holds no texels and no array.
struct HistoryStep {
    std::string name;
    size_t bytes = 0;        ///< That the history keeps for it.
    std::string otherDevice; ///< For a move: where undoing it, or redoing it, takes the array.
    std::vector<Edit> edits; ///< As Edit::forHistory() gives them: several for a stroke, and none for a move.
};

} // namespace tb
