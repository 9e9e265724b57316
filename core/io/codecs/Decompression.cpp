#include "io/codecs/Decompression.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

namespace tb {
namespace {

class Decompressor {
public:
    Decompressor(const InputFile& file, size_t offset, size_t bytes, Compression compression)
        : m_file(file), m_offset(offset), m_left(bytes), m_buffer(std::min(bytes, 256 * kKiB))
    {
        if (compression == Compression::Zstd)
            m_zstd = ZSTD_createDStream();
        else
            inflateInit(&m_zlib);
    }
    ~Decompressor()
    {
        ZSTD_freeDStream(m_zstd);
        inflateEnd(&m_zlib);
    }
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;

    Result<void> read(size_t offset, MutableBytes bytes)
    {
        // What is skipped must be decompressed all the same.
        while (m_position < offset)
            TB_TRY(fill(bytes.first(std::min(bytes.size(), offset - m_position))));
        return fill(bytes);
    }

private:
    Result<void> fill(MutableBytes output)
    {
        m_position += output.size();
        while (!output.empty()) {
            if (m_input.empty() && m_left > 0) {
                const MutableBytes next = std::span(m_buffer).first(std::min(m_left, m_buffer.size()));
                TB_TRY(m_file.read(std::exchange(m_offset, m_offset + next.size()), next));
                m_left -= next.size();
                m_input = next;
            }
            const size_t before = m_input.size() + output.size();
            if (!step(output) || m_input.size() + output.size() == before)
                return fail(ErrorKind::DamagedFile,
                            "Its compressed data is damaged or truncated. Copy or export it again.");
        }
        return {};
    }

    /// Advances the input and the output.
    bool step(MutableBytes& output)
    {
        if (m_zstd != nullptr) {
            ZSTD_inBuffer in{m_input.data(), m_input.size(), 0};
            ZSTD_outBuffer out{output.data(), output.size(), 0};
            const bool failed = ZSTD_isError(ZSTD_decompressStream(m_zstd, &out, &in)) != 0;
            m_input = m_input.subspan(in.pos);
            output = output.subspan(out.pos);
            return !failed;
        }
        const size_t room = std::min(output.size(), kGiB);
        m_zlib.next_in = reinterpret_cast<const Bytef*>(m_input.data());
        m_zlib.avail_in = static_cast<uInt>(m_input.size());
        m_zlib.next_out = reinterpret_cast<Bytef*>(output.data());
        m_zlib.avail_out = static_cast<uInt>(room);
        const int status = inflate(&m_zlib, Z_NO_FLUSH);
        m_input = m_input.last(m_zlib.avail_in);
        output = output.subspan(room - m_zlib.avail_out);
        return status == Z_OK || status == Z_STREAM_END;
    }

    const InputFile& m_file;
    size_t m_offset;
    size_t m_left;
    size_t m_position = 0;
    std::vector<std::byte> m_buffer;
    Bytes m_input;
    ZSTD_DStream* m_zstd = nullptr;
    z_stream m_zlib{};
};

} // namespace

ReadAt readingCompressed(const InputFile& file, size_t offset, size_t bytes, Compression compression)
{
    return std::bind_front(&Decompressor::read, std::make_shared<Decompressor>(file, offset, bytes, compression));
}

} // namespace tb
