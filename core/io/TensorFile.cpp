#include "io/TensorFile.h"

#include "base/Parallel.h"
#include "base/SystemMemory.h"
#include "io/StoredFormat.h"

#include <algorithm>
#include <deque>

namespace tb {
namespace {

std::string entryNames(const std::vector<const TensorEntry*>& entries)
{
    constexpr size_t kMostNamed = 40;
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const TensorEntry* entry : entries)
        names.push_back(fmt::format("\"{}\"", printable(entry->info.name)));
    return joinAsSentence(names, kMostNamed);
}

/// The name with each link at its start replaced by that link's target. Links in a circle stay.
std::string withoutLinks(const std::vector<TensorEntry>& entries, std::string name)
{
    const auto leadsName = [&](const TensorEntry& entry) {
        return entry.linkTarget && (name == entry.info.name || name.starts_with(entry.info.name + '/'));
    };
    for (size_t depth = 0; depth < kDeepestNesting; ++depth) {
        const auto link = std::ranges::find_if(entries, leadsName);
        if (link == entries.end())
            break;
        name = (Path(*link->linkTarget + name.substr(link->info.name.size()))).lexically_normal().relative_path();
    }
    return name;
}

/// What becomes of 64-bit values as they are shown in 32.
Narrowed countNarrowed(const SliceInfo& slice, Bytes elements)
{
    const ElementType scalar = scalarOf(slice.tensor.type);
    const auto [least, most] = isFloating(scalar)           ? std::pair(-3.4028234663852886e38, 3.4028234663852886e38)
                               : scalar == ElementType::I64 ? std::pair(-0x1p31, 0x1p31 - 1)
                                                            : std::pair(0.0, 0x1p32 - 1);
    Narrowed narrowed;
    std::array<double, 1024> values{};
    for (size_t first = 0; first < elements.size() / 8; first += values.size()) {
        const size_t count = std::min(values.size(), elements.size() / 8 - first);
        loadDoubles(scalar, &elements[8 * first], 8, count, values.data());
        for (const double value : std::span(values).first(count)) {
            if (std::isfinite(value) && (value < least || value > most))
                ++narrowed.clamped;
            else if (isFloating(scalar) && std::isfinite(value) && static_cast<float>(value) != value)
                ++narrowed.rounded;
        }
    }
    return narrowed;
}

/// Delivers one slice as the images from `firstImage` on.
Result<void> decodeSlice(const TensorSlice& slice, size_t firstImage, const TexelSink& sink)
{
    const SliceInfo info = slice.info();
    const Descriptor descriptor = info.descriptor();
    Region images = wholeLevel(descriptor);
    images.z = firstImage;
    if (const std::optional<size_t> offset = packedOffsetOf(info)) {
        const ReadAt read = [&](size_t at, MutableBytes bytes) { return slice.tensor.read(at, bytes); };
        return decodeStoredInParallel(read, sink, {descriptor.format}, images, {*offset});
    }
    return decodeSlabs(sink, descriptor.format, images, [&](const Slab& slab, MutableBytes texels) -> Result<void> {
        Region region = slab.region;
        region.z -= firstImage;
        if (!isWide(info.tensor.type))
            return readTexels(slice, region, texels);
        const HostBuffer elements = TB_TRY(readElements(slice, region));
        showElements(info, elements.bytes(), texels);
        sink.countNarrowed(countNarrowed(info, elements.bytes()));
        return {};
    });
}

/// The slices one after another, as the layers of one array.
Descriptor withSlicesAsLayers(const Descriptor& slice, size_t slices)
{
    if (slices == 1)
        return slice;
    const Shape flat = isOneDimensional(slice.shape()) ? Shape::OneDLayered : Shape::TwoDLayered;
    return Descriptor::of(isCube(slice.shape()) ? Shape::CubemapLayered : flat, slice.size(),
                          checkedProduct(layerCount(slice), slices), slice.format);
}

void omitOtherEntries(const TensorFile& file, const TensorEntry& entry, Provenance& source)
{
    const size_t others = file.entries.size() - 1;
    if (others > 0)
        source.omitted.push_back(
            {Omission::Kind::Entries, others == 1 ? "another entry" : fmt::format("{} other entries", others)});
    if (!file.metadata.empty() && !entry.tags)
        source.metadata = std::make_shared<const std::vector<MetadataEntry>>(file.metadata);
    source.kind = file.kind;
}

} // namespace

std::vector<const TensorEntry*> TensorFile::tensors() const
{
    std::vector<const TensorEntry*> found;
    for (const TensorEntry& entry : entries) {
        if (entry.info.skipped.empty())
            found.push_back(&entry);
    }
    return found;
}

std::vector<EntryInfo> TensorFile::list() const
{
    std::vector<EntryInfo> listed(entries.size());
    std::ranges::transform(entries, listed.begin(), &TensorEntry::info);
    return listed;
}

Result<const TensorEntry*> TensorFile::find(std::string_view name) const
{
    const std::vector<const TensorEntry*> all = tensors();
    for (const std::string_view given : {name, name.substr(name.starts_with('/') ? 1 : 0)}) {
        const std::string spelling = withoutLinks(entries, std::string(given));
        const auto found = std::ranges::find(
            entries, spelling, [](const TensorEntry& entry) -> std::string_view { return entry.info.name; });
        if (found != entries.end() && !found->info.skipped.empty())
            return fail(ErrorKind::UnsupportedFile, "{} is {}, which Texelbench does not read.",
                        name.empty() ? "What it holds" : fmt::format("The entry \"{}\"", name), found->info.skipped);
        if (found != entries.end())
            return &*found;
    }
    if (all.empty())
        return fail(ErrorKind::UnsupportedFile, "It holds no tensor{}.",
                    entries.empty() ? ""
                                    : fmt::format(": \"{}\" is {}", entries[0].info.name, entries[0].info.skipped));
    if (name.empty() && all.size() == 1)
        return all.front();
    if (name.empty())
        return fail(ErrorKind::BadArgument, Remedy{Setting::Entry}, "It holds {} tensors: {}.", all.size(),
                    entryNames(all));
    if (all.size() == 1 && all.front()->info.name.empty())
        return fail(ErrorKind::BadArgument, "It has no entry \"{}\": its one tensor has no name.", name);
    return fail(ErrorKind::BadArgument, "It has no entry \"{}\". It has {}.", name, entryNames(all));
}

TensorFile fileOfTensor(const Tensor& tensor, std::string axes, std::optional<Tags> tags)
{
    TensorFile file;
    file.entries.push_back(
        {{{}, tensor.info()}, [tensor](Progress&) { return tensor; }, std::move(axes), std::move(tags)});
    return file;
}

TensorFile fileOfSlice(const TensorSlice& slice)
{
    TensorFile file = fileOfTensor(slice.tensor, slice.slicing.axes);
    file.entries.front().info.name = slice.entry;
    return file;
}

TensorEntry skippedEntry(std::string name, std::string what, bool hidesValues)
{
    return {{std::move(name), {}, std::move(what), hidesValues}};
}

Result<Tensor> tensorInFile(const std::shared_ptr<const InputFile>& file, size_t offset, const TensorInfo& info)
{
    TB_TRY(file->require(offset, info.bytes()));
    return Tensor(info, [file, offset, end = offset + info.bytes()](size_t start, MutableBytes bytes) -> Result<void> {
        TB_TRY(file->read(offset + start, bytes));
        Result<void> unchanged = file->checkUnchanged();
        // That it has been cut short is the more telling cause.
        if (!unchanged)
            TB_TRY(file->read(end - 1, 1));
        return unchanged;
    });
}

Result<Tensor> decodedTensor(const TensorInfo& info, size_t unitBytes, const DecodeElements& decode, Progress& progress)
{
    const size_t pieceBytes = roundUp(128 * kMiB, unitBytes);
    const size_t total = info.bytes();
    if (total <= pieceBytes || total <= availableHostMemory() / 2) {
        HostBuffer elements = TB_TRY(decode(0, total, progress));
        return Tensor(info, std::move(elements));
    }
    struct Pieces {
        std::mutex mutex;
        std::deque<std::pair<size_t, HostBuffer>> held;
    };
    return Tensor(info, [=, pieces = std::make_shared<Pieces>()](size_t start, MutableBytes bytes) -> Result<void> {
        constexpr size_t kMostHeld = 4;
        const std::scoped_lock lock(pieces->mutex);
        auto& held = pieces->held;
        for (size_t done = 0, length = 0; done < bytes.size(); done += length) {
            const size_t first = (start + done) / pieceBytes * pieceBytes;
            auto piece = std::ranges::find(held, first, &std::pair<size_t, HostBuffer>::first);
            if (Progress unseen; piece == held.end()) {
                held.resize(std::min(held.size(), kMostHeld - 1));
                HostBuffer decoded = TB_TRY(decode(first, std::min(pieceBytes, total - first), unseen));
                piece = held.emplace(held.begin(), first, std::move(decoded));
            }
            length = std::min(bytes.size() - done, first + pieceBytes - start - done);
            std::memcpy(&bytes[done], piece->second.data() + (start + done - first), length);
        }
        return {};
    });
}

Result<ChosenSlice> chooseSlice(const TensorFile& file, const TensorEntry& entry, const ReadOptions& options,
                                Notes& notes)
{
    SliceInfo slice{entry.info.tensor, {}, entry.info.name};
    slice.slicing = TB_TRY(chooseSlicing(slice.tensor, options.slice, entry.axes, options.shape, notes));
    Tags tags = guessedTags(slice);
    if (entry.tags) {
        const int channels = tags.source.channels;
        const bool isAsMeant = slice.slicing.axes == entry.axes && options.slice.channels.empty();
        tags = isAsMeant ? *entry.tags : withMeaningOf(tags, *entry.tags);
        tags.source.channels = channels;
    }
    omitOtherEntries(file, entry, tags.source);
    return ChosenSlice{slice, withSpacingOf(slice, tags)};
}

Result<Decoder> openTensorFile(const TensorFile& file, const ReadOptions& options, ListTensors list)
{
    const TensorEntry& entry = *TB_TRY(file.find(options.entry));
    Decoder decoder{.notes = file.notes, .entries = file.list()};
    ChosenSlice chosen = TB_TRY(chooseSlice(file, entry, options, decoder.notes));
    SliceInfo& slice = chosen.slice;
    decoder.tags = chosen.tags;
    if (slice.slicing.channels.size() > 4)
        return fail(ErrorKind::BadArgument, "An array has at most 4 channels, and {} are picked.",
                    slice.slicing.channels.size());

    size_t slices = 1;
    if (options.tensorLimits) {
        slice.slicing = fittedSlicing(slice, *options.tensorLimits, kOverflowedSize);
    } else {
        const bool takesFirstChannels =
            options.firstChannels && options.slice.channels.empty() && slice.slicing.axisOf(role::kChannel);
        if (takesFirstChannels) {
            slice.slicing.takeFirstChannels(
                std::clamp<size_t>(*options.firstChannels, 1,
                                   std::min<size_t>(4, slice.tensor.shape[*slice.slicing.axisOf(role::kChannel)])));
        } else if (options.slice.channels.empty()) {
            slice.slicing = withoutManyChannels(slice.tensor, slice.slicing);
        }
        decoder.tags.source.channels = slice.sourceChannels();
        slices = options.slice.index.empty() && !options.takesFirstSlice ? sliceCount(slice.tensor, slice.slicing) : 1;
        if (!slice.isWhole() && (options.slice.picksPart() || takesFirstChannels))
            decoder.tags.source.omitted.push_back(restOfTensor());
        if (slices > 1)
            decoder.notes.emplace_back(fmt::format("Its {} slices are taken one after another, as layers.", slices),
                                       Remedy{Setting::Index});
        if (isWide(slice.tensor.type))
            decoder.notes.push_back(narrowingNote(slice.descriptor().format));
    }
    if (options.takesFirstSlice && !slice.isWhole() && !options.slice.picksPart())
        decoder.notes.emplace_back(
            fmt::format("The array is the slice {}.", slice.text()),
            Remedy{sliceCount(slice.tensor, slice.slicing) > 1 ? Setting::Index : Setting::None});
    decoder.descriptor = withSlicesAsLayers(slice.descriptor(), slices);
    decoder.slice = slice;
    decoder.decode = [slice, slices, list](const InputFile& input, const TexelSink& sink) -> Result<void> {
        const std::optional<TensorFile> again = TB_TRY(list(input));
        Progress unseen;
        TensorSlice each = TB_TRY(openSlice(again.value_or(TensorFile()), slice, unseen));
        const size_t images = slice.descriptor().levelExtent(0).depth;
        for (size_t index = 0; index < slices; ++index, stepSliders(slice.tensor, each.slicing))
            TB_TRY(decodeSlice(each, index * images, sink));
        return {};
    };
    return decoder;
}

Result<TensorSlice> openSlice(const TensorFile& file, const SliceInfo& slice, Progress& progress)
{
    const Result<const TensorEntry*> entry = file.find(slice.entry);
    if (!entry || (*entry)->info.tensor.shape != slice.tensor.shape || (*entry)->info.tensor.type != slice.tensor.type)
        return fail(ErrorKind::UnreadableFile, "The file changed while it was being opened. Open it again.");
    const Tensor tensor = TB_TRY((*entry)->open(progress));
    return TensorSlice{tensor.describedAs(slice.tensor), slice.slicing, slice.entry};
}

Result<void> writeElements(const Tensor& tensor, const std::function<Result<void>(Bytes)>& write, Progress& progress)
{
    const size_t total = tensor.info().bytes();
    const HostBuffer buffer = TB_TRY(HostBuffer::allocate(std::min(total, kStreamSlabBytes)));
    for (size_t start = 0; start < total; start += kStreamSlabBytes) {
        TB_TRY(progress.advance(static_cast<double>(start), static_cast<double>(total)));
        const MutableBytes slab = buffer.bytes().first(std::min(kStreamSlabBytes, total - start));
        TB_TRY(tryInParallel(divideRoundingUp(slab.size(), kMiB), 1, [&](size_t begin, size_t end) {
            return tensor.read(start + begin * kMiB,
                               slab.subspan(begin * kMiB, std::min(end * kMiB, slab.size()) - begin * kMiB));
        }));
        TB_TRY(write(slab));
    }
    return {};
}

TensorInfo tensorInfoOf(const TexelSource& source)
{
    const Descriptor& descriptor = source.descriptor;
    const Shape shape = descriptor.shape();
    const auto channels = static_cast<size_t>(descriptor.format.channels());
    TensorInfo info{elementTypeOf(descriptor.format)};
    for (const auto& [isThere, length] :
         {std::pair(isLayered(shape), descriptor.layers()), std::pair(isCube(shape), kFaces),
          std::pair(shape == Shape::ThreeD, descriptor.depth), std::pair(!isOneDimensional(shape), descriptor.height),
          std::pair(true, descriptor.width), std::pair(channels > 1, channels)}) {
        if (isThere)
            info.shape.push_back(length);
    }
    return info;
}

Result<FileStorage> storeAsTensor(const Descriptor& descriptor, const Tags& tags)
{
    // Tensors have no packed type, so the 10-bit codes go into 16-bit integers.
    const Format format = descriptor.format;
    return FileStorage{format.encoding() == Encoding::Unorm1010102 ? Format(Encoding::U16, 4) : format.decoded(), tags};
}

Result<void> encodeAsTensor(OutputFile& file, const TexelSource& source, EncodeTensors encode)
{
    // Only this thread may read the array, and several read a tensor.
    const TensorInfo info = tensorInfoOf(source);
    HostBuffer elements = TB_TRY(HostBuffer::allocate(info.bytes()));
    for (const Slab& slab : splitIntoSlabs(source.descriptor.format, wholeLevel(source.descriptor), kStreamSlabBytes))
        TB_TRY(source.read(slab.region, elements.bytes().subspan(slab.offset, slab.bytes)));
    Progress unseen;
    return encode(file, fileOfTensor({info, std::move(elements)}), unseen);
}

} // namespace tb
