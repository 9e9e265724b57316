#include "io/mobile/BlockCodec.h"

#include "base/Parallel.h"

#include <algorithm>
#include <cstring>

namespace tb::mobile {

size_t BlockCodec::storedBytes(Extent size) const
{
    return checkedProduct(divideRoundingUp(size.width, blockWidth), divideRoundingUp(size.height, blockHeight),
                          size.depth, blockBytes);
}

Result<void> decodeBlockImages(const ReadAt& read, size_t offset, const TexelSink& sink, const BlockCodec& codec,
                               const DecodeBlocks& decode, const Region& images)
{
    const auto [width, height, count] = images.size;
    const Extent largest{width, bandHeight(images.size, codec.blockHeight), 1};
    const HostBuffer blockBuffer = TB_TRY(HostBuffer::allocate(codec.storedBytes(largest)));
    const HostBuffer texelBuffer = TB_TRY(HostBuffer::allocate(packedBytes(codec.format, largest)));
    for (size_t image = 0; image < count; ++image) {
        if (!sink.wants(images.level, images.z + image))
            continue;
        const size_t imageOffset = offset + codec.storedBytes({width, height, image});
        for (size_t y = 0; y < height; y += largest.height) {
            const Extent band{width, std::min(largest.height, height - y), 1};
            const MutableBytes blocks = blockBuffer.bytes().first(codec.storedBytes(band));
            const MutableBytes texels = texelBuffer.bytes().first(packedBytes(codec.format, band));
            TB_TRY(read(imageOffset + codec.storedBytes({width, y, 1}), blocks));
            TB_TRY(decode(blocks, band, texels));
            TB_TRY(sink.write({images.level, 0, y, images.z + image, band}, texels));
        }
    }
    return {};
}

std::string decodedNote(std::string_view name, Format format)
{
    return fmt::format("CUDA has no format for {}, so it is decoded to {}.", name, format.name());
}

size_t bandHeight(Extent size, size_t blockHeight)
{
    constexpr size_t kBandTexels = size_t{1} << 20;
    return std::min(size.height, roundUp(divideRoundingUp(kBandTexels, size.width), blockHeight));
}

void placeTile(const Tile& tile, size_t texelBytes, size_t column, size_t row, Extent size, MutableBytes texels)
{
    const size_t bytes = std::min<size_t>(4, size.width - 4 * column) * texelBytes;
    for (size_t y = 0; y < 4 && 4 * row + y < size.height; ++y)
        std::memcpy(&texels[((4 * row + y) * size.width + 4 * column) * texelBytes], &tile[4 * y * texelBytes], bytes);
}

BlockCodec tileCodec(const std::string& name, Format format, bool srgb, size_t blockBytes,
                     const std::function<bool(const std::byte* block, Tile&)>& decodeTile)
{
    const size_t texelBytes = format.plane(0).bytes;
    const DecodeBlocks decode = [=](Bytes blocks, Extent size, MutableBytes texels) {
        constexpr size_t kBlocksPerTask = 2048;
        const size_t columns = divideRoundingUp(size.width, 4);
        return tryInParallel(blocks.size() / blockBytes, kBlocksPerTask, [&](size_t begin, size_t end) -> Result<void> {
            Tile tile{};
            for (size_t index = begin; index < end; ++index) {
                if (!decodeTile(&blocks[index * blockBytes], tile))
                    return fail(ErrorKind::DamagedFile,
                                "It has a block that is not legal in {}, so it is damaged. Copy or export it again.",
                                name);
                placeTile(tile, texelBytes, index % columns, index / columns, size, texels);
            }
            return {};
        });
    };
    return {name, format, srgb, 4, 4, blockBytes, [decode] { return Result<DecodeBlocks>(decode); }};
}

} // namespace tb::mobile
