#pragma once

#include "io/StoredFormat.h"

namespace tb {

enum class Compression : std::uint8_t { Zstd, Zlib };

/// Reads the decompressed form of `bytes` at `offset` in a file, which it borrows. Offsets must not go backward.
ReadAt readingCompressed(const InputFile& file, size_t offset, size_t bytes, Compression compression);

} // namespace tb
