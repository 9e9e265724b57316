#include "io/codecs/Apng.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/JumpGuard.h"
#include "io/codecs/PngChunks.h"
#include "io/codecs/PngTexels.h"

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
    PngInput(const InputFile& file, bool asLabels) : m_file(file), m_asLabels(asLabels), m_stream(file, 0) {}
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
            // The library allocates whatever length a chunk claims, before it reads any of it.
            png_set_mem_fn(
                m_png, nullptr,
                [](png_structp, png_alloc_size_t bytes) { return bytes > 256 * kMiB ? nullptr : std::malloc(bytes); },
                [](png_structp, void* memory) { std::free(memory); });
            png_read_info(m_png, m_info);
        }));
        constexpr size_t kBestDeflateRatio = 1100;
        const Extent size{png_get_image_width(m_png, m_info), png_get_image_height(m_png, m_info), 1};
        TB_TRY(checkPlausibleSize(m_file, size, png_get_rowbytes(m_png, m_info) * size.height, kBestDeflateRatio));

        const int colorType = png_get_color_type(m_png, m_info);
        m_lacksAlpha = colorType == PNG_COLOR_TYPE_RGB;
        m_isPlain = colorType != PNG_COLOR_TYPE_PALETTE && png_get_bit_depth(m_png, m_info) >= 8 &&
                    png_get_valid(m_png, m_info, PNG_INFO_tRNS) == 0;
        const bool keepsIndices = m_asLabels && png_get_channels(m_png, m_info) == 1;
        const bool isColor = !keepsIndices && (colorType & PNG_COLOR_MASK_COLOR) != 0;
        TB_TRY(m_guard.run([&] {
            keepsIndices ? png_set_packing(m_png) : png_set_expand(m_png);
            png_set_swap(m_png);
            if (isColor)
                png_set_add_alpha(m_png, 0xffff, PNG_FILLER_AFTER);
            m_passes = png_set_interlace_handling(m_png);
            png_read_update_info(m_png, m_info);
        }));
        const bool wide = png_get_bit_depth(m_png, m_info) == 16;
        const Format format(wide ? Encoding::Unorm16 : Encoding::Unorm8, png_get_channels(m_png, m_info));
        const bool grayAlpha = format.channels() == 2;
        return Decoder{imageDescriptor(size.width, size.height, format),
                       isColor || !wide ? pictureTags(ColorSpace::Srgb, grayAlpha) : guessedPictureTags(grayAlpha)};
    }

    Result<Decoder> describe()
    {
        Decoder decoder = TB_TRY(readHeader());
        TB_TRY(readPngChunks(m_file, m_png, m_info, decoder));
        return decoder;
    }

    Result<void> decode(const TexelSink& sink)
    {
        const Descriptor descriptor = TB_TRY(readHeader()).descriptor;
        // libpng has stopped at the data of the first IDAT chunk.
        if (m_isPlain && m_passes == 1)
            return readPngTexels(m_file, m_stream.offset() - sizeof(PngChunkStart),
                                 {descriptor.width, descriptor.format, m_lacksAlpha}, descriptor.height, sink);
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
    const InputFile& m_file;
    bool m_asLabels;
    ByteStream m_stream;
    JumpGuard m_guard;
    png_structp m_png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &m_guard, onPngError<ErrorKind::DamagedFile>, ignorePngWarning);
    png_infop m_info = png_create_info_struct(m_png);
    int m_passes = 1;
    bool m_lacksAlpha = false;
    bool m_isPlain = false; ///< Its samples are the array's, with no palette, color key or packing.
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
        const std::string profile = source.descriptor.format.channels() == 4 ? pngProfile(source.tags) : "";
        const std::vector<MetadataEntry> chunks = otherPngChunks(source);
        const PngLayout layout{source.descriptor.width, source.descriptor.format, source.tags.source.channels == 3};
        TB_TRY(m_guard.run([&] {
            writeHeader(file, source, layout, profile);
            for (const MetadataEntry& chunk : chunks)
                png_write_chunk(m_png, reinterpret_cast<png_const_bytep>(chunk.name.c_str()),
                                reinterpret_cast<png_const_bytep>(chunk.bytes.data()), chunk.bytes.size());
        }));
        const auto writeFrame = [&](const TexelSource& frame, std::uint32_t* counter) {
            return writePngTexels(file, layout, frame, counter);
        };
        TB_TRY(source.descriptor.layers() > 1 ? writeApngFrames(file, source, writeFrame)
                                              : writeFrame(source, nullptr));
        return file.write(pngChunk("IEND", ""));
    }

private:
    void writeHeader(OutputFile& file, const TexelSource& source, const PngLayout& layout, std::string_view profile)
    {
        const auto write = [](png_structp png, png_bytep data, size_t length) {
            auto& output = *static_cast<OutputFile*>(png_get_io_ptr(png));
            pngGuard(png).leaveUnless([&] { return output.write({reinterpret_cast<const std::byte*>(data), length}); });
        };
        png_set_write_fn(m_png, &file, write, [](png_structp) {});

        constexpr std::array kColorTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                         PNG_COLOR_TYPE_RGBA};
        const Extent size = source.descriptor.size();
        png_set_IHDR(m_png, m_info, static_cast<png_uint_32>(size.width), static_cast<png_uint_32>(size.height),
                     static_cast<int>(8 * layout.sampleBytes()),
                     kColorTypes[layout.pixelBytes() / layout.sampleBytes() - 1], PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        setPngColor(m_png, m_info, source.tags, profile);
        png_write_info(m_png, m_info);
    }

    JumpGuard m_guard;
    png_structp m_png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, &m_guard, onPngError<ErrorKind::WriteFailed>, ignorePngWarning);
    png_infop m_info = png_create_info_struct(m_png);
};

Result<Decoder> openPng(const InputFile& file, const ReadOptions& options)
{
    Decoder decoder = TB_TRY(PngInput(file, options.asLabels).describe());
    decoder.decode = [asLabels = options.asLabels](const InputFile& input, const TexelSink& sink) {
        return PngInput(input, asLabels).decode(sink);
    };
    TB_TRY(takeApngFrames(file, DecodePng(decoder.decode), decoder));
    return decoder;
}

/// Float color is a picture and gets 8 bits, unless its curve is one for high dynamic range; other floats get 16. Two
/// channels that are not gray and alpha are red and green.
Result<FileStorage> storeAsPng(const Descriptor& descriptor, const Tags& tags)
{
    const Format plain = descriptor.format.decoded();
    const bool isFloat = texel::isFloat(plain.encoding());
    const bool narrow = isFloat ? tags.isColor() && tags.transfer.space < ColorSpace::Pq
                                : texel::fullScaleCode(plain.encoding(), 0) <= 255;
    const Format format(narrow ? Encoding::Unorm8 : Encoding::Unorm16,
                        plain.channels() == 2 && !tags.grayAlpha ? 4 : plain.channels());
    const bool needsSrgb = (isFloat && tags.isLinear()) || !fitsPng(tags, format.channels() < 4);
    return FileStorage{holdsNumbers(plain, tags) ? format.asIntegers() : format,
                       withAlpha(needsSrgb ? asSrgb(tags) : tags, Alpha::Straight)};
}

} // namespace

Reader pngReader()
{
    return {"PNG", {".png", ".apng"}, [](std::string_view head) { return head.starts_with("\x89PNG"); }, openPng};
}

Encoder pngEncoder()
{
    return {"PNG",
            {".png"},
            Encoder::Holds::OneImage,
            {.meaning = true, .geometry = true, .opaqueAlpha = false, .largestSide = PNG_USER_WIDTH_MAX},
            storeAsPng,
            [](OutputFile& file, const TexelSource& source) { return PngOutput().encode(file, source); }};
}

} // namespace tb
