// stb_image is not used for TGA: it ignores the right-to-left bit, and reads a truncated file as black.

#include "io/StoredFormat.h"
#include "io/codecs/Codecs.h"

#include <cstring>

namespace tb {
namespace {

struct [[gnu::packed]] TgaHeader {
    std::uint8_t idBytes, hasPalette, imageType;
    std::uint16_t firstEntry, entries;
    std::uint8_t entryBits;
    std::uint16_t left, top, width, height;
    std::uint8_t bits, descriptor;

    int kind() const { return imageType & 7; }
    bool isPaletted() const { return kind() == 1; }
    bool isGray() const { return kind() == 3; }
    bool isRunLength() const { return (imageType & 8) != 0; }
    size_t pixelBytes() const { return divideRoundingUp(bits, 8); }
    size_t paletteOffset() const { return sizeof *this + idBytes; }
    size_t dataOffset() const
    {
        return paletteOffset() + (hasPalette != 0 ? entries * divideRoundingUp(entryBits, 8) : 0);
    }
};

/// TGA has no signature, so every field must make sense.
bool beginsAsTga(std::string_view head)
{
    TgaHeader header{};
    if (head.size() < sizeof header)
        return false;
    std::memcpy(&header, head.data(), sizeof header);
    const auto isColorDepth = [](int bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; };
    const bool depthFits = header.kind() == 2 ? isColorDepth(header.bits) : header.bits == 8 || header.bits == 16;
    return header.imageType <= 11 && header.kind() >= 1 && header.kind() <= 3 && header.hasPalette <= 1 && depthFits &&
           (header.hasPalette == 0 ? !header.isPaletted()
                                   : isColorDepth(header.entryBits) && (header.entries > 0 || !header.isPaletted())) &&
           header.width > 0 && header.height > 0 && header.descriptor < 0x40;
}

Result<StoredFormat> tgaColorFormat(const TgaHeader& header)
{
    const size_t bytes = header.isPaletted() ? divideRoundingUp(header.entryBits, 8) : header.pixelBytes();
    if (header.isGray() || bytes > 2)
        return storedAsScalars({ScalarKind::Unorm, 1, bytes, false, !header.isGray()});
    std::vector<std::uint32_t> masks{0x7c00, 0x03e0, 0x001f};
    if ((header.descriptor & 15) == 1 && !header.isPaletted())
        masks.push_back(0x8000);
    return storedAsBitFields(2, masks);
}

/// The stored pixels one after another. A run may cross the end of a row.
class TgaPixels {
public:
    TgaPixels(const InputFile& file, const TgaHeader& header)
        : m_stream(file, header.dataOffset()), m_pixel(header.pixelBytes()), m_runLength(header.isRunLength())
    {
    }

    Result<void> read(MutableBytes pixels)
    {
        if (!m_runLength)
            return m_stream.read(pixels);
        for (; !pixels.empty(); pixels = pixels.subspan(m_pixel.size()), --m_left) {
            const bool startsPacket = m_left == 0;
            if (startsPacket) {
                const std::uint8_t packet = TB_TRY(m_stream.readByte());
                m_left = (packet & 127U) + 1;
                m_repeats = packet >= 128;
            }
            if (startsPacket || !m_repeats)
                TB_TRY(m_stream.read(m_pixel));
            std::memcpy(pixels.data(), m_pixel.data(), m_pixel.size());
        }
        return {};
    }

private:
    ByteStream m_stream;
    std::vector<std::byte> m_pixel;
    bool m_runLength;
    size_t m_left = 0;
    bool m_repeats = false;
};

Result<void> decodeTga(const InputFile& file, const TgaHeader& header, const StoredFormat& stored,
                       const TexelSink& sink)
{
    const HostBuffer palette = TB_TRY(file.read(header.paletteOffset(), header.dataOffset() - header.paletteOffset()));
    TgaPixels pixels(file, header);
    std::vector<std::byte> indices(header.width * header.pixelBytes());
    std::vector<std::byte> colors(header.width * stored.texelBytes);
    const RowOrder order = (header.descriptor & 0x20) != 0 ? RowOrder::TopDown : RowOrder::BottomUp;
    return decodeRows(sink, imageDescriptor(header.width, header.height, stored.format), order,
                      [&](MutableBytes row) -> Result<void> {
                          if (!stored.widen)
                              return pixels.read(row);
                          TB_TRY(pixels.read(header.isPaletted() ? indices : colors));
                          for (size_t x = 0; header.isPaletted() && x < header.width; ++x) {
                              size_t index = 0;
                              std::memcpy(&index, &indices[x * header.pixelBytes()], header.pixelBytes());
                              if (index - header.firstEntry >= header.entries)
                                  return fail(ErrorKind::DamagedFile,
                                              "A pixel has the index {}, which is not in the palette.", index);
                              std::memcpy(&colors[x * stored.texelBytes],
                                          palette.data() + (index - header.firstEntry) * stored.texelBytes,
                                          stored.texelBytes);
                          }
                          stored.widen(colors.data(), row.data(), header.width);
                          return {};
                      });
}

Result<Decoder> openTga(const InputFile& file, const ReadOptions& /*options*/)
{
    const auto header = TB_TRY(file.readValue<TgaHeader>(0));
    const StoredFormat stored = TB_TRY(tgaColorFormat(header));
    const size_t pixels = size_t{header.width} * header.height;
    constexpr size_t kLongestRun = 128;
    TB_TRY(file.require(header.dataOffset(),
                        (header.isRunLength() ? pixels / kLongestRun : pixels) * header.pixelBytes()));
    Decoder decoder{imageDescriptor(header.width, header.height, stored.format),
                    pictureTags(ColorSpace::Srgb, stored.format.channels() == 2)};
    decoder.orientation.flipX = (header.descriptor & 0x10) != 0;
    decoder.decode = [=](const InputFile& input, const TexelSink& sink) {
        return decodeTga(input, header, stored, sink);
    };
    return decoder;
}

} // namespace

Reader tgaReader()
{
    return {"TGA", {".tga"}, beginsAsTga, openTga};
}

} // namespace tb
