#include "io/TensorDecoder.h"

#include "io/StoredFormat.h"

#include <algorithm>

namespace tb {
namespace {

/// What becomes of 64-bit values as they are shown in 32.
Narrowed countNarrowed(const SliceInfo& slice, Bytes elements)
{
    const ElementType scalar = scalarOf(slice.tensor.type);
    const bool asFloats = isFloating(scalar) || slice.slicing.asFloats;
    const auto [least, most] = asFloats                     ? std::pair(-3.4028234663852886e38, 3.4028234663852886e38)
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
            else if (asFloats && std::isfinite(value) && static_cast<float>(value) != value)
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
        slice.slicing.asFloats = options.becomesFloats && isWide(slice.tensor.type) && !isFloating(slice.tensor.type);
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

} // namespace tb
