#include "io/codecs/PngTexels.h"

#include "base/Parallel.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace tb {
namespace {

/// Rows are compressed in pieces of about this size, none of which refers to another.
constexpr size_t kPngPieceBytes = 512 * kKiB;

/// How far back a match may lie, as a power of two. In photographs, far matches are chance and cost more than they
/// save; in text and patterns they are most of the gain.
enum class MatchWindow : std::uint8_t { Near = 2, Far = 15 };

/// Deflate blocks that end on a whole byte, so that more can follow. Empty if ISA-L fails.
std::string deflateBlocks(MutableBytes input, MatchWindow window, bool isLast)
{
    constexpr size_t kRoomForHeaders = 4 * kKiB;
    const size_t room = input.size() + kRoomForHeaders;
    const auto memory = std::make_unique_for_overwrite<std::uint8_t[]>(ISAL_DEF_LVL2_DEFAULT + room);
    std::uint8_t* output = &memory[ISAL_DEF_LVL2_DEFAULT];
    isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 2;
    stream.level_buf = memory.get();
    stream.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream.hist_bits = static_cast<std::uint16_t>(window);
    stream.flush = FULL_FLUSH;
    stream.end_of_stream = isLast ? 1 : 0;
    stream.next_in = reinterpret_cast<std::uint8_t*>(input.data());
    stream.avail_in = static_cast<std::uint32_t>(input.size());
    stream.next_out = output;
    stream.avail_out = static_cast<std::uint32_t>(room);
    if (isal_deflate_stateless(&stream) != COMP_OK)
        return {};
    return {reinterpret_cast<const char*>(output), stream.total_out};
}

/// The same by zlib, which is ten times slower but finds longer matches. Empty unless they take less than `room`.
std::string deflateThoroughly(MutableBytes input, size_t room, bool isLast)
{
    z_stream stream{};
    if (deflateInit2(&stream, 3, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return {};
    std::string blocks(room, '\0');
    stream.next_in = reinterpret_cast<Bytef*>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef*>(blocks.data());
    stream.avail_out = static_cast<uInt>(room);
    const bool fits = deflate(&stream, isLast ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK && stream.avail_out > 0;
    blocks.resize(fits ? stream.total_out : 0);
    deflateEnd(&stream);
    return blocks;
}

/// With the better window. A sample decides, unless it is flat: then it says little, and trying both is quick.
std::string deflateLines(MutableBytes lines, bool isLast)
{
    constexpr size_t kSampleBytes = 32 * kKiB;
    if (lines.size() > 2 * kSampleBytes) {
        const MutableBytes sample = lines.subspan(lines.size() / 2, kSampleBytes);
        const size_t near = deflateBlocks(sample, MatchWindow::Near, false).size();
        const size_t far = deflateBlocks(sample, MatchWindow::Far, false).size();
        if (std::min(near, far) > kSampleBytes / 8)
            return deflateBlocks(lines, near < far ? MatchWindow::Near : MatchWindow::Far, isLast);
    }
    std::string near = deflateBlocks(lines, MatchWindow::Near, isLast);
    std::string far = deflateBlocks(lines, MatchWindow::Far, isLast);
    // A repeated pattern.
    if (4 * far.size() < near.size()) {
        if (std::string smaller = deflateThoroughly(lines, far.size(), isLast); !smaller.empty())
            return smaller;
    }
    return std::move(near.size() < far.size() ? near : far);
}

struct DeflatedRows {
    std::string blocks;
    size_t lineBytes;    ///< Of all its rows.
    std::uint32_t adler; ///< Of those bytes alone.
    bool isLast;
};

/// `above` is empty at the top of the picture.
DeflatedRows deflateRows(const PngLayout& layout, Bytes above, Bytes rows, bool isLast)
{
    const size_t rowBytes = layout.rowBytes();
    const size_t lineBytes = layout.lineBytes();
    const size_t count = rows.size() / rowBytes;
    const auto memory = std::make_unique_for_overwrite<std::byte[]>(count * lineBytes + PngFilters::kSlack);
    const MutableBytes lines(memory.get(), count * lineBytes);
    PngFilters filters(layout);
    if (!above.empty())
        filters.skip(above);
    for (size_t y = 0; y < count; ++y)
        filters.filter(rows.subspan(y * rowBytes, rowBytes), &lines[y * lineBytes]);
    return {deflateLines(lines, isLast), lines.size(),
            isal_adler32(1, reinterpret_cast<const std::uint8_t*>(lines.data()), lines.size()), isLast};
}

/// Joins numbered pieces into one zlib stream, a chunk for each, as soon as those before them are there.
class IdatWriter {
public:
    IdatWriter(OutputFile& file, std::uint32_t* counter) : m_file(file), m_counter(counter) {}

    /// From any thread.
    void add(size_t number, DeflatedRows piece)
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting.emplace(number, std::move(piece));
        for (; m_outcome && m_waiting.contains(m_written); ++m_written)
            m_outcome = write(std::move(m_waiting.extract(m_written).mapped()));
    }

    /// While no thread adds.
    const Result<void>& outcome() const { return m_outcome; }

private:
    Result<void> write(DeflatedRows piece)
    {
        if (piece.blocks.empty())
            return fail(ErrorKind::WriteFailed, "ISA-L could not compress the rows.");
        // Deflate with a window of 32 KiB, by a fast method.
        if (m_written == 0)
            piece.blocks.insert(0, {0x78, 0x5e});
        m_adler = adler32_combine(m_adler, piece.adler, static_cast<z_off_t>(piece.lineBytes));
        for (int shift = 24; piece.isLast && shift >= 0; shift -= 8)
            piece.blocks.push_back(static_cast<char>(m_adler >> shift));
        TB_TRY(m_file.write(m_counter != nullptr ? pngChunk("fdAT", pngNumber((*m_counter)++) + piece.blocks)
                                                 : pngChunk("IDAT", piece.blocks)));
        m_unflushed += piece.blocks.size();
        if (m_unflushed < 2 * kMiB)
            return {};
        m_unflushed = 0;
        return m_file.flush();
    }

    OutputFile& m_file;
    std::uint32_t* m_counter;
    std::mutex m_mutex;
    std::map<size_t, DeflatedRows> m_waiting;
    size_t m_written = 0;
    size_t m_unflushed = 0;
    uLong m_adler = 1;
    Result<void> m_outcome;
};

} // namespace

std::string pngNumber(size_t value)
{
    const std::uint32_t swapped = __builtin_bswap32(static_cast<std::uint32_t>(value));
    return {reinterpret_cast<const char*>(&swapped), sizeof swapped};
}

std::string pngChunk(std::string_view name, std::string_view data)
{
    std::uint32_t crc = crc32_gzip_refl(0, reinterpret_cast<const std::uint8_t*>(name.data()), name.size());
    crc = crc32_gzip_refl(crc, reinterpret_cast<const std::uint8_t*>(data.data()), data.size());
    return pngNumber(data.size()).append(name).append(data).append(pngNumber(crc));
}

Result<void> writePngTexels(OutputFile& file, const PngLayout& layout, const TexelSource& source,
                            std::uint32_t* counter)
{
    const size_t rowBytes = layout.rowBytes();
    const size_t pieceRows = std::max<size_t>(kPngPieceBytes / layout.lineBytes(), 1);
    IdatWriter writer(file, counter);
    std::vector<std::byte> aboveSlab;
    size_t piecesBefore = 0;
    return encodeSlabs(source, wholeLevel(source.descriptor), [&](const Slab& slab, Bytes bytes) {
        const size_t rows = slab.region.size.height;
        parallelFor(rows, pieceRows, [&](size_t begin, size_t end) {
            const Bytes above = begin == 0 ? Bytes(aboveSlab) : bytes.subspan((begin - 1) * rowBytes, rowBytes);
            writer.add(piecesBefore + begin / pieceRows,
                       deflateRows(layout, above, bytes.subspan(begin * rowBytes, (end - begin) * rowBytes),
                                   slab.region.y + end == source.descriptor.size().height));
        });
        piecesBefore += divideRoundingUp(rows, pieceRows);
        aboveSlab.assign(bytes.end() - rowBytes, bytes.end());
        return writer.outcome();
    });
}

} // namespace tb
