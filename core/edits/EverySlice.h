#pragma once

#include "document/Edit.h"

namespace tb {

/// Applies an edit of texels to each slice of an array's tensor, and to all its channels, as one step.
struct EverySliceEdit {
    Edit edit;

    std::string name() const { return edit.name(); }
    Result<void> apply(Change& change) const;
};

} // namespace tb
