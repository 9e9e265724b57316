#pragma once

// The IDAT chunks of a PNG file. libpng would take several times as long over them, with zlib on one thread.

#include "io/Encoder.h"
#include "io/codecs/PngFilters.h"

namespace tb {

/// What comes before a chunk's data. After it comes the CRC of the name and the data.
struct PngChunkStart {
    std::uint32_t bytes; ///< Big-endian.
    std::array<char, 4> name;
};

/// Delivers the picture whose first IDAT chunk starts at `offset`, and checks the checksums of the chunks and the
/// stream.
Result<void> readPngTexels(const InputFile& file, size_t offset, const PngLayout& layout, size_t height,
                           const TexelSink& sink);

/// Writes the IDAT chunks or, with a counter, the numbered fdAT chunks of a later frame. The bytes do not depend on the
/// number of threads.
Result<void> writePngTexels(OutputFile& file, const PngLayout& layout, const TexelSource& source,
                            std::uint32_t* counter = nullptr);

/// Whole, with its length and its CRC.
std::string pngChunk(std::string_view name, std::string_view data);
/// Four bytes, the highest first.
std::string pngNumber(size_t value);

} // namespace tb
