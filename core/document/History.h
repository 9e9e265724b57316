#pragma once

#include "document/Edit.h"

#include <vector>

namespace tb {

/// One entry of a document's history. It holds no texels and no array.
struct HistoryStep {
    std::string name;
    size_t bytes = 0;        ///< That the history keeps for it.
    std::string otherDevice; ///< For a move: where undoing it, or redoing it, takes the array.
    /// As Edit::forHistory() gives them: several for a stroke, and none for a move. They are shared, because the
    /// history is copied after each dab of a stroke.
    std::shared_ptr<const std::vector<Edit>> edits = std::make_shared<std::vector<Edit>>();
};

struct History {
    std::vector<HistoryStep> steps;
    size_t position = 0; ///< The steps before it are done, and the rest undone.
    /// Equal for equal contents reached by undo and redo, and 0 for the array as it was opened.
    size_t version = 0;
};

} // namespace tb
