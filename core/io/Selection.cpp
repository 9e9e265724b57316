#include "io/Selection.h"
#include "base/NumberText.h"

#include "model/Geometry.h"

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

/// The places first, first + step, ... along one axis of a file.
struct Stride {
    size_t first = 0;
    size_t step = 1;
    size_t count = 0;

    size_t at(size_t index) const { return first + index * step; }
    /// How many of the places lie before `position`.
    size_t before(size_t position) const
    {
        return position <= first ? 0 : std::min(divideRoundingUp(position - first, step), count);
    }
    bool isAllOf(size_t length) const { return first == 0 && count == length; }
};

/// What is kept of one file, in its stored orientation. z counts groups of `group` images: 6 for cubes.
struct Kept {
    Stride x, y, z;
    size_t group = 1;
    bool wholeImages = false;

    std::optional<size_t> targetImage(size_t image) const
    {
        const size_t index = z.before(image / group);
        return index < z.count && z.at(index) == image / group ? std::optional(index * group + image % group)
                                                               : std::nullopt;
    }
};

Result<void> forwardKept(const Kept& kept, Format format, const Region& region, Bytes bytes, const TexelSink& sink)
{
    Region out{region.level, kept.x.before(region.x), kept.y.before(region.y), 0, {}};
    out.size = {kept.x.before(region.x + region.size.width) - out.x,
                kept.y.before(region.y + region.size.height) - out.y, 1};
    if (kept.wholeImages)
        out = {region.level, region.x, region.y, 0, {region.size.width, region.size.height, 1}};
    if (out.size.width == 0 || out.size.height == 0)
        return {};
    const size_t imageBytes = bytes.size() / region.size.depth;
    const HostBuffer buffer = TB_TRY(HostBuffer::allocate(kept.wholeImages ? 0 : packedBytes(format, out.size)));
    for (size_t image = 0; image < region.size.depth; ++image) {
        const auto target = kept.targetImage(region.z + image);
        if (!target)
            continue;
        out.z = *target;
        if (kept.wholeImages) {
            TB_TRY(sink.write(out, bytes.subspan(image * imageBytes, imageBytes)));
            continue;
        }
        const Region corner{0, kept.x.at(out.x) - region.x, kept.y.at(out.y) - region.y, image, {}};
        texel::LinearStorage from = packedStorage(format, region.size, const_cast<std::byte*>(bytes.data()), corner);
        const texel::LinearStorage to = packedStorage(format, out.size, buffer.data());
        from.planes[0].rowPitch *= std::min(kept.y.step, region.size.height);
        if (kept.x.step == 1)
            copyBox(format, out.size, from, to);
        for (int y = 0; kept.x.step > 1 && y < static_cast<int>(out.size.height); ++y) {
            for (size_t x = 0; x < out.size.width; ++x)
                to.store(0, static_cast<int>(x), y, 0, from.load(0, static_cast<int>(x * kept.x.step), y, 0));
        }
        TB_TRY(sink.write(out, buffer.bytes()));
    }
    return {};
}

/// The crop and the steps are given for the upright picture.
Result<Kept> keptOfImages(const SourceFile& file, const Selection& selection, size_t stepX, size_t stepY)
{
    const Descriptor& descriptor = file.decoder.descriptor;
    const texel::Orientation turn = file.decoder.orientation;
    const Extent stored = descriptor.size();
    const Extent size = turn.transposed ? Extent{stored.height, stored.width, 1} : stored;
    const Selection::Crop crop = selection.crop.value_or(Selection::Crop{0, 0, size.width, size.height});
    TB_TRY(checkCrop(crop, size, file.name()));
    const auto along = [](size_t start, size_t length, size_t step, size_t whole, bool flipped) {
        const Stride stride{start, step, divideRoundingUp(length, step)};
        return flipped ? Stride{whole - 1 - stride.at(stride.count - 1), step, stride.count} : stride;
    };
    Kept kept{along(crop.x, crop.width, stepX, size.width, turn.flipX),
              along(crop.y, crop.height, stepY, size.height, turn.flipY),
              {}};
    if (turn.transposed)
        std::swap(kept.x, kept.y);
    kept.group = imagesPerLayer(descriptor.shape());
    kept.wholeImages = kept.x.isAllOf(stored.width) && kept.y.isAllOf(stored.height);
    if (!descriptor.format.isPlain() && !kept.wholeImages) {
        if (stepX > 1 || stepY > 1)
            return fail(ErrorKind::BadArgument,
                        "The texels of {} cannot be thinned. Give a size to scale them instead.",
                        descriptor.format.name());
        TB_TRY(checkRegion(descriptor, {0, kept.x.first, kept.y.first, 0, {kept.x.count, kept.y.count, 1}}));
    }
    return kept;
}

void keepOnly(const Kept& kept, Decoder& decoder)
{
    Descriptor& descriptor = decoder.descriptor;
    const bool keepsMips = kept.wholeImages && descriptor.shape() != Shape::ThreeD;
    if (!keepsMips && descriptor.mipLevels > 1)
        decoder.unusableMipLevels = descriptor.mipLevels;
    if (!kept.wholeImages || kept.z.count * kept.group != descriptor.levelExtent(0).depth) {
        const auto step = [](const Stride& stride) { return static_cast<double>(stride.step); };
        decoder.tags = coarsenedTags(croppedTags(decoder.tags, kept.x.first, kept.y.first),
                                     {step(kept.x), step(kept.y), step(kept.z)});
        decoder.tags.source.omitted.push_back({Omission::Kind::Unchosen, "the texels that were not loaded"});
    }
    descriptor.mipLevels = keepsMips ? descriptor.mipLevels : 0;
    descriptor.width = kept.x.count;
    descriptor.height = descriptor.height > 0 ? kept.y.count : 0;
    descriptor.depth = descriptor.depth > 0 ? kept.z.count * kept.group : 0;
    decoder.decode = [=, format = descriptor.format, whole = decoder.decode](const InputFile& file,
                                                                             const TexelSink& sink) {
        const auto write = [&](const Region& region, Bytes bytes) {
            return region.level == 0 || keepsMips ? forwardKept(kept, format, region, bytes, sink) : Result<void>();
        };
        const auto wants = [&](size_t level, size_t image) {
            const auto target = kept.targetImage(image);
            return (level == 0 || keepsMips) && target && sink.wants(level, *target);
        };
        return whole(file, {write, wants, sink.countNarrowed});
    };
}

size_t sliceCountOf(const SourceFile& file)
{
    const Descriptor& descriptor = file.decoder.descriptor;
    return descriptor.levelExtent(0).depth / imagesPerLayer(descriptor.shape());
}

} // namespace

Result<Selection::Crop> parseCrop(std::string_view text)
{
    std::vector<size_t> numbers;
    const std::vector<std::string> cells = TB_TRY(splitNumbers(text, 4));
    for (const std::string& piece : split(join(cells, ","), ",xX+"))
        numbers.push_back(parseUnsigned(piece).value_or(kOverflowedSize));
    if (numbers.size() == 4 && text.find('+') != std::string_view::npos)
        std::rotate(numbers.begin(), numbers.begin() + 2, numbers.end());
    if (numbers.size() != 4 || std::ranges::count(numbers, kOverflowedSize) > 0 || numbers[2] == 0 || numbers[3] == 0)
        return fail(ErrorKind::BadArgument, "\"{}\" is not a crop: give X,Y,W,H or WxH+X+Y.", text);
    return Selection::Crop{numbers[0], numbers[1], numbers[2], numbers[3]};
}

Result<Selection::Range> parseSliceRange(std::string_view text)
{
    const std::vector<std::string> ends = split(text, ":");
    const auto first = ends.front().empty() ? 0 : parseUnsigned(ends.front());
    const auto end = ends.back().empty() ? kOverflowedSize : parseUnsigned(ends.back());
    if (ends.size() != 2 || !first || !end || *first >= *end)
        return fail(ErrorKind::BadArgument, "\"{}\" is not a range: give A:B, from A up to but without B.", text);
    return Selection::Range{*first, *end};
}

Result<void> checkCrop(const Selection::Crop& crop, Extent size, std::string_view name)
{
    if (checkedAdd(crop.x, crop.width) <= size.width && checkedAdd(crop.y, crop.height) <= size.height)
        return {};
    return fail(ErrorKind::BadArgument, "The crop {}x{} at ({}, {}) does not lie within {}, which is {}x{}.",
                crop.width, crop.height, crop.x, crop.y, name, size.width, size.height);
}

Result<void> checkSliceRange(Selection::Range range, size_t slices)
{
    if (range.first < slices)
        return {};
    return fail(ErrorKind::BadArgument, "There is no slice {}: the input has {}, counted from 0.", range.first, slices);
}

Result<std::array<size_t, 3>> stepsOf(const Selection& selection, size_t slices)
{
    std::vector<size_t> step = selection.step;
    if (std::ranges::count(step, 0) > 0)
        return fail(ErrorKind::BadArgument, "A step is at least 1.");
    if (step.size() == 1)
        step = slices > 1 ? std::vector<size_t>{1, 1, step[0]} : std::vector<size_t>{step[0], step[0]};
    step.resize(3, 1);
    return std::array{step[0], step[1], step[2]};
}

Result<void> applySelection(const Selection& selection, std::vector<SourceFile>& files, Notes& notes)
{
    if (selection.isAll())
        return {};
    size_t total = 0;
    for (const SourceFile& file : files)
        total += sliceCountOf(file);
    const std::array<size_t, 3> step = TB_TRY(stepsOf(selection, total));
    const Selection::Range range = selection.slices.value_or(Selection::Range{});
    TB_TRY(checkSliceRange(range, total));
    if (range.end > total && range.end != kOverflowedSize)
        notes.push_back(fmt::format("The input ends after {}.", counted(total, "slice")));
    const Stride slices{range.first, step[2], divideRoundingUp(std::min(range.end, total) - range.first, step[2])};

    std::vector<SourceFile> chosen;
    size_t start = 0;
    for (SourceFile& file : files) {
        const size_t end = start + sliceCountOf(file);
        if (const size_t count = slices.before(end) - slices.before(start); count > 0) {
            Kept kept = TB_TRY(keptOfImages(file, selection, step[0], step[1]));
            kept.z = {slices.at(slices.before(start)) - start, slices.step, count};
            keepOnly(kept, file.decoder);
            chosen.push_back(std::move(file));
        }
        start = end;
    }
    files = std::move(chosen);
    return {};
}

} // namespace tb
