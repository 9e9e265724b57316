#include "io/StoredFormat.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/IccProfile.h"
#include "io/codecs/TiffMetadata.h"
#include "io/codecs/TiffTensor.h"

#include <cstring>

namespace tb {
namespace {

void setTiffPageFields(TIFF* tiff, const TexelSource& source, int samples)
{
    const Format format = source.descriptor.format;
    const Extent size = source.descriptor.size();
    const int integerKind = texel::hasNegativeCodes(format.encoding()) ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(size.width));
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(size.height));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(scalarsOf(format).bytes * 8));
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, texel::isFloat(format.encoding()) ? SAMPLEFORMAT_IEEEFP : integerKind);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, format.channels() == 4 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP,
                 static_cast<std::uint32_t>(divideRoundingUp(256 * kKiB, packedBytes(format, {size.width, 1, 1}))));
    if (samples % 2 == 0) {
        const bool isAlpha = samples == 4 ? source.tags.alpha != Alpha::None : source.tags.grayAlpha;
        const std::uint16_t alpha = source.tags.isPremultiplied() ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
        const std::uint16_t extra = isAlpha ? alpha : EXTRASAMPLE_UNSPECIFIED;
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &extra);
    }
}

/// A page for each image.
Result<void> encodeTiff(OutputFile& file, const TexelSource& source)
{
    constexpr size_t kLargestClassicBytes = 4000 * kMiB;
    TiffFile tiff(file.stream(), arrayBytes(source.descriptor) > kLargestClassicBytes);
    if (tiff.get() == nullptr)
        return tiff.failure();
    const Format format = source.descriptor.format;
    const int samples = source.tags.source.channels == 3 ? 3 : format.channels();
    const size_t sampleBytes = scalarsOf(format).bytes;
    tiff.reserveTexels(arrayBytes(source.descriptor) / static_cast<size_t>(format.channels()) *
                       static_cast<size_t>(samples));
    std::uint32_t row = 0;
    bool isFirstPage = true;
    return encodeRows(source, [&](MutableBytes bytes) -> Result<void> {
        if (row == 0) {
            setTiffPageFields(tiff.get(), source, samples);
            writeTiffMetadata(tiff.get(), source, std::exchange(isFirstPage, false));
        }
        for (size_t x = 1; samples == 3 && x < source.descriptor.width; ++x)
            std::memmove(&bytes[3 * x * sampleBytes], &bytes[4 * x * sampleBytes], 3 * sampleBytes);
        const std::uint32_t written =
            std::exchange(row, static_cast<std::uint32_t>((row + 1) % source.descriptor.size().height));
        return tiff.writeRow(bytes, written, row == 0);
    });
}

/// Color that a profile cannot describe becomes linear floats.
Result<FileStorage> storeAsTiff(const Descriptor& descriptor, const Tags& tags)
{
    const Format plain = descriptor.format.decoded();
    FileStorage stored{plain.encoding() == Encoding::Unorm1010102 ? Format(Encoding::Unorm16, 4) : plain,
                       tags.alpha == Alpha::None ? tags : withAlpha(tags, Alpha::Straight)};
    if (!fitsIccProfile(stored.tags)) {
        stored.format = {Encoding::F32, plain.channels()};
        stored.tags.transfer = {};
        stored.tags.primaries = fitsIccProfile(stored.tags) ? tags.primaries : kSrgbPrimaries;
    }
    return stored;
}

} // namespace

Encoder tiffEncoder()
{
    Encoder encoder{
        "TIFF",      {".tif", ".tiff"}, Encoder::Holds::OneLevel, {.meaning = true, .geometry = true, .shape = true},
        storeAsTiff, encodeTiff};
    encoder.tensors = {tiffTypeFor, encodeTiffTensor};
    return encoder;
}

} // namespace tb
