#include "io/codecs/TiffPage.h"

#include "io/codecs/Embedded.h"

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

/// A sample that does not fill whole bytes. TIFF packs those from the highest bit down.
std::uint32_t packedTiffSample(const std::byte* row, size_t index, size_t bits)
{
    std::uint32_t value = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
        value = value << 1 | (static_cast<std::uint32_t>(row[bit / 8]) >> (7 - bit % 8) & 1U);
    return value;
}

size_t tiffSampleBytes(size_t bits)
{
    return bits > 16 && bits < 32 ? 4 : divideRoundingUp(bits, 8);
}

/// Hands out the rows of a page with their samples interleaved and in whole bytes, whether the file has strips or
/// tiles, together or in planes. It holds one row of strips or tiles at a time.
class TiffRows {
public:
    TiffRows(const TiffFile& tiff, const TiffPage& page)
        : m_tiff(tiff), m_page(page), m_tiled(TIFFIsTiled(tiff.get()) != 0),
          m_planes(tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? page.samples : 1),
          m_unitWidth(m_tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : page.width),
          m_unitHeight(m_tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                               : tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP)),
          m_sampleBytes(tiffSampleBytes(page.bits)), m_rowBytes(page.width * page.samples * m_sampleBytes)
    {
        // Interleaved strips can be read row by row, however tall they are.
        m_unitHeight = !m_tiled && m_planes == 1 ? 1 : std::clamp<size_t>(m_unitHeight, 1, page.height);
    }

    Result<const std::byte*> next()
    {
        if (m_row % m_unitHeight == 0)
            TB_TRY(readBand());
        return m_band.data() + m_row++ % m_unitHeight * m_rowBytes;
    }

private:
    Result<void> readBand()
    {
        const size_t unitRowBytes =
            divideRoundingUp(checkedProduct(m_unitWidth, m_page.samples / m_planes, m_page.bits), 8);
        // A tile of a volume may hold several slices, and is then decoded whole: libdeflate gives no part of one.
        const size_t slices = m_tiled ? std::max(m_tiff.field<std::uint32_t>(TIFFTAG_TILEDEPTH), 1U) : 1;
        const size_t sliceBytes =
            checkedProduct(slices > 1 ? m_tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH) : m_unitHeight, unitRowBytes);
        const size_t skipped = m_page.slice % slices * sliceBytes;
        if (m_row == 0) {
            const size_t needed = m_tiled || m_planes > 1 ? 0 : TIFFScanlineSize64(m_tiff.get());
            m_unit = TB_TRY(HostBuffer::allocate(std::max(checkedProduct(slices, sliceBytes), needed)));
            m_band = TB_TRY(HostBuffer::allocate(checkedProduct(m_rowBytes, m_unitHeight)));
        }
        const size_t rows = std::min(m_unitHeight, m_page.height - m_row);
        for (size_t plane = 0; plane < m_planes; ++plane) {
            for (size_t x = 0; x < m_page.width; x += m_unitWidth) {
                if (!readUnit(static_cast<std::uint32_t>(x), static_cast<std::uint16_t>(plane),
                              static_cast<tmsize_t>(slices > 1 ? slices * sliceBytes : rows * unitRowBytes)))
                    return m_tiff.failure();
                for (size_t row = 0; row < rows; ++row) {
                    scatter(m_unit.data() + skipped + row * unitRowBytes,
                            std::min(m_unitWidth, m_page.width - x) * m_page.samples / m_planes,
                            m_band.data() + row * m_rowBytes + (x * m_page.samples + plane) * m_sampleBytes);
                }
            }
        }
        return {};
    }

    bool readUnit(std::uint32_t x, std::uint16_t plane, tmsize_t bytes) const
    {
        TIFF* tiff = m_tiff.get();
        const auto y = static_cast<std::uint32_t>(m_row);
        if (m_tiled)
            return readTile(TIFFComputeTile(tiff, x, y, static_cast<std::uint32_t>(m_page.slice), plane), bytes);
        if (m_planes > 1)
            return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), m_unit.data(), bytes) == bytes;
        return TIFFReadScanline(tiff, m_unit.data(), y, 0) > 0;
    }

    bool readTile(std::uint32_t tile, tmsize_t bytes) const
    {
        TIFF* tiff = m_tiff.get();
        if (bytes <= TIFFTileSize(tiff))
            return TIFFReadEncodedTile(tiff, tile, m_unit.data(), bytes) == bytes;
        // That call stops after a tile's first slice.
        const auto stored = static_cast<tmsize_t>(TIFFGetStrileByteCount(tiff, tile));
        const Result<HostBuffer> raw = HostBuffer::allocate(std::min(static_cast<size_t>(stored), kGiB));
        return raw && TIFFReadRawTile(tiff, tile, raw->data(), static_cast<tmsize_t>(raw->size())) == stored &&
               TIFFReadFromUserBuffer(tiff, tile, raw->data(), stored, m_unit.data(), bytes) != 0;
    }

    void scatter(const std::byte* from, size_t count, std::byte* to) const
    {
        const bool wholeBytes = m_page.bits == m_sampleBytes * 8;
        if (wholeBytes && m_planes == 1) {
            std::memcpy(to, from, count * m_sampleBytes);
            return;
        }
        for (size_t index = 0; index < count; ++index, to += m_planes * m_sampleBytes) {
            const std::uint32_t unpacked = wholeBytes ? 0 : packedTiffSample(from, index, m_page.bits);
            texel::copyElement(to, wholeBytes ? static_cast<const void*>(from + index * m_sampleBytes) : &unpacked,
                               static_cast<int>(m_sampleBytes));
        }
    }

    const TiffFile& m_tiff;
    const TiffPage& m_page;
    bool m_tiled;
    size_t m_planes;
    size_t m_unitWidth;
    size_t m_unitHeight;
    size_t m_sampleBytes;
    size_t m_rowBytes;
    size_t m_row = 0;
    HostBuffer m_unit;
    HostBuffer m_band;
};

/// Scales the codes of a picture up to its format's, as from 4 bits to 8 or 12 to 16, and inverts one in which 0 is
/// white.
void finishTiffRow(const TiffPage& page, MutableBytes row)
{
    const Format format = page.stored.format;
    if (!texel::isNormalized(format.encoding()) || (page.bits % 8 == 0 && !page.inverted))
        return;
    const size_t bytes = tiffSampleBytes(page.bits);
    const size_t largest = (size_t{1} << page.bits) - 1;
    const size_t full = (size_t{1} << (8 * bytes)) - 1;
    for (size_t index = 0; index < row.size() / bytes; ++index) {
        size_t code = 0;
        std::memcpy(&code, &row[index * bytes], bytes);
        code = std::min((code * full + largest / 2) / largest, full);
        code = page.inverted && index % static_cast<size_t>(format.channels()) == 0 ? full - code : code;
        std::memcpy(&row[index * bytes], &code, bytes);
    }
}

/// Four inks of 8 or 16 bits, and alpha if there is a fifth sample.
void tiffCmykToRgba(const TiffPage& page, const std::byte* samples, MutableBytes row)
{
    const size_t bytes = page.bits / 8;
    const size_t full = (size_t{1} << page.bits) - 1;
    for (size_t x = 0; x < page.width; ++x) {
        const auto sample = [&](size_t index) {
            size_t code = 0;
            std::memcpy(&code, samples + (x * page.samples + index) * bytes, bytes);
            return code;
        };
        const size_t alpha = page.samples > 4 ? sample(4) : full;
        for (size_t c = 0; c < 4; ++c) {
            const size_t code = c == 3 ? alpha : ((full - sample(c)) * (full - sample(3)) + full / 2) / full;
            std::memcpy(&row[(4 * x + c) * bytes], &code, bytes);
        }
    }
}

Result<void> decodeTiffPalette(const TiffFile& tiff, const TiffPage& page, const Descriptor& descriptor,
                               const TexelSink& sink)
{
    std::array<std::uint16_t*, 3> map{};
    if (TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, map.data(), &map[1], &map[2]) == 0)
        return fail(ErrorKind::DamagedFile, "It is paletted, but has no palette.");
    TiffRows rows(tiff, page);
    return decodeRows(sink, descriptor, RowOrder::TopDown, [&](MutableBytes row) -> Result<void> {
        const std::byte* indices = TB_TRY(rows.next());
        for (size_t x = 0; x < page.width; ++x) {
            for (size_t c = 0; c < 3; ++c)
                row[4 * x + c] = static_cast<std::byte>(map[c][static_cast<size_t>(indices[x * page.samples])] >> 8);
            row[4 * x + 3] = page.samples > 1 && page.bits == 8 ? indices[x * page.samples + 1] : std::byte{255};
        }
        return {};
    });
}

Result<void> decodeTiffAsRgba(const TiffFile& tiff, const Descriptor& descriptor, const TexelSink& sink)
{
    const HostBuffer image = TB_TRY(HostBuffer::allocate(arrayBytes(descriptor)));
    // Asking for the file's own orientation leaves the rows as stored.
    if (TIFFReadRGBAImageOriented(
            tiff.get(), static_cast<std::uint32_t>(descriptor.width), static_cast<std::uint32_t>(descriptor.height),
            reinterpret_cast<std::uint32_t*>(image.data()), tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) == 0)
        return tiff.failure();
    return sink.write(wholeLevel(descriptor), image.bytes());
}

Result<void> describeTiffSamples(const TiffFile& tiff, bool isColor, TiffPage& page)
{
    const auto sampleFormat = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const bool isUnsigned = sampleFormat == SAMPLEFORMAT_UINT || sampleFormat == SAMPLEFORMAT_VOID;
    const bool isNative = page.bits == 8 || page.bits == 16 || page.bits == 32 || page.bits == 64;
    if (sampleFormat > SAMPLEFORMAT_VOID || (!isNative && (!isUnsigned || page.bits > 16)))
        return fail(ErrorKind::UnsupportedFile,
                    "Its samples are complex, or have {} bits. Convert it to 32-bit floats.", page.bits);
    // Gray of more than 8 bits is measured data, and keeps its type.
    const bool isPicture = page.bits <= 8 || (isColor && page.bits <= 16);
    const ScalarKind unsignedKind = isPicture ? ScalarKind::Unorm : ScalarKind::Unsigned;
    const ScalarKind signedKind = sampleFormat == SAMPLEFORMAT_INT ? ScalarKind::Signed : ScalarKind::Float;
    page.stored =
        TB_TRY(storedAsScalars({isUnsigned ? unsignedKind : signedKind, tiffSampleBytes(page.bits), page.samples}));
    if (!page.stored.note.empty())
        page.notes.push_back(page.stored.note);

    std::uint16_t extraCount = 0;
    std::uint16_t* extras = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extraCount, &extras);
    const std::uint16_t extra = extraCount > 0 ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
    const bool isBytes = page.stored.format.encoding() == Encoding::Unorm8;
    const bool grayAlpha = page.samples == 2 && extra != EXTRASAMPLE_UNSPECIFIED;
    const bool isLight = isColor && (isPicture || sampleFormat == SAMPLEFORMAT_IEEEFP);
    page.tags = {};
    if (isLight || (isBytes && (page.samples == 1 || grayAlpha))) {
        page.tags = pictureTags(isPicture ? ColorSpace::Srgb : ColorSpace::Linear);
        if (extra == EXTRASAMPLE_ASSOCALPHA)
            page.tags.alpha = isPicture ? Alpha::PremultipliedCodes : Alpha::Premultiplied;
        else if (extraCount > 0 && extra == EXTRASAMPLE_UNSPECIFIED)
            page.tags.alpha = Alpha::None;
    }
    page.tags.grayAlpha = grayAlpha;
    page.tags.source.channels = page.samples == 3 ? 3 : 0;
    if (page.samples > 4) {
        page.tags.source.omitted.push_back({Omission::Kind::Bands,
                                            fmt::format("{} more of its {} bands", page.samples - 4, page.samples),
                                            {Setting::Channels, "4"}});
    }
    return {};
}

} // namespace

Result<TiffPage> describeTiffPage(const TiffFile& tiff, bool asLabels)
{
    TiffPage page{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                  tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)};
    page.depth = std::max(tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH), 1U);
    page.tags = pictureTags();
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0)
        return fail(ErrorKind::UnsupportedFile,
                    "libtiff cannot decode its compression, number {}. Save it uncompressed, or with LZW or Deflate.",
                    compression);
    if (page.width == 0 || page.height == 0 || page.bits == 0 || page.samples == 0)
        return fail(ErrorKind::DamagedFile, "The header gives a size of 0.");
    auto model = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (model == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0)
        model = PHOTOMETRIC_RGB;

    if (model == PHOTOMETRIC_PALETTE && page.bits <= 8 && asLabels) {
        page.stored = TB_TRY(storedAsScalars({ScalarKind::Unsigned, 1, page.samples}));
    } else if (model == PHOTOMETRIC_PALETTE && page.bits <= 8) {
        page.route = TiffPage::Route::Palette;
    } else if (model == PHOTOMETRIC_SEPARATED && page.samples >= 4 && (page.bits == 8 || page.bits == 16)) {
        page.route = TiffPage::Route::Cmyk;
        page.stored.format = {page.bits == 8 ? Encoding::Unorm8 : Encoding::Unorm16, 4};
        omitInks(page.tags, page.notes);
    } else if (model <= PHOTOMETRIC_PALETTE || model == PHOTOMETRIC_CFA) {
        TB_TRY(describeTiffSamples(tiff, model == PHOTOMETRIC_RGB, page));
        page.inverted = model == PHOTOMETRIC_MINISWHITE && page.stored.format.encoding() == Encoding::Unorm8;
    } else {
        std::array<char, 1024> reason{};
        if (TIFFRGBAImageOK(tiff.get(), reason.data()) == 0)
            return fail(ErrorKind::UnsupportedFile, "libtiff cannot turn it into RGB ({}). Save it as RGB or gray.",
                        reason.data());
        page.route = TiffPage::Route::Rgba;
        page.notes.emplace_back("The file's color model was converted to 8-bit RGB without a color profile.");
        page.tags.source.omitted.push_back({Omission::Kind::Metadata, "the color model that RGB was made from"});
    }
    return page;
}

Result<void> readTiffSamples(const TiffFile& tiff, const TiffPage& page, MutableBytes samples)
{
    TiffRows rows(tiff, page);
    const size_t rowBytes = samples.size() / page.height;
    for (size_t y = 0; y < page.height; ++y) {
        const std::byte* row = TB_TRY(rows.next());
        std::memcpy(&samples[y * rowBytes], row, rowBytes);
    }
    return {};
}

Result<void> decodeTiffPage(const TiffFile& tiff, const TiffPage& page, const TexelSink& sink)
{
    const Descriptor descriptor = imageDescriptor(page.width, page.height, page.stored.format);
    if (page.route == TiffPage::Route::Rgba)
        return decodeTiffAsRgba(tiff, descriptor, sink);
    if (page.route == TiffPage::Route::Palette)
        return decodeTiffPalette(tiff, page, descriptor, sink);
    TiffRows rows(tiff, page);
    return decodeRows(sink, descriptor, RowOrder::TopDown, [&](MutableBytes row) -> Result<void> {
        const std::byte* samples = TB_TRY(rows.next());
        if (page.route == TiffPage::Route::Cmyk)
            tiffCmykToRgba(page, samples, row);
        else if (page.stored.widen)
            sink.countNarrowed(page.stored.widen(samples, row.data(), page.width));
        else
            std::memcpy(row.data(), samples, row.size());
        finishTiffRow(page, row);
        return {};
    });
}

} // namespace tb
