#include "io/StoredFormat.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/TiffFile.h"

namespace tb {
namespace {

void setTiffPageFields(TIFF* tiff, const TexelSource& source)
{
    const Format format = source.descriptor.format;
    const Extent size = source.descriptor.size();
    const int integerKind = texel::hasNegativeCodes(format.encoding()) ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(size.width));
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(size.height));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(scalarsOf(format).bytes * 8));
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, format.channels());
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, texel::isFloat(format.encoding()) ? SAMPLEFORMAT_IEEEFP : integerKind);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, format.channels() == 4 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP,
                 static_cast<std::uint32_t>(divideRoundingUp(256 * kKiB, packedBytes(format, {size.width, 1, 1}))));
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION,
                 fmt::format("{}{}", kTiffColorSpaceNote, colorSpaceName(source.tags.colorSpace)).c_str());
    // Baseline TIFF requires a resolution.
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1.0);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    if (format.channels() > 1) {
        const std::uint16_t alpha = source.tags.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
        const std::uint16_t extra = format.channels() == 4 || source.tags.grayAlpha ? alpha : EXTRASAMPLE_UNSPECIFIED;
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &extra);
    }
}

/// A page for each image.
Result<void> encodeTiff(OutputFile& file, const TexelSource& source)
{
    constexpr size_t kLargestClassicBytes = 4000 * kMiB;
    const TiffFile tiff(file.stream(), arrayBytes(source.descriptor) > kLargestClassicBytes);
    if (tiff.get() == nullptr)
        return tiff.failure();
    std::uint32_t row = 0;
    return encodeRows(source, [&](MutableBytes bytes) -> Result<void> {
        if (row == 0)
            setTiffPageFields(tiff.get(), source);
        if (TIFFWriteScanline(tiff.get(), bytes.data(), row, 0) < 0)
            return tiff.failure();
        row = static_cast<std::uint32_t>((row + 1) % source.descriptor.size().height);
        if (row == 0 && TIFFWriteDirectory(tiff.get()) == 0)
            return tiff.failure();
        return {};
    });
}

Result<Format> tiffFormatFor(Format format, const Tags& /*tags*/)
{
    return format.encoding() == Encoding::Unorm1010102 ? Format(Encoding::Unorm16, 4) : format.decoded();
}

} // namespace

Encoder tiffEncoder()
{
    return {"TIFF", {".tif", ".tiff"}, Encoder::Holds::OneLevel, Encoder::Expects::Anything, tiffFormatFor, encodeTiff};
}

} // namespace tb
