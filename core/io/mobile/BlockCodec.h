#pragma once

// Block formats that CUDA lacks, whose blocks have a fixed size and decode on their own.

#include "io/Decoder.h"

#include <array>
#include <cstdint>
#include <functional>
#include <string>

namespace tb::mobile {

/// Turns the rows of blocks that cover `size` into packed texels. It uses several threads, and takes one call at a
/// time. Fails for a block that the format forbids.
using DecodeBlocks = std::function<Result<void>(Bytes blocks, Extent size, MutableBytes texels)>;

struct BlockCodec {
    std::string name; ///< "ASTC 6x6".
    Format format;    ///< The plain format that it decodes to.
    bool srgb = false;
    size_t blockWidth = 4;
    size_t blockHeight = 4;
    size_t blockBytes = 16;
    /// May be slow, so one result should serve a whole file.
    std::function<Result<DecodeBlocks>()> makeDecoder;

    /// Of all the images of `size`.
    size_t storedBytes(Extent size) const;
};

/// Streams whole images that follow one another from `offset` to the sink. It reads at rising offsets, on this thread.
Result<void> decodeBlockImages(const ReadAt& read, size_t offset, const TexelSink& sink, const BlockCodec& codec,
                               const DecodeBlocks& decode, const Region& images);

/// Tells the user that the array is not in the file's own format.
std::string decodedNote(std::string_view name, Format format);

/// The height of the bands in which an image is delivered: whole rows of blocks, and about a million texels.
size_t bandHeight(Extent size, size_t blockHeight);

/// The packed texels of a 4x4 block, row by row. Texels of less than 4 bytes leave its end unused.
using Tile = std::array<std::uint8_t, 64>;

/// Copies the part of a tile that lies within an image of `size`. `column` and `row` count blocks.
void placeTile(const Tile& tile, size_t texelBytes, size_t column, size_t row, Extent size, MutableBytes texels);

/// A codec of 4x4 blocks. `decodeTile` is called from several threads, and returns false for a forbidden block.
BlockCodec tileCodec(const std::string& name, Format format, bool srgb, size_t blockBytes,
                     const std::function<bool(const std::byte* block, Tile&)>& decodeTile);

} // namespace tb::mobile
