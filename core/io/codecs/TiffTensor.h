#pragma once

// TIFF files that no array holds: those of many samples, of 64 bits, and hyperstacks.

#include "io/OutputFile.h"
#include "io/TensorFile.h"

namespace tb {

/// Empty for a picture or a plain stack.
Result<std::optional<TensorFile>> listTiffTensors(const InputFile& input);

Result<ElementType> tiffTypeFor(ElementType type);
Result<void> encodeTiffTensor(OutputFile& file, const TensorFile& tensors, Progress& progress);

} // namespace tb
