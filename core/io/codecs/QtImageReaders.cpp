// BMP and WebP, through Qt's image plugins.

#include "base/ChildProcess.h"
#include "io/Registry.h"
#include "io/StoredFormat.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Embedded.h"
#include "io/codecs/Exif.h"
#include "io/codecs/IccProfile.h"

#include <QFile>
#include <QImage>
#include <QImageReader>

#include <QCoreApplication>
#include <cstring>

namespace tb {
namespace {

/// Qt decodes a whole image at once.
constexpr size_t kLargestQtImageBytes = 8 * kGiB;

Result<Decoder> openWithQt(const InputFile& file, const char* plugin)
{
    if (!QImageReader::supportedImageFormats().contains(plugin))
        return fail(ErrorKind::UnsupportedFile,
                    "Qt's {} plugin is missing. Install the package qt6-image-formats-plugins.", plugin);
    QImageReader reader(QFile::decodeName(file.path().c_str()), plugin);
    // A BMP whose rows run from the top has a negative height.
    const QSize size(reader.size().width(), std::abs(std::max(reader.size().height(), -INT_MAX)));
    if (size.isEmpty())
        return fail(ErrorKind::DamagedFile,
                    "Its header is damaged, or of a variant that Qt does not read. Save it as PNG.");
    const Descriptor descriptor = imageDescriptor(size.width(), size.height(), {});
    if (arrayBytes(descriptor) > kLargestQtImageBytes)
        return fail(ErrorKind::UnsupportedFile, "It claims {}x{} texels, and such files are read up to {}.",
                    size.width(), size.height(), formatBytes(kLargestQtImageBytes));

    Decoder decoder{descriptor, pictureTags()};
    omitFrames(static_cast<size_t>(std::max(reader.imageCount(), 1)), decoder);
    decoder.decode = [=](const InputFile& input, const TexelSink& sink) -> Result<void> {
        // Our own limit has been checked.
        static const bool lifted = (QImageReader::setAllocationLimit(0), true);
        static_cast<void>(lifted);
        QImageReader whole(QFile::decodeName(input.path().c_str()), plugin);
        const QImage image = whole.read().convertToFormat(QImage::Format_RGBA8888);
        if (image.size() != size)
            return fail(ErrorKind::DamagedFile, "It is damaged or truncated. Qt reports: {}.",
                        whole.errorString().toStdString());
        return decodeSlabs(sink, descriptor.format, wholeLevel(descriptor), [&](const Slab& slab, MutableBytes bytes) {
            std::memcpy(bytes.data(), image.constBits() + slab.offset, bytes.size());
            return Result<void>();
        });
    };
    return decoder;
}

/// Qt widens the fields of 16-bit pixels by shifting, which turns white into gray.
Result<Decoder> openPackedBmp(const InputFile& file, Extent size, StoredPlacement placement, bool hasMasks,
                              bool hasAlphaMask)
{
    constexpr size_t kMasksOffset = 54;
    std::vector<std::uint32_t> masks{0x7c00, 0x03e0, 0x001f};
    if (hasMasks) {
        masks.resize(hasAlphaMask ? 4 : 3);
        TB_TRY(file.read(kMasksOffset, std::as_writable_bytes(std::span(masks))));
    }
    const StoredFormat stored = TB_TRY(storedAsBitFields(2, masks));
    Decoder decoder{imageDescriptor(size.width, size.height, stored.format), pictureTags()};
    decoder.decode = [=, whole = wholeLevel(decoder.descriptor)](const InputFile& input, const TexelSink& sink) {
        return decodeStored(input, sink, stored, whole, placement);
    };
    return decoder;
}

/// Qt paints what a truncated BMP lacks black, so its length is checked here.
Result<Decoder> openBmp(const InputFile& file, const ReadOptions& /*options*/)
{
    struct [[gnu::packed]] Start {
        std::uint32_t dataOffset, headerBytes;
        std::int32_t width, height;
        std::uint16_t planes, bits;
        std::uint32_t compression, dataBytes;
    };
    constexpr std::uint32_t kOldestHeaderBytes = 12;
    constexpr size_t kMostTexelsPerByte = 4096;
    auto start = TB_TRY(file.readValue<Start>(10));
    if (start.headerBytes == kOldestHeaderBytes)
        start = {start.dataOffset,
                 start.headerBytes,
                 start.width & 0xffff,
                 start.width >> 16 & 0xffff,
                 1,
                 static_cast<std::uint16_t>(start.height >> 16),
                 0,
                 0};
    const Extent size{static_cast<size_t>(std::llabs(start.width)), static_cast<size_t>(std::llabs(start.height)), 1};
    const bool isRunLength = start.compression == 1 || start.compression == 2;
    TB_TRY(checkPlausibleSize(file, size, size.width * size.height, kMostTexelsPerByte));
    const size_t rowBytes = divideRoundingUp(size.width * start.bits, 8);
    TB_TRY(file.require(start.dataOffset, isRunLength ? start.dataBytes
                                                      : checkedProduct(roundUp(rowBytes, 4), size.height) -
                                                            (roundUp(rowBytes, 4) - rowBytes)));
    if (start.bits == 16 && !isRunLength && size.height > 0) {
        const RowOrder order = start.height < 0 ? RowOrder::TopDown : RowOrder::BottomUp;
        return openPackedBmp(file, size, {start.dataOffset, roundUp(rowBytes, 4), order}, start.compression != 0,
                             start.headerBytes >= 56);
    }
    return openWithQt(file, "bmp");
}

/// Qt's plugin tells nothing of EXIF, and of a profile only after decoding.
Result<void> readWebpChunks(const InputFile& file, Decoder& decoder)
{
    struct Chunk {
        std::array<char, 4> name;
        std::uint32_t bytes;
    };
    for (size_t offset = 12; offset + sizeof(Chunk) < file.size();) {
        const auto chunk = TB_TRY(file.readValue<Chunk>(offset));
        offset += sizeof chunk;
        const std::string name(chunk.name.data(), chunk.name.size());
        if (name == "EXIF" || name == "ICCP") {
            const HostBuffer bytes = TB_TRY(file.read(offset, std::min<size_t>(chunk.bytes, 4 * kMiB)));
            const std::string_view data(reinterpret_cast<const char*>(bytes.data()), bytes.size());
            if (name == "ICCP")
                adoptIccProfile(data, decoder.tags);
            else
                decoder.orientation =
                    orientationFromExif(data.substr(data.starts_with("Exif") ? std::min<size_t>(6, data.size()) : 0));
        }
        if (name == "EXIF" || name == "XMP ")
            decoder.tags.source.omitted.push_back({Omission::Kind::Metadata, std::string(trimmed(name))});
        offset += roundUp(chunk.bytes, 2);
    }
    return {};
}

Result<Decoder> openWebp(const InputFile& file, const ReadOptions& /*options*/)
{
    const auto riffBytes = TB_TRY(file.readValue<std::uint32_t>(4));
    TB_TRY(file.require(8, riffBytes));
    Decoder decoder = TB_TRY(openWithQt(file, "webp"));
    TB_TRY(readWebpChunks(file, decoder));
    return decoder;
}

} // namespace

void useBundledQtPlugins()
{
    // Instead of the machine's, which may be for another Qt.
    if (const Path bundled = findCompanion("qt-plugins"); !bundled.empty())
        QCoreApplication::setLibraryPaths({QFile::decodeName(bundled.c_str())});
}

Reader bmpReader()
{
    // Two letters are a weak signature, so the size of the header that follows counts too.
    return {"BMP",
            {".bmp", ".dib"},
            [](std::string_view head) {
                return head.starts_with("BM") && head.size() >= 18 &&
                       head.substr(15, 3) == std::string_view("\0\0\0", 3);
            },
            openBmp};
}

Reader webpReader()
{
    return {"WebP",
            {".webp"},
            [](std::string_view head) {
                return head.starts_with("RIFF") && head.size() > 12 && head.substr(8, 4) == "WEBP";
            },
            openWebp};
}

} // namespace tb
