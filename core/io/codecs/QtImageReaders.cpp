// BMP and WebP, through Qt's image plugins.

#include "io/codecs/Codecs.h"

#include <QFile>
#include <QImage>
#include <QImageReader>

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
    const QSize size = reader.size();
    if (size.isEmpty())
        return fail(ErrorKind::DamagedFile,
                    "Its header is damaged, or of a variant that Qt does not read. Save it as PNG.");
    const Descriptor descriptor = imageDescriptor(size.width(), size.height(), {});
    if (arrayBytes(descriptor) > kLargestQtImageBytes)
        return fail(ErrorKind::UnsupportedFile, "It claims {}x{} texels, and such files are read up to {}.",
                    size.width(), size.height(), formatBytes(kLargestQtImageBytes));

    Decoder decoder{descriptor, {ColorSpace::Srgb}};
    if (reader.imageCount() > 1)
        decoder.notes.emplace_back("Only the first frame of the animation is loaded.");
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
    return openWithQt(file, "bmp");
}

Result<Decoder> openWebp(const InputFile& file, const ReadOptions& /*options*/)
{
    const auto riffBytes = TB_TRY(file.readValue<std::uint32_t>(4));
    TB_TRY(file.require(8, riffBytes));
    return openWithQt(file, "webp");
}

} // namespace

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
