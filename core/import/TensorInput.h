#pragma once

// The tensors of an input, for work on all their values that needs no array.

#include "import/ImportRequest.h"
#include "io/TensorDecoder.h"
#include "io/TensorFile.h"

namespace tb {

struct TensorInput {
    Path path;
    TensorFile file;
    /// The indices of the entries that the request covers: the one that it names, or else all that are not skipped.
    std::vector<size_t> chosen;

    bool hasSeveral() const { return chosen.size() > 1; }
};

/// Empty unless the input is one file of tensors, and the request does not ask for an array. Axes and the like belong
/// to one entry, so with them a file of several is refused.
Result<std::optional<TensorInput>> listInputTensors(const ImportRequest& request);

/// The slice of an entry that the request chooses, with the tags that it gives. It reads no values.
Result<ChosenSlice> describeEntry(const TensorInput& input, size_t entry, const ImportRequest& request, Notes& notes);

struct TaggedSlice {
    TensorSlice slice;
    Tags tags;
};

/// The same with its tensor, which has only what the request's selection keeps.
Result<TaggedSlice> openEntry(const TensorInput& input, size_t entry, const ImportRequest& request, Notes& notes,
                              Progress& progress);

/// A tensor of only the slice, the channels and the part that were picked.
Result<TaggedSlice> pickedPart(TaggedSlice whole, const SliceChoice& choice);

} // namespace tb
