#include "io/codecs/TiffTensor.h"

#include "base/Json.h"
#include "io/codecs/TiffMetadata.h"

namespace tb {
namespace {

/// The last axes of a tensor as one page. Those before them count the pages.
struct PageShape {
    size_t width = 1;
    size_t height = 1;
    size_t samples = 1;
    size_t planes = 1;
    size_t pages = 1;
};

PageShape pageShapeOf(const TensorInfo& info, std::string_view axes)
{
    constexpr size_t kMostSamples = 65535;
    Index shape = info.shape;
    const auto takeLast = [&] {
        const size_t length = shape.empty() ? 1 : shape.back();
        shape.resize(shape.empty() ? 0 : shape.size() - 1);
        return length;
    };
    PageShape page;
    if (shape.size() > 2 && axes.ends_with(role::kChannel) && shape.back() > 1 && shape.back() <= kMostSamples)
        page.samples = takeLast();
    page.width = takeLast();
    page.height = takeLast();
    if (page.samples == 1 && !shape.empty() && !info.axisNames.empty() && info.axisNames[shape.size() - 1] == "S" &&
        shape.back() <= kMostSamples)
        page.samples = page.planes = takeLast();
    page.pages = TensorInfo{{}, shape}.count();
    return page;
}

void setSamplePageFields(TIFF* tiff, ElementType type, const PageShape& page, const Tags& tags)
{
    const int integer = type >= ElementType::I8 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    const int real = isFloating(type) ? SAMPLEFORMAT_IEEEFP : integer;
    const bool isRgb = tags.isColor() && (page.samples == 3 || page.samples == 4);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(page.width));
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(page.height));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * elementBytes(type)));
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(page.samples));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, isComplex(type) ? SAMPLEFORMAT_COMPLEXIEEEFP : real);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, isRgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, page.planes > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(
        tiff, TIFFTAG_ROWSPERSTRIP,
        static_cast<std::uint32_t>(divideRoundingUp(256 * kKiB, page.width * page.samples * elementBytes(type))));
    const std::uint16_t alpha = tags.isPremultiplied() ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    const std::vector<std::uint16_t> extras(page.samples - (isRgb ? 3 : 1),
                                            isRgb && tags.alpha != Alpha::None ? alpha : EXTRASAMPLE_UNSPECIFIED);
    if (!extras.empty())
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
}

/// As tifffile writes and reads it.
std::string shapeDescription(const TensorInfo& info)
{
    Json description;
    description["shape"] = info.shape;
    std::string letters;
    for (const std::string& name : info.axisNames)
        letters += name.size() == 1 ? name : "Q";
    if (!letters.empty())
        description["axes"] = letters;
    return description.dump();
}

} // namespace

Result<ElementType> tiffTypeFor(ElementType type)
{
    if (type == ElementType::Bool)
        return ElementType::U8;
    return isFloating(type) && !isNative(type) && elementBytes(type) <= 2 ? ElementType::F32 : type;
}

Result<void> encodeTiffTensor(OutputFile& file, const TensorFile& tensors, Progress& progress)
{
    const TensorEntry& entry = tensors.entries.front();
    const TensorInfo& info = entry.info.tensor;
    const PageShape page = pageShapeOf(info, entry.axes);
    if (info.count() == 0 || std::max(page.width, page.height) > std::numeric_limits<std::uint32_t>::max())
        return fail(ErrorKind::UnsupportedFile, "TIFF cannot hold the shape {}. Save it as NumPy.",
                    shapeText(info.shape));
    const Tensor tensor = TB_TRY(entry.open(progress));
    TiffFile tiff(file.stream(), checkedAdd(info.bytes(), checkedProduct(page.pages, 512)) > 4000 * kMiB);
    if (tiff.get() == nullptr)
        return tiff.failure();
    tiff.reserveTexels(info.bytes());

    const TexelSource described{describedTiffPages(page.width, page.height, page.pages), entry.tags.value_or(Tags())};
    const size_t rowBytes = page.width * page.samples / page.planes * elementBytes(info.type);
    const size_t pageRows = page.height * page.planes;
    const size_t rowsAtOnce = divideRoundingUp(kMiB, rowBytes);
    const HostBuffer rows = TB_TRY(HostBuffer::allocate(rowsAtOnce * rowBytes));
    for (size_t row = 0; row < page.pages * pageRows; ++row) {
        if (row % rowsAtOnce == 0) {
            TB_TRY(progress.advance(static_cast<double>(row), static_cast<double>(page.pages * pageRows)));
            TB_TRY(
                tensor.read(row * rowBytes, rows.bytes().first(std::min(rows.size(), info.bytes() - row * rowBytes))));
        }
        if (row % pageRows == 0) {
            setSamplePageFields(tiff.get(), info.type, page, described.tags);
            writeTiffMetadata(tiff.get(), described, row == 0, shapeDescription(info));
        }
        TB_TRY(tiff.writeRow(rows.bytes().subspan(row % rowsAtOnce * rowBytes, rowBytes),
                             static_cast<std::uint32_t>(row % page.height), (row + 1) % pageRows == 0,
                             static_cast<std::uint16_t>(row % pageRows / page.height)));
    }
    return {};
}

} // namespace tb
