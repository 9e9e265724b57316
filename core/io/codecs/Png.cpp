#include "io/codecs/Codecs.h"
#include "io/codecs/Exif.h"
#include "io/codecs/JumpGuard.h"

#include <png.h>

namespace tb {
namespace {

JumpGuard& pngGuard(png_structp png)
{
    return *static_cast<JumpGuard*>(png_get_error_ptr(png));
}

template <ErrorKind Kind>
void onPngError(png_structp png, png_const_charp message)
{
    pngGuard(png).setError({Kind, fmt::format("libpng reports: {}.", message), {}});
    pngGuard(png).leave();
}

void ignorePngWarning(png_structp /*png*/, png_const_charp /*message*/) {}

class PngInput {
public:
    explicit PngInput(const InputFile& file) : m_file(file), m_stream(file, 0) {}
    ~PngInput() { png_destroy_read_struct(&m_png, &m_info, nullptr); }
    PngInput(const PngInput&) = delete;
    PngInput& operator=(const PngInput&) = delete;

    /// Sets libpng up to deliver 1, 2 or 4 channels of 8 or 16 bits, with straight alpha and no gamma applied.
    Result<Decoder> readHeader()
    {
        if (m_info == nullptr)
            return fail(ErrorKind::OutOfMemory, "libpng could not start.");
        TB_TRY(m_guard.run([&] {
            png_set_read_fn(m_png, &m_stream, [](png_structp png, png_bytep data, size_t length) {
                auto& stream = *static_cast<ByteStream*>(png_get_io_ptr(png));
                pngGuard(png).leaveUnless([&] { return stream.read({reinterpret_cast<std::byte*>(data), length}); });
            });
            png_read_info(m_png, m_info);
        }));
        constexpr size_t kBestDeflateRatio = 1100;
        const Extent size{png_get_image_width(m_png, m_info), png_get_image_height(m_png, m_info), 1};
        TB_TRY(checkPlausibleSize(m_file, size, png_get_rowbytes(m_png, m_info) * size.height, kBestDeflateRatio));

        const bool isColor = (png_get_color_type(m_png, m_info) & PNG_COLOR_MASK_COLOR) != 0;
        TB_TRY(m_guard.run([&] {
            png_set_expand(m_png);
            png_set_swap(m_png);
            if (isColor)
                png_set_add_alpha(m_png, 0xffff, PNG_FILLER_AFTER);
            m_passes = png_set_interlace_handling(m_png);
            png_read_update_info(m_png, m_info);
        }));
        const bool wide = png_get_bit_depth(m_png, m_info) == 16;
        const Format format(wide ? Encoding::Unorm16 : Encoding::Unorm8, png_get_channels(m_png, m_info));
        png_uint_32 exifBytes = 0;
        png_bytep exif = nullptr;
        png_get_eXIf_1(m_png, m_info, &exifBytes, &exif);
        return Decoder{imageDescriptor(size.width, size.height, format),
                       {colorSpace(isColor || !wide), format.channels() == 2},
                       orientationFromExif({reinterpret_cast<const char*>(exif), exifBytes})};
    }

    Result<void> decode(const TexelSink& sink)
    {
        const Descriptor descriptor = TB_TRY(readHeader()).descriptor;
        const auto readRow = [&](MutableBytes row) {
            return m_guard.run([&] { png_read_row(m_png, reinterpret_cast<png_bytep>(row.data()), nullptr); });
        };
        if (m_passes == 1)
            return decodeRows(sink, descriptor, RowOrder::TopDown, readRow);

        // Each pass of an interlaced file adds to rows all over the image.
        const HostBuffer image = TB_TRY(HostBuffer::allocate(arrayBytes(descriptor)));
        const size_t rowBytes = image.size() / descriptor.height;
        for (int pass = 0; pass < m_passes; ++pass) {
            for (size_t y = 0; y < descriptor.height; ++y)
                TB_TRY(readRow(image.bytes().subspan(y * rowBytes, rowBytes)));
        }
        return sink.write(wholeLevel(descriptor), image.bytes());
    }

private:
    ColorSpace colorSpace(bool srgbIfUntagged) const
    {
        double gamma = 0;
        if (png_get_valid(m_png, m_info, PNG_INFO_sRGB) != 0)
            return ColorSpace::Srgb;
        if (png_get_gAMA(m_png, m_info, &gamma) != 0)
            return gamma > 0.9 ? ColorSpace::Linear : ColorSpace::Srgb;
        return srgbIfUntagged ? ColorSpace::Srgb : ColorSpace::Linear;
    }

    const InputFile& m_file;
    ByteStream m_stream;
    JumpGuard m_guard;
    png_structp m_png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &m_guard, onPngError<ErrorKind::DamagedFile>, ignorePngWarning);
    png_infop m_info = png_create_info_struct(m_png);
    int m_passes = 1;
};

class PngOutput {
public:
    PngOutput() = default;
    ~PngOutput() { png_destroy_write_struct(&m_png, &m_info); }
    PngOutput(const PngOutput&) = delete;
    PngOutput& operator=(const PngOutput&) = delete;

    Result<void> encode(OutputFile& file, const TexelSource& source)
    {
        if (m_info == nullptr)
            return fail(ErrorKind::OutOfMemory, "libpng could not start.");
        TB_TRY(m_guard.run([&] { writeHeader(file, source); }));
        TB_TRY(encodeRows(source, [&](MutableBytes row) {
            return m_guard.run([&] { png_write_row(m_png, reinterpret_cast<png_const_bytep>(row.data())); });
        }));
        return m_guard.run([&] { png_write_end(m_png, nullptr); });
    }

private:
    void writeHeader(OutputFile& file, const TexelSource& source)
    {
        const auto write = [](png_structp png, png_bytep data, size_t length) {
            auto& output = *static_cast<OutputFile*>(png_get_io_ptr(png));
            pngGuard(png).leaveUnless([&] { return output.write({reinterpret_cast<const std::byte*>(data), length}); });
        };
        png_set_write_fn(m_png, &file, write, [](png_structp) {});

        constexpr std::array kColorTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                         PNG_COLOR_TYPE_RGBA};
        const Format format = source.descriptor.format;
        const Extent size = source.descriptor.size();
        png_set_IHDR(m_png, m_info, static_cast<png_uint_32>(size.width), static_cast<png_uint_32>(size.height),
                     format.encoding() == Encoding::Unorm16 ? 16 : 8, kColorTypes[format.channels() - 1],
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (source.tags.colorSpace == ColorSpace::Srgb)
            png_set_sRGB(m_png, m_info, PNG_sRGB_INTENT_PERCEPTUAL);
        else
            png_set_gAMA_fixed(m_png, m_info, PNG_GAMMA_LINEAR);
        // Several times faster than the default level, for files about a tenth larger.
        png_set_compression_level(m_png, 3);
        png_write_info(m_png, m_info);
        png_set_swap(m_png);
    }

    JumpGuard m_guard;
    png_structp m_png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, &m_guard, onPngError<ErrorKind::WriteFailed>, ignorePngWarning);
    png_infop m_info = png_create_info_struct(m_png);
};

Result<Decoder> openPng(const InputFile& file, const ReadOptions& /*options*/)
{
    Decoder decoder = TB_TRY(PngInput(file).readHeader());
    decoder.decode = [](const InputFile& input, const TexelSink& sink) { return PngInput(input).decode(sink); };
    return decoder;
}

/// Float color is a picture and gets 8 bits; other floats are data and get 16.
Result<Format> pngStoredFormat(Format format, const Tags& /*tags*/)
{
    const Format plain = format.decoded();
    const bool narrow =
        texel::isFloat(plain.encoding()) ? plain.channels() == 4 : texel::fullScaleCode(plain.encoding(), 0) <= 255;
    return Format(narrow ? Encoding::Unorm8 : Encoding::Unorm16, plain.channels());
}

} // namespace

Reader pngReader()
{
    return {"PNG", {".png"}, [](std::string_view head) { return head.starts_with("\x89PNG"); }, openPng};
}

Encoder pngEncoder()
{
    return {"PNG",
            {".png"},
            Encoder::Holds::OneImage,
            Encoder::Expects::Srgb,
            pngStoredFormat,
            [](OutputFile& file, const TexelSource& source) { return PngOutput().encode(file, source); }};
}

} // namespace tb
