#pragma once

// A journal holds a tensor as an array of bytes with a row for each page, so that it has one format for both.

#include "import/ArraySource.h"
#include "tensor/Slice.h"

namespace tb {

Descriptor pagesAsRows(const TensorInfo& info);

/// The rows in which two tensors differ, with a few others where there would be very many regions. Empty unless one is
/// an edit of the other.
std::optional<std::vector<Region>> changedPageRows(const TensorSlicePtr& before, const TensorSlicePtr& after);

/// The rest of the last page is left as it is.
Result<void> readPages(const Tensor& tensor, const Region& rows, MutableBytes bytes);
/// Moves `offset` past the rows' bytes in the file.
Result<void> writePages(const InputFile& file, size_t& offset, const Region& rows, const TensorInfo& info,
                        TensorWriter& writer);

Result<Tensor> tensorFromBase(const Path& base, const TensorInfo& info, Progress& progress);
Result<Tensor> tensorFromSource(const ArraySource& source, const TensorInfo& info, Device& device, Progress& progress);

} // namespace tb
