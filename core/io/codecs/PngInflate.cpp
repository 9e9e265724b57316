#include "io/codecs/PngTexels.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <future>
#include <tuple>

namespace tb {
namespace {

Failure damagedPng(std::string_view cause)
{
    return fail(ErrorKind::DamagedFile, "{}. Copy or export it again.", cause);
}

/// Decompresses the one zlib stream that runs through a file's IDAT chunks. Borrows the file.
class IdatInflater {
public:
    IdatInflater(const InputFile& file, size_t offset)
        : m_stream(file, offset), m_input(std::min(file.size(), 256 * kKiB))
    {
        isal_inflate_init(m_state.get());
        m_state->crc_flag = ISAL_ZLIB;
    }

    Result<void> fill(MutableBytes output)
    {
        TB_TRY(inflateInto(output));
        if (m_state->avail_out > 0)
            return damagedPng("Its compressed data ends before the last row");
        return {};
    }

    /// Goes on to the last checksums. Data beyond the picture is passed over, as libpng does.
    Result<void> finish()
    {
        std::array<std::byte, 4 * kKiB> surplus{};
        while (m_state->block_state != ISAL_BLOCK_FINISH)
            TB_TRY(inflateInto(surplus));
        while (m_leftInChunk > 0)
            TB_TRY(readMore());
        return {};
    }

private:
    /// Until the output is full or the stream ends.
    Result<void> inflateInto(MutableBytes output)
    {
        inflate_state& state = *m_state;
        state.next_out = reinterpret_cast<std::uint8_t*>(output.data());
        state.avail_out = static_cast<std::uint32_t>(output.size());
        const auto position = [&] { return std::tuple(state.avail_in, state.avail_out, state.block_state); };
        while (state.avail_out > 0 && state.block_state != ISAL_BLOCK_FINISH) {
            const auto before = position();
            const int status = isal_inflate(&state);
            const bool isStuck = position() == before;
            if (status == ISAL_INCORRECT_CHECKSUM)
                return damagedPng("Its texels do not match their checksum");
            if (status != ISAL_DECOMP_OK || (isStuck && state.avail_in > 0))
                return damagedPng("Its compressed data is damaged");
            if (isStuck)
                TB_TRY(readMore());
        }
        return {};
    }

    /// Replaces the input with more of this chunk, or with the start of the next.
    Result<void> readMore()
    {
        if (m_leftInChunk == 0) {
            PngChunkStart start{};
            TB_TRY(m_stream.read(std::as_writable_bytes(std::span(&start, 1))));
            if (std::string_view(start.name.data(), start.name.size()) != "IDAT")
                return damagedPng("Its compressed data is cut short");
            m_leftInChunk = __builtin_bswap32(start.bytes);
            m_crc = crc32_gzip_refl(0, reinterpret_cast<const std::uint8_t*>(start.name.data()), start.name.size());
        }
        const size_t bytes = std::min(m_leftInChunk, m_input.size());
        TB_TRY(m_stream.read(std::as_writable_bytes(std::span(m_input).first(bytes))));
        m_crc = crc32_gzip_refl(m_crc, m_input.data(), bytes);
        m_leftInChunk -= bytes;
        m_state->next_in = m_input.data();
        m_state->avail_in = static_cast<std::uint32_t>(bytes);
        if (m_leftInChunk > 0)
            return {};
        std::uint32_t stored = 0;
        TB_TRY(m_stream.read(std::as_writable_bytes(std::span(&stored, 1))));
        if (__builtin_bswap32(stored) != m_crc)
            return damagedPng("An IDAT chunk does not match its CRC");
        return {};
    }

    ByteStream m_stream;
    std::vector<std::uint8_t> m_input;
    std::unique_ptr<inflate_state> m_state = std::make_unique<inflate_state>();
    size_t m_leftInChunk = 0;
    std::uint32_t m_crc = 0;
};

} // namespace

Result<void> readPngTexels(const InputFile& file, size_t offset, const PngLayout& layout, size_t height,
                           const TexelSink& sink)
{
    // A stream cannot be inflated in parts. So another thread inflates the next batch while this one is unfiltered.
    const size_t lineBytes = layout.lineBytes();
    const size_t batchRows = std::clamp<size_t>(2 * kMiB / lineBytes, 1, height);
    const size_t batchBytes = batchRows * lineBytes + PngFilters::kSlack;
    const HostBuffer batches = TB_TRY(HostBuffer::allocate(std::min<size_t>(height - batchRows + 1, 2) * batchBytes));
    const auto lineAt = [&](size_t y) {
        return batches.data() + y / batchRows % 2 * batchBytes + y % batchRows * lineBytes;
    };
    IdatInflater inflater(file, offset);
    const auto inflateFrom = [&](size_t y) -> Result<void> {
        TB_TRY(inflater.fill({lineAt(y), std::min(batchRows, height - y) * lineBytes}));
        return y + batchRows < height ? Result<void>() : inflater.finish();
    };

    PngFilters filters(layout);
    size_t y = 0;
    std::future<Result<void>> inflated = std::async(std::launch::deferred, inflateFrom, 0);
    const auto fillRow = [&](MutableBytes row) -> Result<void> {
        if (y % batchRows == 0) {
            TB_TRY(inflated.get());
            if (y + batchRows < height)
                inflated = std::async(inflateFrom, y + batchRows);
        }
        return filters.unfilter(lineAt(y++), row);
    };
    return decodeRows(sink, imageDescriptor(layout.width, height, layout.format), RowOrder::TopDown, fillRow);
}

} // namespace tb
