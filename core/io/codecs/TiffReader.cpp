#include "io/codecs/Codecs.h"
#include "io/codecs/Exif.h"
#include "io/codecs/TiffPage.h"

namespace tb {
namespace {

/// A count such as "images" or "channels" from ImageJ's description; 0 where there is none.
size_t imageJCount(const TiffFile& tiff, const std::string& name)
{
    const std::string description = tiff.description();
    for (const std::string& line : split(description, "\n")) {
        if (description.starts_with("ImageJ=") && line.starts_with(name + "="))
            return parseUnsigned(line.substr(name.size() + 1)).value_or(0);
    }
    return 0;
}

size_t imageJStackSize(const TiffFile& tiff)
{
    return imageJCount(tiff, "images");
}

void adoptTiffDescription(const TiffFile& tiff, Decoder& decoder)
{
    const std::string description = tiff.description();
    if (description.starts_with(kTiffColorSpaceNote))
        decoder.tags.colorSpace =
            parseColorSpace(description.substr(kTiffColorSpaceNote.size())).value_or(decoder.tags.colorSpace);
    constexpr std::string_view kOmeChannels = "SizeC=\"";
    const size_t ome = description.find(kOmeChannels);
    const size_t channels =
        ome != std::string::npos
            ? parseUnsigned(split(description.substr(ome + kOmeChannels.size(), 8), "\"").front()).value_or(0)
            : imageJCount(tiff, "channels");
    if (channels > 1 && decoder.descriptor.format.channels() == 1) {
        decoder.notes.push_back(
            fmt::format("The file is a hyperstack, and its {0} channels are loaded as slices. Where they take turns, "
                        "--slices C: --step {0} loads channel C alone.",
                        channels));
    }
}

/// Past 4 GB, ImageJ writes one directory, and the other images simply follow the first.
Result<void> describeImageJStack(const InputFile& file, const TiffFile& tiff, const TiffPage& page, Decoder& decoder)
{
    const size_t images = imageJStackSize(tiff);
    if (page.route == TiffPage::Route::Rgba || page.bits % 8 != 0 || page.bits > 32 || TIFFIsTiled(tiff.get()) != 0 ||
        tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE)
        return fail(ErrorKind::DamagedFile, "Its description promises {} images, and it has a directory for only one.",
                    images);
    Scalars scalars = scalarsOf(page.stored.format);
    scalars.channels = page.samples;
    scalars.bigEndian = TIFFIsBigEndian(tiff.get()) != 0;
    const StoredFormat stored = TB_TRY(storedAsScalars(scalars));
    const size_t start = TIFFGetStrileOffset(tiff.get(), 0);
    decoder.descriptor = Descriptor::of(Shape::ThreeD, {page.width, page.height, images}, 1, stored.format);
    TB_TRY(file.require(start, checkedProduct(stored.imageBytes(decoder.descriptor.size()), images)));
    decoder.decode = [=, whole = wholeLevel(decoder.descriptor)](const InputFile& input, const TexelSink& sink) {
        return decodeStored(readingFrom(input), sink, stored, whole, {start});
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
    const size_t bits = checkedProduct(std::max(page.width * page.height, tileTexels), page.samples, page.bits);
    return checkPlausibleSize(file, {page.width, page.height, 1}, bits / 8, mostPerByte);
}

/// The offsets of the directories to load: the one that was asked for, or all but thumbnails and pyramid levels.
Result<std::vector<std::uint64_t>> findTiffPages(const TiffFile& tiff, std::optional<size_t> wanted)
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
    return wanted || pages.empty() ? std::vector{all[wanted.value_or(0)]} : pages;
}

Result<TiffPage> selectTiffPage(const TiffFile& tiff, std::uint64_t directory)
{
    if (tiff.get() == nullptr || TIFFSetSubDirectory(tiff.get(), directory) == 0)
        return tiff.failure();
    return describeTiffPage(tiff);
}

Result<void> decodeTiffPages(const InputFile& file, const std::vector<std::uint64_t>& directories,
                             const TexelSink& sink)
{
    const TiffFile tiff(file);
    for (size_t index = 0; index < directories.size(); ++index) {
        if (!sink.wants(0, index))
            continue;
        const auto write = [&](Region region, Bytes bytes) {
            region.z = index;
            return sink.write(region, bytes);
        };
        const TiffPage page = TB_TRY(selectTiffPage(tiff, directories[index]));
        TB_TRY(decodeTiffPage(tiff, page, {.write = write, .countClamped = sink.countClamped}));
    }
    return {};
}

Result<Decoder> openTiff(const InputFile& file, const ReadOptions& options)
{
    const TiffFile tiff(file);
    if (tiff.get() == nullptr)
        return tiff.failure();
    const std::vector<std::uint64_t> directories = TB_TRY(findTiffPages(tiff, options.tiffPage));
    const TiffPage first = TB_TRY(selectTiffPage(tiff, directories.front()));
    const Extent size{first.width, first.height, directories.size()};
    Decoder decoder{Descriptor::of(size.depth > 1 ? Shape::ThreeD : Shape::TwoD, size, 1, first.stored.format),
                    first.tags, orientationFromTag(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION)), first.notes};
    adoptTiffDescription(tiff, decoder);
    if (size.depth == 1 && !options.tiffPage && imageJStackSize(tiff) > 1) {
        TB_TRY(describeImageJStack(file, tiff, first, decoder));
        return decoder;
    }
    for (size_t index = 0; index < directories.size(); ++index) {
        const TiffPage page = TB_TRY(selectTiffPage(tiff, directories[index]));
        TB_TRY(checkTiffPageSize(file, tiff, page));
        if (page.width != first.width || page.height != first.height || page.stored.format != first.stored.format) {
            return fail(ErrorKind::UnsupportedFile,
                        "Its pages differ in size or type: the first is {}x{} {}, and page {} is {}x{} {}. Load one "
                        "with --page N.",
                        first.width, first.height, first.stored.format.name(), index, page.width, page.height,
                        page.stored.format.name());
        }
    }
    decoder.decode = [directories](const InputFile& input, const TexelSink& sink) {
        return decodeTiffPages(input, directories, sink);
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
    return {"TIFF", {".tif", ".tiff", ".btf"}, beginsAsTiff, openTiff};
}

} // namespace tb
