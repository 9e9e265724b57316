#pragma once

// What the encoders of tensors share.

#include "io/TensorFile.h"

namespace tb {

/// Writes the elements in C order.
Result<void> writeElements(const Tensor& tensor, const std::function<Result<void>(Bytes)>& write, Progress& progress);

// An array is encoded as the tensor that layoutOfLevel() describes.

Result<FileStorage> storeAsTensor(const Descriptor& descriptor, const Tags& tags);
Result<void> encodeAsTensor(OutputFile& file, const TexelSource& source, EncodeTensors encode);

} // namespace tb
