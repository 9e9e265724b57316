#include "io/mobile/BasisLz.h"

#include "base/Parallel.h"
#include "io/mobile/Etc1sSlice.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

namespace tb::mobile {
namespace {

/// The start of the global data. A BasisLzImage for each image follows, and then the three sections.
struct BasisLzHeader {
    std::uint16_t endpointCount, selectorCount;
    std::uint32_t endpointBytes, selectorBytes, tableBytes, extendedBytes;
};

struct BasisLzImage {
    struct Slice {
        std::uint32_t offset, bytes; ///< Within the level.
    };
    std::uint32_t flags;
    std::array<Slice, 2> slices; ///< Color and alpha.

    bool isPFrame() const { return (flags & 2U) != 0; }
};
static_assert(sizeof(BasisLzHeader) == 20 && sizeof(BasisLzImage) == 20);

struct BasisLzLevel {
    size_t offset = 0;
    std::vector<BasisLzImage> images;
};

/// Where a file has its parts. The codebooks are not kept, since thousands of files may be open at once.
struct BasisLzLayout {
    Descriptor descriptor;
    BasisChannels channels;
    BasisLzHeader header{};
    size_t sectionsOffset = 0;
    std::vector<BasisLzLevel> levels;

    size_t sliceCount() const { return channels == BasisChannels::Rgb || channels == BasisChannels::Red ? 1 : 2; }
    size_t sectionBytes() const { return size_t{header.endpointBytes} + header.selectorBytes + header.tableBytes; }
};

Result<Etc1sCodebooks> readCodebooksOf(const InputFile& file, const BasisLzLayout& layout)
{
    const BasisLzHeader& header = layout.header;
    const HostBuffer sections = TB_TRY(file.read(layout.sectionsOffset, layout.sectionBytes()));
    const Bytes bytes = sections.bytes();
    return readEtc1sCodebooks(header.endpointCount, bytes.first(header.endpointBytes), header.selectorCount,
                              bytes.subspan(header.endpointBytes, header.selectorBytes), bytes.last(header.tableBytes));
}

Failure damagedSlice(size_t level, size_t image)
{
    return damagedEtc1s(fmt::format("image {} of mip level {}", image, level));
}

/// Decodes the images of one level. It borrows all that it is given.
class BasisLzLevelDecoder {
public:
    BasisLzLevelDecoder(const InputFile& file, const BasisLzLayout& layout, const Etc1sCodebooks& books, size_t level)
        : m_file(file), m_layout(layout), m_books(books), m_level(level), m_size(layout.descriptor.levelExtent(level)),
          m_columns(divideRoundingUp(m_size.width, 4)), m_bandHeight(bandHeight(m_size, 4))
    {
    }

    Result<void> decode(const TexelSink& sink)
    {
        // A P-frame needs all the blocks of the frame before it, wanted or not. Otherwise those of a band are enough.
        const bool isVideo = std::ranges::any_of(m_layout.levels[m_level].images, &BasisLzImage::isPFrame);
        m_keptRows = divideRoundingUp(isVideo ? m_size.height : m_bandHeight, 4);
        m_blocks = TB_TRY(HostBuffer::allocate(m_layout.sliceCount() * m_keptRows * m_columns * sizeof(Etc1sBlock)));
        m_texels = TB_TRY(HostBuffer::allocate(m_size.width * m_bandHeight * texelBytes()));
        for (size_t image = 0; image < m_size.depth; ++image) {
            if (isVideo || sink.wants(m_level, image))
                TB_TRY(decodeImage(image, sink));
        }
        return {};
    }

private:
    size_t texelBytes() const { return formatOf(m_layout.channels).plane(0).bytes; }

    std::span<Etc1sBlock> blockRow(size_t slice, size_t row) const
    {
        auto* const blocks = reinterpret_cast<Etc1sBlock*>(m_blocks.data());
        return {blocks + (slice * m_keptRows + row % m_keptRows) * m_columns, m_columns};
    }

    Result<void> decodeImage(size_t index, const TexelSink& sink)
    {
        const BasisLzLevel& level = m_layout.levels[m_level];
        const BasisLzImage& image = level.images[index];
        std::array<HostBuffer, 2> streams;
        std::vector<Etc1sSlice> slices;
        for (size_t slice = 0; slice < m_layout.sliceCount(); ++slice) {
            streams[slice] = TB_TRY(m_file.read(level.offset + image.slices[slice].offset, image.slices[slice].bytes));
            slices.emplace_back(m_books, streams[slice].bytes(), m_columns, image.isPFrame());
        }
        for (size_t y = 0; y < m_size.height; y += m_bandHeight) {
            const Extent band{m_size.width, std::min(m_bandHeight, m_size.height - y), 1};
            for (size_t slice = 0; slice < slices.size(); ++slice) {
                for (size_t row = y / 4; 4 * row < y + band.height; ++row) {
                    if (!slices[slice].readRow(blockRow(slice, row)))
                        return damagedSlice(m_level, index);
                }
            }
            if (sink.wants(m_level, index))
                TB_TRY(sink.write({m_level, 0, y, index, band}, paintBand(y / 4, band)));
        }
        return {};
    }

    Bytes paintBand(size_t firstRow, Extent band) const
    {
        constexpr size_t kBlocksPerTask = 4096;
        const size_t bytesEach = texelBytes();
        const MutableBytes texels = m_texels.bytes().first(band.width * band.height * bytesEach);
        const auto paintRows = [&](size_t begin, size_t end) {
            Tile tile{};
            for (size_t row = begin; row < end; ++row) {
                const auto colors = blockRow(0, firstRow + row);
                const auto alphas = blockRow(m_layout.sliceCount() - 1, firstRow + row);
                for (size_t column = 0; column < m_columns; ++column) {
                    paintColor(colors[column], tile);
                    if (m_layout.sliceCount() == 2)
                        paintAlpha(alphas[column], tile);
                    keepChannels(m_layout.channels, tile);
                    placeTile(tile, bytesEach, column, row, band, texels);
                }
            }
        };
        parallelFor(divideRoundingUp(band.height, 4), divideRoundingUp(kBlocksPerTask, m_columns), paintRows);
        return texels;
    }

    void paintColor(Etc1sBlock block, Tile& tile) const
    {
        const Etc1sPalette& palette = m_books.endpoints[block.endpoint];
        const std::uint32_t selectors = m_books.selectors[block.selector];
        for (size_t texel = 0; texel < 16; ++texel)
            std::memcpy(&tile[4 * texel], palette[selectors >> (2 * texel) & 3].data(), 4);
    }

    /// Alpha is the green of its own slice.
    void paintAlpha(Etc1sBlock block, Tile& tile) const
    {
        const Etc1sPalette& palette = m_books.endpoints[block.endpoint];
        const std::uint32_t selectors = m_books.selectors[block.selector];
        for (size_t texel = 0; texel < 16; ++texel)
            tile[4 * texel + 3] = palette[selectors >> (2 * texel) & 3][1];
    }

    const InputFile& m_file;
    const BasisLzLayout& m_layout;
    const Etc1sCodebooks& m_books;
    size_t m_level;
    Extent m_size;
    size_t m_columns;
    size_t m_bandHeight;
    size_t m_keptRows = 0;
    HostBuffer m_blocks;
    HostBuffer m_texels;
};

Result<void> readBasisLzImages(const InputFile& file, const ktx::Header2& header,
                               const std::vector<ktx::LevelEntry>& levels, BasisLzLayout& layout)
{
    TB_TRY(file.require(header.globalDataOffset, header.globalDataBytes));
    size_t imageCount = 0;
    for (size_t level = 0; level < levels.size(); ++level)
        imageCount += layout.descriptor.levelExtent(level).depth;
    if (header.globalDataBytes >= sizeof layout.header)
        layout.header = TB_TRY(file.readValue<BasisLzHeader>(header.globalDataOffset));
    const size_t needed = sizeof layout.header + imageCount * sizeof(BasisLzImage) + layout.sectionBytes();
    if (header.globalDataBytes < needed)
        return fail(ErrorKind::DamagedFile, "Its BasisLZ global data has {} bytes, and its contents need {}.",
                    header.globalDataBytes, needed);

    size_t offset = header.globalDataOffset + sizeof layout.header;
    for (size_t level = 0; level < levels.size(); ++level) {
        std::vector<BasisLzImage> images(layout.descriptor.levelExtent(level).depth);
        TB_TRY(file.read(offset, std::as_writable_bytes(std::span(images))));
        offset += std::span(images).size_bytes();
        for (size_t image = 0; image < images.size(); ++image) {
            for (const BasisLzImage::Slice& slice : std::span(images[image].slices).first(layout.sliceCount())) {
                if (slice.bytes == 0 || size_t{slice.offset} + slice.bytes > levels[level].bytes)
                    return damagedSlice(level, image);
            }
        }
        if (images.front().isPFrame())
            return fail(ErrorKind::DamagedFile, "Its first ETC1S image is a P-frame, which needs one before it.");
        layout.levels.push_back({levels[level].offset, std::move(images)});
    }
    layout.sectionsOffset = offset;
    return {};
}

/// A flat picture of any size takes a few bytes, so no ratio proves a size wrong. Where the first slice is that short,
/// this reads it. That catches a wrong size before the array is allocated.
Result<void> checkShortSlice(const InputFile& file, const BasisLzLayout& layout)
{
    constexpr size_t kUsualBlocksPerByte = 16;
    constexpr size_t kMostBlocksTried = size_t{1} << 22;
    const Extent size = layout.descriptor.levelExtent(0);
    const size_t columns = divideRoundingUp(size.width, 4);
    const size_t rows = divideRoundingUp(size.height, 4);
    const BasisLzImage::Slice first = layout.levels[0].images[0].slices[0];
    if (columns * rows <= kUsualBlocksPerByte * first.bytes)
        return {};
    const Etc1sCodebooks books = TB_TRY(readCodebooksOf(file, layout));
    const HostBuffer stream = TB_TRY(file.read(layout.levels[0].offset + first.offset, first.bytes));
    Etc1sSlice slice(books, stream.bytes(), columns, false);
    std::vector<Etc1sBlock> blocks(columns);
    for (size_t row = 0; row < rows && row * columns < kMostBlocksTried; ++row) {
        if (!slice.readRow(blocks))
            return damagedSlice(0, 0);
    }
    return {};
}

} // namespace

Result<decltype(Decoder::decode)> openBasisLz(const InputFile& file, const ktx::Header2& header,
                                              const std::vector<ktx::LevelEntry>& levels, const Descriptor& descriptor,
                                              BasisChannels channels)
{
    // Basis Universal's own files give sizes in 16 bits.
    constexpr size_t kLargestSide = 65536;
    const Extent size = descriptor.levelExtent(0);
    if (std::max(size.width, size.height) > kLargestSide)
        return fail(ErrorKind::UnsupportedFile, "It claims {}x{} texels. Texelbench reads ETC1S of up to {} a side.",
                    size.width, size.height, kLargestSide);
    BasisLzLayout layout{descriptor, channels};
    TB_TRY(readBasisLzImages(file, header, levels, layout));
    TB_TRY(checkShortSlice(file, layout));
    return [layout = std::move(layout)](const InputFile& input, const TexelSink& sink) -> Result<void> {
        const Etc1sCodebooks books = TB_TRY(readCodebooksOf(input, layout));
        for (size_t level = 0; level < layout.levels.size(); ++level)
            TB_TRY(BasisLzLevelDecoder(input, layout, books, level).decode(sink));
        return {};
    };
}

} // namespace tb::mobile
