#include "io/codecs/Codecs.h"
#include "io/codecs/ExrAttributes.h"
#include "io/codecs/ExrSupport.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>
#include <cstring>
#include <isa-l/igzip_lib.h>
#include <map>

namespace tb {
namespace {

/// Rows in one chunk of a ZIP-compressed file.
constexpr size_t kExrChunkRows = 16;

/// The array's channels that are written, in the file's order, which is that of their names.
std::map<std::string, size_t> exrChannelOrder(const TexelSource& source)
{
    std::map<std::string, size_t> order;
    for (size_t c = 0; const std::string& name : exrChannelNames(source))
        order[name] = c++;
    order.erase("");
    return order;
}

Imf::Header exrHeaderFor(const TexelSource& source)
{
    Imf::Header header;
    header.compression() = Imf::ZIP_COMPRESSION;
    for (const auto& [name, channel] : exrChannelOrder(source))
        header.channels().insert(name, Imf::Channel(exrPixelType(source.descriptor.format)));
    writeExrAttributes(source, header);
    return header;
}

/// Everything before the table of the chunks' offsets.
std::string exrHeaderBytes(const Imf::Header& header)
{
    constexpr size_t kLongestShortName = 31;
    bool hasLongNames = false;
    for (auto each = header.begin(); each != header.end(); ++each)
        hasLongNames |=
            std::max(std::strlen(each.name()), std::strlen(each.attribute().typeName())) > kLongestShortName;
    for (auto each = header.channels().begin(); each != header.channels().end(); ++each)
        hasLongNames |= std::strlen(each.name()) > kLongestShortName;
    Imf::StdOSStream stream;
    for (const int word : {Imf::MAGIC, Imf::EXR_VERSION | (hasLongNames ? Imf::LONG_NAMES_FLAG : 0)})
        Imf::Xdr::write<Imf::StreamIO>(stream, word);
    header.writeTo(stream);
    return stream.str();
}

/// Packed rows as a file has them: within each row channel after channel.
template <class Sample>
std::vector<std::byte> exrRows(Bytes packed, size_t width, size_t channels, const std::map<std::string, size_t>& order)
{
    std::vector<std::byte> rows(packed.size() / channels * order.size());
    std::byte* next = rows.data();
    for (size_t start = 0; start < packed.size(); start += width * channels * sizeof(Sample)) {
        for (const auto& named : order) {
            const size_t c = named.second;
            for (size_t x = 0; x < width; ++x, next += sizeof(Sample))
                std::memcpy(next, &packed[start + (x * channels + c) * sizeof(Sample)], sizeof(Sample));
        }
    }
    return rows;
}

/// The format's ZIP method. Rows that it does not shrink are stored as they are.
std::vector<std::byte> zipExrRows(std::vector<std::byte> rows)
{
    // The even bytes come first and then the odd ones, each as its difference to the one before, plus 128.
    std::vector<std::uint8_t> steps(rows.size());
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(rows.data());
    const size_t half = rows.size() / 2;
    std::uint8_t* even = steps.data();
    std::uint8_t* odd = even + half;
    even[0] = bytes[0];
    odd[0] = bytes[1] - bytes[2 * half - 2] + 128;
    for (size_t i = 1; i < half; ++i) {
        even[i] = bytes[2 * i] - bytes[2 * i - 2] + 128;
        odd[i] = bytes[2 * i + 1] - bytes[2 * i - 1] + 128;
    }
    constexpr size_t kRoomForDeflateHeaders = 1024;
    std::vector<std::byte> zipped(rows.size() + kRoomForDeflateHeaders);
    std::vector<std::uint8_t> scratch(ISAL_DEF_LVL2_DEFAULT);
    isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 2;
    stream.level_buf = scratch.data();
    stream.level_buf_size = static_cast<std::uint32_t>(scratch.size());
    stream.gzip_flag = IGZIP_ZLIB;
    stream.next_in = steps.data();
    stream.avail_in = static_cast<std::uint32_t>(steps.size());
    stream.next_out = reinterpret_cast<std::uint8_t*>(zipped.data());
    stream.avail_out = static_cast<std::uint32_t>(zipped.size());
    if (isal_deflate_stateless(&stream) != COMP_OK || stream.total_out >= rows.size())
        return rows;
    return {zipped.begin(), zipped.begin() + stream.total_out};
}

/// OpenEXR makes only the header. It compresses with zlib or libdeflate, and on floats ISA-L is nearly three times as
/// fast as the faster of those, for a few percent more bytes.
Result<void> encodeExr(OutputFile& file, const TexelSource& source)
{
    if (!source.tags.source.path.empty())
        return rewriteExr(file, source);
    const Format format = source.descriptor.format;
    const Extent size = source.descriptor.size();
    const size_t chunkBytes = packedBytes(format, {size.width, kExrChunkRows, 1});
    const size_t rowsTogether = std::max<size_t>(kStreamSlabBytes / chunkBytes, 4) * kExrChunkRows;
    const HostBuffer buffer =
        TB_TRY(HostBuffer::allocate(packedBytes(format, {size.width, std::min(rowsTogether, size.height), 1})));
    const auto toRows = format.encoding() == Encoding::F16 ? exrRows<std::uint16_t> : exrRows<std::uint32_t>;

    const auto order = exrChannelOrder(source);
    const Imf::Header fields = exrHeaderFor(source);
    const std::string header = exrHeaderBytes(fields);
    std::vector<std::uint64_t> offsets(divideRoundingUp(size.height, kExrChunkRows));
    TB_TRY(file.write(header));
    TB_TRY(file.write(std::as_bytes(std::span(offsets))));
    for (size_t top = 0; top < size.height; top += rowsTogether) {
        const Region band{0, 0, top, 0, {size.width, std::min(rowsTogether, size.height - top), 1}};
        const MutableBytes packed = buffer.bytes().first(packedBytes(format, band.size));
        TB_TRY(source.read(band, packed));
        std::vector<std::vector<std::byte>> chunks(divideRoundingUp(packed.size(), chunkBytes));
        parallelFor(chunks.size(), 1, [&](size_t begin, size_t end) {
            for (size_t index = begin; index < end; ++index) {
                const Bytes rest = packed.subspan(index * chunkBytes);
                chunks[index] = zipExrRows(
                    toRows(rest.first(std::min(chunkBytes, rest.size())), size.width, format.channels(), order));
            }
        });
        for (size_t index = top / kExrChunkRows; const std::vector<std::byte>& chunk : chunks) {
            offsets[index] = static_cast<std::uint64_t>(ftello(file.stream()));
            TB_TRY(file.writeValue(
                std::array{fields.dataWindow().min.y + static_cast<std::int32_t>(index++ * kExrChunkRows),
                           static_cast<std::int32_t>(chunk.size())}));
            TB_TRY(file.write(chunk));
        }
    }
    if (fseeko(file.stream(), static_cast<off_t>(header.size()), SEEK_SET) != 0)
        return fail(ErrorKind::WriteFailed, "{}.", std::generic_category().message(errno));
    return file.write(std::as_bytes(std::span(offsets)));
}

Result<FileStorage> storeAsExr(const Descriptor& descriptor, const Tags& tags)
{
    const Format plain = descriptor.format.decoded();
    const bool isNative = plain.encoding() == Encoding::F16
                              ? tags.isLinear()
                              : plain.encoding() == Encoding::U32 && holdsNumbers(plain, tags);
    return FileStorage{isNative ? plain : Format(Encoding::F32, plain.channels()),
                       withAlpha(withTransfer(tags, {}), Alpha::Premultiplied)};
}

} // namespace

Encoder exrEncoder()
{
    return {"EXR",
            {".exr"},
            Encoder::Holds::OneImage,
            {.meaning = true, .geometry = true, .largestSide = kLargestExrSide},
            storeAsExr,
            [](OutputFile& file, const TexelSource& source) {
                return callOpenExr(ErrorKind::WriteFailed, [&] { return encodeExr(file, source); });
            }};
}

} // namespace tb
