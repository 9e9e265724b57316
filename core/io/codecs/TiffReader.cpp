#include "io/codecs/Codecs.h"
#include "io/codecs/Exif.h"
#include "io/codecs/TiffMetadata.h"
#include "io/codecs/TiffPage.h"
#include "io/codecs/TiffTensor.h"

namespace tb {
namespace {

size_t imageJStackSize(const TiffFile& tiff)
{
    return imageJCount(tiff, "images");
}

/// For uncompressed images that follow the first without a directory of their own: ImageJ's past 4 GB, and the slices
/// of a volume in strips, of which libtiff sees only the first.
Result<void> describeContiguousStack(const InputFile& file, const TiffFile& tiff, const TiffPage& page, size_t images,
                                     Decoder& decoder)
{
    const bool hasPlanes = page.samples > 1 && tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    if (page.route != TiffPage::Route::Samples || page.bits % 8 != 0 || page.bits > 32 ||
        TIFFIsTiled(tiff.get()) != 0 || hasPlanes ||
        tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE) {
        return fail(page.depth > 1 ? ErrorKind::UnsupportedFile : ErrorKind::DamagedFile,
                    "It promises {} images, and has a directory for only one. Save it with a page for each.", images);
    }
    Scalars scalars = scalarsOf(page.stored.format);
    scalars.channels = page.samples;
    scalars.bigEndian = TIFFIsBigEndian(tiff.get()) != 0;
    const StoredFormat stored = TB_TRY(storedAsScalars(scalars));
    const size_t start = TIFFGetStrileOffset(tiff.get(), 0);
    decoder.descriptor = Descriptor::of(Shape::ThreeD, {page.width, page.height, images}, 1, stored.format);
    TB_TRY(file.require(start, checkedProduct(stored.imageBytes(decoder.descriptor.size()), images)));
    decoder.decode = [=, whole = wholeLevel(decoder.descriptor)](const InputFile& input, const TexelSink& sink) {
        return decodeStored(input, sink, stored, whole, {start});
    };
    return {};
}

Result<void> checkTiffPageSize(const InputFile& file, const TiffFile& tiff, const TiffPage& page)
{
    const bool isCompressed = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE;
    // Enough for fax and zstd coding of a blank page; YCbCr can be subsampled to a third.
    const size_t mostPerByte = isCompressed ? 40'000 : page.route == TiffPage::Route::Rgba ? 3 : 1;
    const size_t tileTexels = TIFFIsTiled(tiff.get()) != 0 ? size_t{tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH)} *
                                                                 tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                                           : 0;
    const size_t bits =
        checkedProduct(std::max(page.width * page.height, tileTexels), page.depth, page.samples, page.bits);
    return checkPlausibleSize(file, {page.width, page.height, 1}, bits / 8, mostPerByte);
}

/// The offsets of the directories to load: the one that was asked for, or all but thumbnails and pyramid levels.
Result<std::vector<std::uint64_t>> findTiffPages(const TiffFile& tiff, std::optional<size_t> wanted,
                                                 std::vector<Omission>& omitted)
{
    const bool isImageJ = imageJStackSize(tiff) > 1;
    std::vector<std::uint64_t> pages;
    std::vector<std::uint64_t> all;
    do {
        all.push_back(TIFFCurrentDirOffset(tiff.get()));
        if ((tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
            pages.push_back(all.back());
        // A list of pages that breaks off means a truncated stack, unless it is ImageJ's, which has its own count.
        if (TIFFLastDirectory(tiff.get()) == 0 && TIFFReadDirectory(tiff.get()) == 0 && !(isImageJ && all.size() == 1))
            return tiff.failure();
    } while (TIFFCurrentDirOffset(tiff.get()) != all.back() && !(isImageJ && tiff.hasFailed()));
    if (wanted >= all.size())
        return fail(ErrorKind::BadArgument, "There is no page {}: the file has {}, counted from 0.", *wanted,
                    all.size());
    if (const size_t others = all.size() - (wanted ? 1 : std::max<size_t>(pages.size(), 1)); others > 0)
        omitted.push_back({wanted ? Omission::Kind::Pages : Omission::Kind::Metadata,
                           counted(others, wanted ? "other page" : "reduced or mask page")});
    return wanted || pages.empty() ? std::vector{all[wanted.value_or(0)]} : pages;
}

Result<TiffPage> selectTiffPage(const TiffFile& tiff, std::uint64_t directory, bool asLabels)
{
    if (tiff.get() == nullptr || TIFFSetSubDirectory(tiff.get(), directory) == 0)
        return tiff.failure();
    return describeTiffPage(tiff, asLabels);
}

/// Each directory has `depth` slices.
Result<void> decodeTiffPages(const InputFile& file, const std::vector<std::uint64_t>& directories, size_t depth,
                             bool asLabels, const TexelSink& sink)
{
    const TiffFile tiff(file);
    for (size_t index = 0; index < directories.size() * depth; ++index) {
        if (!sink.wants(0, index))
            continue;
        const auto write = [&](Region region, Bytes bytes) {
            region.z = index;
            return sink.write(region, bytes);
        };
        TiffPage page = TB_TRY(selectTiffPage(tiff, directories[index / depth], asLabels));
        page.slice = index % depth;
        TB_TRY(decodeTiffPage(tiff, page, {.write = write, .countNarrowed = sink.countNarrowed}));
    }
    return {};
}

Result<Decoder> openTiff(const InputFile& file, const ReadOptions& options)
{
    const TiffFile tiff(file);
    if (tiff.get() == nullptr)
        return tiff.failure();
    std::vector<Omission> omitted;
    const std::vector<std::uint64_t> directories = TB_TRY(findTiffPages(tiff, options.tiffPage, omitted));
    const TiffPage first = TB_TRY(selectTiffPage(tiff, directories.front(), options.asLabels));
    const Extent size{first.width, first.height, directories.size() * first.depth};
    Decoder decoder{Descriptor::of(size.depth > 1 ? Shape::ThreeD : Shape::TwoD, size, 1, first.stored.format),
                    first.tags, orientationFromTag(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION)), first.notes};
    std::ranges::move(omitted, std::back_inserter(decoder.tags.source.omitted));
    decoder.tags.source.gridChanged = options.tiffPage.has_value();
    const bool isVolumeInStrips =
        first.depth > 1 && (TIFFIsTiled(tiff.get()) == 0 || first.route == TiffPage::Route::Rgba);
    if (isVolumeInStrips && directories.size() > 1)
        return fail(ErrorKind::UnsupportedFile, Remedy{Setting::TiffPage}, "Each of its {} pages is a volume.",
                    directories.size());
    if (isVolumeInStrips || (size.depth == 1 && !options.tiffPage && imageJStackSize(tiff) > 1))
        TB_TRY(describeContiguousStack(file, tiff, first, isVolumeInStrips ? first.depth : imageJStackSize(tiff),
                                       decoder));
    readTiffMetadata(tiff, decoder);
    if (decoder.decode)
        return decoder;
    for (size_t index = 0; index < directories.size(); ++index) {
        const TiffPage page = TB_TRY(selectTiffPage(tiff, directories[index], options.asLabels));
        TB_TRY(checkTiffPageSize(file, tiff, page));
        if (page.width != first.width || page.height != first.height || page.depth != first.depth ||
            page.stored.format != first.stored.format) {
            return fail(ErrorKind::UnsupportedFile, Remedy{Setting::TiffPage},
                        "Its pages differ in size or type: the first is {}x{} {}, and page {} is {}x{} {}.",
                        first.width, first.height, first.stored.format.name(), index, page.width, page.height,
                        page.stored.format.name());
        }
    }
    decoder.decode = [directories, depth = first.depth, asLabels = options.asLabels](const InputFile& input,
                                                                                     const TexelSink& sink) {
        return decodeTiffPages(input, directories, depth, asLabels, sink);
    };
    return decoder;
}

bool beginsAsTiff(std::string_view head)
{
    using namespace std::string_view_literals;
    return head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv) || head.starts_with("II+\0"sv) ||
           head.starts_with("MM\0+"sv);
}

} // namespace

Reader tiffReader()
{
    return {"TIFF", {".tif", ".tiff", ".btf"}, beginsAsTiff, openTiff, listTiffTensors};
}

} // namespace tb
