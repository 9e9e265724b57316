#pragma once

// Edits of every slice of a tensor.

#include "document/Document.h"
#include "import/TensorInput.h"

namespace tb {

/// Applies the user's steps to the document of one slice, on the device that it is on.
using EditSlice = std::function<Result<void>(Document&, Device&)>;

/// Edits the slice that `choice` picks, or else each in turn, and all channels unless it picks some. A slice that the
/// device cannot hold is edited on the host. The result is empty where the steps leave no tensor, as a change of format
/// does.
Result<std::optional<TaggedSlice>> editTensor(const TaggedSlice& whole, const SliceChoice& choice,
                                              const EditSlice& edit, Device& device, Progress& progress);

/// Each entry is edited as it is opened, and fails if that changes its shape or type. Empty ones stay as they are. The
/// result borrows the arguments.
TensorFile withEntriesEdited(const TensorInput& tensors, const ImportRequest& input, const EditSlice& edit,
                             Device& device);

} // namespace tb
