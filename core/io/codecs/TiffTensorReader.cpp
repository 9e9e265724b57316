#include "io/codecs/TiffTensor.h"

#include "base/Parallel.h"
#include "io/codecs/TiffMetadata.h"
#include "io/codecs/TiffPage.h"
#include "io/codecs/TiffSeries.h"
#include "tensor/TensorViews.h"

#include <algorithm>
#include <set>

namespace tb {
namespace {

/// The samples of a page, as they are.
struct SamplePage {
    size_t width;
    size_t height;
    size_t bits;
    size_t samples;
    ElementType type;
    bool hasPlanes;

    size_t bytes() const { return checkedProduct(width, height, samples, elementBytes(type)); }
    bool operator==(const SamplePage&) const = default;
};

std::optional<ElementType> typeOfSamples(std::uint16_t format, size_t bits)
{
    using enum texel::ElementType;
    const auto among = [bits](std::initializer_list<ElementType> types) -> std::optional<ElementType> {
        const auto* found = std::ranges::find(types, bits, [](ElementType type) { return 8 * elementBytes(type); });
        return found != types.end() ? std::optional(*found) : std::nullopt;
    };
    switch (format) {
    case SAMPLEFORMAT_INT: return among({I8, I16, I32, I64});
    case SAMPLEFORMAT_IEEEFP: return among({F16, F32, F64});
    case SAMPLEFORMAT_COMPLEXIEEEFP: return among({C64, C128});
    case SAMPLEFORMAT_COMPLEXINT: return std::nullopt;
    default: return bits > 0 && bits < 16 ? std::optional(bits <= 8 ? U8 : U16) : among({U16, U32, U64});
    }
}

/// Of the current directory. Empty where its samples have to be turned or converted before they are values.
std::optional<SamplePage> samplePageOf(const TiffFile& tiff)
{
    const auto field = [&](std::uint32_t tag) { return tiff.field<std::uint16_t>(tag); };
    const std::optional<ElementType> type = typeOfSamples(field(TIFFTAG_SAMPLEFORMAT), field(TIFFTAG_BITSPERSAMPLE));
    if (!type || tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) > PHOTOMETRIC_PALETTE ||
        tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1 || field(TIFFTAG_ORIENTATION) > ORIENTATION_TOPLEFT ||
        TIFFIsCODECConfigured(field(TIFFTAG_COMPRESSION)) == 0)
        return std::nullopt;
    const size_t samples = field(TIFFTAG_SAMPLESPERPIXEL);
    const SamplePage page{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                          tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                          field(TIFFTAG_BITSPERSAMPLE),
                          samples,
                          *type,
                          samples > 1 && field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
    return page.bytes() > 0 ? std::optional(page) : std::nullopt;
}

Result<void> readSamplePage(const TiffFile& tiff, std::uint64_t directory, const SamplePage& page,
                            MutableBytes elements)
{
    if (tiff.get() == nullptr || TIFFSetSubDirectory(tiff.get(), directory) == 0)
        return tiff.failure();
    if (samplePageOf(tiff) != page)
        return fail(ErrorKind::UnsupportedFile, Remedy{Setting::TiffPage}, "Its pages differ in size or type.");
    const TiffPage stored{page.width, page.height, page.bits, page.samples};
    if (!page.hasPlanes)
        return readTiffSamples(tiff, stored, elements);
    HostBuffer interleaved = TB_TRY(HostBuffer::allocate(page.bytes()));
    TB_TRY(readTiffSamples(tiff, stored, interleaved.bytes()));
    const size_t size = elementBytes(page.type);
    return readBox({{ElementType::U8, {page.bytes()}}, std::move(interleaved)},
                   packedBox(0, size, {page.samples, page.width * page.height}, {size, page.samples * size}),
                   elements.data());
}

Result<Tensor> openTiffPages(const std::shared_ptr<const InputFile>& file, const TensorInfo& info,
                             const SamplePage& page, const std::vector<std::uint64_t>& directories, Progress& progress)
{
    const auto decode = [=](size_t start, size_t bytes, Progress& own) -> Result<HostBuffer> {
        HostBuffer elements = TB_TRY(HostBuffer::allocate(bytes));
        const auto readPages = [&](size_t begin, size_t end) -> Result<void> {
            const TiffFile tiff(*file);
            for (size_t index = begin; index < end; ++index)
                TB_TRY(readSamplePage(tiff, directories[start / page.bytes() + index], page,
                                      elements.bytes().subspan(index * page.bytes(), page.bytes())));
            return own.check();
        };
        TB_TRY(tryInParallel(bytes / page.bytes(), divideRoundingUp(kMiB, page.bytes()), readPages));
        TB_TRY(file->checkUnchanged());
        return elements;
    };
    return decodedTensor(info, page.bytes(), decode, progress);
}

/// Leaves out the series' axes of length 1, unless they have no meaning: then the shape is all that was said.
TensorEntry describeSeries(const TiffSeries& series, const SamplePage& page)
{
    TensorEntry entry{{series.name, {page.type}}};
    TensorInfo& info = entry.info.tensor;
    const auto add = [&](char name, size_t length, char role) {
        const bool isTaken =
            entry.axes.find(role) != std::string::npos || (role == role::kChannel && isComplex(page.type));
        entry.axes += isTaken ? role::kSlider : role;
        info.axisNames.push_back(name == 'Q' ? fmt::format("axis {}", info.shape.size()) : std::string(1, name));
        info.shape.push_back(length);
    };
    const bool hasDepth = series.axes.find('Z') != std::string::npos && series.shape[series.axes.find('Z')] > 1;
    for (size_t axis = 0; axis < series.shape.size(); ++axis) {
        const char name = series.axes[axis];
        // Writers call the pages of a plain stack channels, unless they are told otherwise.
        const bool isStack = name == 'C' && series.shape[axis] > 4 && series.channelNames.empty() &&
                             series.shape[axis] == TensorInfo{{}, series.shape}.count();
        const bool isChannels = name == 'C' && page.samples == 1 && !isStack;
        const bool isDepth = hasDepth ? name == 'Z' : isStack || (name == 'Q' && axis + 1 == series.shape.size());
        if (series.shape[axis] > 1 || name == 'Q')
            add(name, series.shape[axis], isChannels ? role::kChannel : isDepth ? role::kZ : role::kSlider);
        if (isChannels && series.channelNames.size() == series.shape[axis])
            info.channelNames = series.channelNames;
    }
    if (page.hasPlanes)
        add('S', page.samples, role::kChannel);
    add('Y', page.height, role::kY);
    add('X', page.width, role::kX);
    if (page.samples > 1 && !page.hasPlanes)
        add('S', page.samples, role::kChannel);
    return entry;
}

void tagSeries(const TiffFile& tiff, const SamplePage& page, size_t pages, TensorEntry& entry)
{
    Decoder decoder{describedTiffPages(page.width, page.height, pages)};
    if (const Result<TiffPage> picture = describeTiffPage(tiff, true); picture && page.samples > 2 && page.samples <= 4)
        decoder.tags = withMeaningOf(picture->tags, {});
    readTiffMetadata(tiff, decoder);
    entry.tags = decoder.tags;
    TensorInfo& info = entry.info.tensor;
    for (size_t axis = 0; decoder.tags.spacing && axis < info.shape.size(); ++axis) {
        const size_t along = std::string_view("whd").find(entry.axes[axis]);
        info.steps.push_back(along < 3 ? decoder.tags.spacing->step[along] : 1);
    }
}

/// Thumbnails and the levels of a pyramid are left out. Empty where the list breaks off.
std::vector<std::uint64_t> fullSizeDirectories(const TiffFile& tiff)
{
    std::vector<std::uint64_t> directories;
    do {
        if ((tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
            directories.push_back(TIFFCurrentDirOffset(tiff.get()));
        if (TIFFLastDirectory(tiff.get()) != 0)
            return directories;
    } while (TIFFReadDirectory(tiff.get()) != 0);
    return {};
}

bool isMoreThanAStack(const TiffSeries& series)
{
    for (size_t axis = 0; axis < series.shape.size(); ++axis) {
        if (series.shape[axis] > 1 && series.axes[axis] != 'Z' && series.axes[axis] != 'Q')
            return true;
    }
    return std::ranges::count(series.axes, 'Q') > 1;
}

/// Past 4 GB, ImageJ writes one directory, and the other images simply follow the first.
Result<void> openContiguousSeries(const std::shared_ptr<const InputFile>& file, const TiffFile& tiff,
                                  TensorEntry& entry)
{
    const Tensor stored = TB_TRY(tensorInFile(file, TIFFGetStrileOffset(tiff.get(), 0), entry.info.tensor));
    entry.open = [tensor = TIFFIsBigEndian(tiff.get()) != 0 ? byteSwapped(stored) : stored](Progress&) {
        return tensor;
    };
    return {};
}

/// Turns the last three axes from samples, y and x into y, x and samples, as those of any other picture are.
TensorEntry withSamplesLast(TensorEntry entry)
{
    TensorInfo& info = entry.info.tensor;
    Index strides = info.strides();
    const auto turn = [](auto& list) {
        if (!list.empty())
            std::rotate(list.end() - 3, list.end() - 2, list.end());
    };
    turn(strides);
    turn(info.shape);
    turn(info.axisNames);
    turn(info.steps);
    turn(entry.axes);
    entry.open = [info, strides, open = entry.open](Progress& progress) -> Result<Tensor> {
        const Tensor planes = TB_TRY(open(progress));
        return stridedTensor(info, TB_TRY(planes.inMemory(progress)), 0, strides);
    };
    return entry;
}

/// The series must begin with a page that samplePageOf() takes; else it is skipped.
Result<TensorEntry> entryOfSeries(const std::shared_ptr<const InputFile>& file, const TiffFile& tiff,
                                  const TiffSeries& series, const std::vector<std::uint64_t>& directories)
{
    std::vector<std::uint64_t> own = series.pages.empty() ? directories : std::vector<std::uint64_t>();
    std::ranges::transform(series.pages, std::back_inserter(own), [&](size_t page) { return directories[page]; });
    const std::optional<SamplePage> page =
        TIFFSetSubDirectory(tiff.get(), own.front()) != 0 ? samplePageOf(tiff) : std::nullopt;
    if (!page)
        return skippedEntry(series.name, "an image in another color model");
    TensorEntry entry = describeSeries(series, *page);
    const bool isCompressed = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE;
    TB_TRY(checkPlausibleSize(*file, {page->width, page->height, 1}, entry.info.tensor.bytes(),
                              isCompressed          ? 40'000
                              : page->bits % 8 != 0 ? 8
                                                    : 1));
    const size_t pages = entry.info.tensor.bytes() / page->bytes();
    tagSeries(tiff, *page, pages, entry);
    if (pages > own.size())
        TB_TRY(openContiguousSeries(file, tiff, entry));
    else
        entry.open = [=, info = entry.info.tensor](Progress& progress) {
            return openTiffPages(file, info, *page, own, progress);
        };
    return page->hasPlanes && page->samples <= 4 && !isMoreThanAStack(series) ? withSamplesLast(entry) : entry;
}

} // namespace

Result<std::optional<TensorFile>> listTiffTensors(const InputFile& input)
{
    const TiffFile tiff(input);
    const std::optional<SamplePage> first = tiff.get() != nullptr ? samplePageOf(tiff) : std::nullopt;
    const std::string description = first ? tiff.text(TIFFTAG_IMAGEDESCRIPTION) : "";
    const bool isNoPicture = first && (first->samples > 4 || elementBytes(first->type) >= 8);
    if (!isNoPicture && description.empty())
        return std::nullopt;
    const bool mayFollow = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE && first->bits % 8 == 0 &&
                           TIFFIsTiled(tiff.get()) == 0;
    const size_t promised = mayFollow ? imageJCount(tiff, "images") : 0;
    const std::vector<std::uint64_t> directories = fullSizeDirectories(tiff);
    if (directories.empty())
        return std::nullopt;

    const size_t pages = directories.size() == 1 ? std::max<size_t>(promised, 1) : directories.size();
    std::vector<TiffSeries> all = findTiffSeries(description, pages, first->samples > 1 ? 3 : 2);
    if (!isNoPicture && all.size() < 2 && std::ranges::none_of(all, isMoreThanAStack))
        return std::nullopt;
    if (all.empty())
        all.push_back({{}, {pages}, "Z"});
    const std::shared_ptr<const InputFile> file = TB_TRY(input.share());
    TensorFile tensors;
    std::set<std::string> names;
    for (TiffSeries& series : all) {
        if (all.size() == 1)
            series.name.clear();
        else if (series.name.empty() || !names.insert(series.name).second)
            series.name += fmt::format("#{}", tensors.entries.size());
        tensors.entries.push_back(TB_TRY(entryOfSeries(file, tiff, series, directories)));
    }
    return tensors;
}

} // namespace tb
