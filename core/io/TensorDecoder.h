#pragma once

// The arrays that the slices of a file of tensors are.

#include "io/TensorFile.h"

namespace tb {

/// The slice that the options choose, with its tags. The guess of its axes is noted.
struct ChosenSlice {
    SliceInfo slice;
    Tags tags;
};
Result<ChosenSlice> chooseSlice(const TensorFile& file, const TensorEntry& entry, const ReadOptions& options,
                                Notes& notes);

/// For the entry and the slice that the options choose. Without an index, and unless the tensor is kept, the array has
/// all slices as its layers. The decoder holds no file, and so calls `list` again.
Result<Decoder> openTensorFile(const TensorFile& file, const ReadOptions& options, ListTensors list);

} // namespace tb
