// PBM, PGM, PPM and PAM, as text or binary, and PFM. Qt's reader is not used, because it drops 16 bits to 8.

#include "io/StoredFormat.h"
#include "io/codecs/Codecs.h"

#include <cstring>

namespace tb {
namespace {

constexpr std::string_view kPnmSpace = " \t\r\n\v\f";

bool isPnmSpace(std::uint8_t byte)
{
    return kPnmSpace.find(static_cast<char>(byte)) != std::string_view::npos;
}

/// The next word, past white space and comments. It also takes the one space that ends the word.
Result<std::string> readPnmWord(ByteStream& stream, size_t longest = 64)
{
    std::string word;
    for (bool inComment = false; word.size() < longest && (word.empty() || !stream.atEnd());) {
        const std::uint8_t byte = TB_TRY(stream.readByte());
        inComment = (inComment || byte == '#') && byte != '\n' && byte != '\r';
        if (!inComment && !isPnmSpace(byte))
            word += static_cast<char>(byte);
        else if (!inComment && !word.empty())
            break;
    }
    return word;
}

Result<size_t> readPnmNumber(ByteStream& stream, size_t longest = 64)
{
    if (const auto number = parseUnsigned(TB_TRY(readPnmWord(stream, longest))))
        return *number;
    return fail(ErrorKind::DamagedFile, "There is no number where one belongs, before byte {}.", stream.offset());
}

struct PnmHeader {
    char kind = 0; ///< What follows the P.
    size_t width = 0;
    size_t height = 0;
    size_t channels = 1;
    size_t largest = 1;
    bool bigEndian = true;
    size_t dataOffset = 0;

    bool isFloat() const { return kind == 'f' || kind == 'F'; }
    bool isBitmap() const { return kind == '1' || kind == '4'; }
    bool isText() const { return kind >= '1' && kind <= '3'; }
};

Result<void> readPamFields(ByteStream& stream, PnmHeader& header)
{
    const std::array<std::pair<std::string_view, size_t*>, 4> fields{{{"WIDTH", &header.width},
                                                                      {"HEIGHT", &header.height},
                                                                      {"DEPTH", &header.channels},
                                                                      {"MAXVAL", &header.largest}}};
    for (;;) {
        const std::string word = TB_TRY(readPnmWord(stream));
        if (word.starts_with("CMYK"))
            return fail(ErrorKind::UnsupportedFile, "It is a CMYK PAM file. Convert it to RGB, or save it as TIFF.");
        if (word == "ENDHDR")
            return {};
        for (const auto& [name, field] : fields) {
            if (word == name)
                *field = TB_TRY(readPnmNumber(stream));
        }
    }
}

Result<PnmHeader> readPnmHeader(const InputFile& file)
{
    ByteStream stream(file, 1);
    PnmHeader header;
    header.kind = static_cast<char>(TB_TRY(stream.readByte()));
    header.channels = header.kind == '3' || header.kind == '6' || header.kind == 'F' ? 3 : 1;
    if (header.kind == '7') {
        TB_TRY(readPamFields(stream, header));
    } else {
        header.width = TB_TRY(readPnmNumber(stream));
        header.height = TB_TRY(readPnmNumber(stream));
        // A PFM's scale tells the byte order by its sign, and is not applied.
        if (header.isFloat())
            header.bigEndian = !TB_TRY(readPnmWord(stream)).starts_with('-');
        else if (!header.isBitmap())
            header.largest = TB_TRY(readPnmNumber(stream));
    }
    header.dataOffset = stream.offset();
    if (header.width == 0 || header.height == 0 || header.channels == 0 || header.channels > 4 || header.largest == 0 ||
        header.largest > 65535)
        return fail(ErrorKind::DamagedFile, "The header gives {}x{} texels of {} with a maximum of {}.", header.width,
                    header.height, counted(header.channels, "channel"), header.largest);
    return header;
}

Result<size_t> readPnmSample(ByteStream& stream, const PnmHeader& header, size_t column, size_t& bits)
{
    if (header.isText())
        return readPnmNumber(stream, header.isBitmap() ? 1 : 64);
    if (header.isBitmap()) {
        if (column % 8 == 0)
            bits = TB_TRY(stream.readByte());
        return bits >> (7 - column % 8) & 1U;
    }
    size_t sample = TB_TRY(stream.readByte());
    if (header.largest > 255)
        sample = sample << 8 | TB_TRY(stream.readByte());
    return sample;
}

/// Sample by sample, for text, bitmaps, and a maximum that must be scaled to the type's.
Result<void> decodePnmSamples(const InputFile& file, const PnmHeader& header, const Descriptor& descriptor,
                              const TexelSink& sink)
{
    ByteStream stream(file, header.dataOffset);
    const size_t full = header.largest > 255 ? 65535 : 255;
    const size_t texelBytes = descriptor.format.plane(0).bytes;
    return decodeRows(sink, descriptor, RowOrder::TopDown, [&](MutableBytes row) -> Result<void> {
        for (size_t x = 0, bits = 0; x < header.width; ++x) {
            texel::Bits codes{{0, 0, 0, static_cast<std::uint32_t>(full)}};
            for (size_t c = 0; c < header.channels; ++c) {
                const size_t sample = std::min(TB_TRY(readPnmSample(stream, header, x, bits)), header.largest);
                // In a bitmap, 1 is ink.
                codes[static_cast<int>(c)] = static_cast<std::uint32_t>(
                    ((header.isBitmap() ? 1 - sample : sample) * full + header.largest / 2) / header.largest);
            }
            const texel::Bits packed = texel::packFields(descriptor.format.encoding(), codes);
            std::memcpy(&row[x * texelBytes], &packed, texelBytes);
        }
        return {};
    });
}

Result<Decoder> openPnm(const InputFile& file, const ReadOptions& /*options*/)
{
    const PnmHeader header = TB_TRY(readPnmHeader(file));
    const size_t integerBytes = header.largest > 255 ? 2 : 1;
    const StoredFormat stored =
        TB_TRY(storedAsScalars({header.isFloat() ? ScalarKind::Float : ScalarKind::Unorm,
                                header.isFloat() ? 4 : integerBytes, header.channels, header.bigEndian}));
    const size_t binaryRow = header.isBitmap() ? divideRoundingUp(header.width, 8) : stored.rowBytes(header.width);
    TB_TRY(file.require(
        header.dataOffset,
        checkedProduct(header.isText() ? checkedProduct(header.width, header.channels) : binaryRow, header.height)));

    const Descriptor descriptor = imageDescriptor(header.width, header.height, stored.format);
    Decoder decoder{descriptor};
    // Gray floats are depth or disparity.
    if (stored.format.encoding() == Encoding::Unorm16 && header.channels < 3)
        decoder.tags = guessedPictureTags(header.channels == 2);
    else if (!header.isFloat() || header.channels > 1)
        decoder.tags = header.isFloat() ? lightTags() : pictureTags(ColorSpace::Srgb, header.channels == 2);
    decoder.decode = [=](const InputFile& input, const TexelSink& sink) {
        if (header.isText() || (!header.isFloat() && header.largest != 255 && header.largest != 65535))
            return decodePnmSamples(input, header, descriptor, sink);
        return decodeStored(input, sink, stored, wholeLevel(descriptor),
                            {header.dataOffset, 0, header.isFloat() ? RowOrder::BottomUp : RowOrder::TopDown});
    };
    return decoder;
}

bool beginsAsPnm(std::string_view head, std::string_view kinds)
{
    return head.size() > 2 && head[0] == 'P' && kinds.find(head[1]) != std::string_view::npos &&
           (isPnmSpace(head[2]) || head[2] == '#');
}

} // namespace

Reader pnmReader()
{
    return {"PNM",
            {".pnm", ".ppm", ".pgm", ".pbm", ".pam"},
            [](std::string_view head) { return beginsAsPnm(head, "1234567"); },
            openPnm};
}

Reader pfmReader()
{
    return {"PFM", {".pfm"}, [](std::string_view head) { return beginsAsPnm(head, "fF"); }, openPnm};
}

} // namespace tb
