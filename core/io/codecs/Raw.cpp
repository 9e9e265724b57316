#include "io/codecs/Raw.h"

#include "io/ArrayDescription.h"
#include "io/StoredFormat.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Video.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

#include <algorithm>

namespace tb {
namespace {

Result<StoredFormat> rawStoredFormat(const RawLayout& layout, const NamedFormat& named)
{
    const Format format = named.format;
    if (!format.isPlain() || format.encoding() == Encoding::Unorm1010102) {
        if (layout.bigEndian)
            return fail(ErrorKind::BadArgument, "{} has only one byte order.", format.name());
        return StoredFormat{format};
    }
    const Scalars scalars = scalarsOf(format);
    return storedAsScalars({scalars.kind, named.has64Bits ? 8 : scalars.bytes, scalars.channels,
                            layout.bigEndian || named.bigEndian, named.blueFirst});
}

/// Where the rows of each plane lie within one image of the file.
struct RawImage {
    std::vector<PlanePlace> planes;
    size_t bytes = 0;
    size_t lastPadding = 0; ///< After the very last row, where a file may leave it out.
};

/// Each plane is given as the bytes of a row and the count of rows.
Result<RawImage> placeRawPlanes(const RawLayout& layout, const std::vector<Extent>& planes)
{
    const size_t rowBytes = planes.front().width;
    if (layout.pitch != 0 && layout.pitch < rowBytes)
        return fail(ErrorKind::BadArgument, "The pitch, {}, is less than a row's {} bytes.", layout.pitch, rowBytes);
    if (layout.chromaOffset && planes.size() == 1)
        return fail(ErrorKind::BadArgument, "{} has no chroma plane to give an offset for.", layout.format);
    RawImage image;
    for (const Extent& plane : planes) {
        // A plane whose rows are twice or half as long has twice or half the pitch.
        const double ratio =
            std::exp2(std::round(std::log2(static_cast<double>(plane.width) / static_cast<double>(rowBytes))));
        const size_t scaled = ratio < 1 ? divideRoundingUp(layout.pitch, static_cast<size_t>(1 / ratio))
                                        : checkedProduct(layout.pitch, static_cast<size_t>(ratio));
        const size_t pitch = std::max(scaled, plane.width);
        size_t offset = image.bytes;
        if (layout.chromaOffset && !image.planes.empty()) {
            if (image.planes.size() == 1 && *layout.chromaOffset < image.bytes)
                return fail(ErrorKind::BadArgument, "The chroma offset, {}, lies within the {} bytes of luma.",
                            *layout.chromaOffset, image.bytes);
            // The rows after the luma's are in proportion after the first chroma plane.
            const size_t rows = divideRoundingUp(
                checkedProduct(*layout.chromaOffset / image.planes[0].pitch, plane.height), planes[0].height);
            const size_t first = plane == planes[0] ? *layout.chromaOffset : checkedProduct(rows, pitch);
            offset = checkedAdd(*layout.chromaOffset, image.planes.size() == 1 ? 0 : first);
        }
        image.planes.push_back({offset, pitch});
        image.bytes = checkedAdd(offset, checkedProduct(pitch, plane.height));
        image.lastPadding = pitch - plane.width;
    }
    return image;
}

std::vector<Extent> planeBytesOf(const StoredFormat& stored, Extent size)
{
    const PackedLayout packed = packedLayout(stored.format, size);
    std::vector<Extent> planes;
    planes.reserve(packed.planeCount);
    for (size_t index = 0; index < packed.planeCount; ++index)
        planes.push_back(
            {index == 0 ? stored.rowBytes(size.width) : packed.planes[index].rowBytes, packed.planes[index].rows, 1});
    return planes;
}

/// For YUV whose planes are padded or apart.
Result<void> decodeRawPlanes(const InputFile& file, size_t start, const RawImage& image, const Descriptor& descriptor,
                             const TexelSink& sink)
{
    const PackedLayout packed = packedLayout(descriptor.format, descriptor.size());
    return decodeSlabs(
        sink, descriptor.format, wholeLevel(descriptor), [&](const Slab& slab, MutableBytes bytes) -> Result<void> {
            for (size_t frame = 0; frame < slab.region.size.depth; ++frame) {
                for (size_t index = 0; index < packed.planeCount; ++index) {
                    const PlaneLayout& plane = packed.planes[index];
                    const size_t from = start + (slab.region.z + frame) * image.bytes + image.planes[index].offset;
                    const size_t rowsAtOnce = image.planes[index].pitch == plane.rowBytes ? plane.rows : 1;
                    for (size_t row = 0; row < plane.rows; row += rowsAtOnce) {
                        TB_TRY(file.read(from + row * image.planes[index].pitch,
                                         bytes.subspan(frame * packed.imageBytes + plane.offset + row * plane.rowBytes,
                                                       rowsAtOnce * plane.rowBytes)));
                    }
                }
            }
            return {};
        });
}

/// Returns the count of images. Unless the rest is to be ignored, only whole frames may be left over, and only where
/// their count was given.
Result<size_t> countRawImages(const InputFile& file, const RawLayout& layout, const RawImage& image, size_t given,
                              Notes& notes)
{
    const size_t available = file.size() - std::min(layout.offset, file.size());
    const size_t held = checkedAdd(available, image.lastPadding) / image.bytes;
    const size_t images = layout.frames == kAllFrames ? std::max<size_t>(held, 1) : layout.frames.value_or(given);
    const bool holdsWholeImages = held > 0 && held * image.bytes >= available;
    if (holdsWholeImages && (held == images || (layout.frames && held > images))) {
        if (held > images)
            notes.push_back(fmt::format("Loading stops after {} of the file's {} frames.", images, held));
        return images;
    }
    const size_t needed = checkedProduct(image.bytes, images);
    if (layout.ignoresRest && held >= images) {
        notes.push_back(fmt::format("The rest of the file, {}, is not read.", counted(available - needed, "byte")));
        return images;
    }
    const std::string hint = holdsWholeImages
                                 ? fmt::format("It holds {} such images: give that as the depth or the frames.", held)
                                 : "Check the format, size, offset and pitch.";
    return fail(ErrorKind::DamagedFile, Remedy{needed < available ? Setting::RawIgnoreRest : Setting::None},
                "{} of {} bytes would need {} bytes, and the file has {}{}: {} {}. {}", counted(images, "image"),
                image.bytes, needed, available, layout.offset > 0 ? " after the offset" : "",
                needed > available ? needed - available : available - needed,
                needed > available ? "are missing" : "are left over", hint);
}

/// Empty where the frames are those of a CUDA format as they are.
Result<std::optional<Decoder>> openRawVideo(const InputFile& file, const VideoLayout& video, const ReadOptions& options)
{
    const RawLayout& layout = *options.raw;
    std::vector<size_t> counts = layout.size;
    counts.resize(3, 1);
    VideoFrames frames{video, {counts[0], counts[1], 1}};
    frames.layout.isBigEndian |= layout.bigEndian;
    TB_TRY(checkContainerDescriptor(imageDescriptor(counts[0], counts[1], {})));
    const RawImage image = TB_TRY(placeRawPlanes(layout, video.planeBytes(frames.size)));
    Notes notes;
    const size_t count = TB_TRY(countRawImages(file, layout, image, counts[2], notes));
    frames.planes = image.planes;
    for (size_t index = 0; index < count; ++index)
        frames.starts.push_back(layout.offset + index * image.bytes);
    Decoder decoder = TB_TRY(openVideo(file, frames, pictureTags(), options));
    if (parseDataFormat(layout.format) && decoder.notes.empty() && !frames.layout.isBigEndian)
        return std::nullopt;
    decoder.notes.insert(decoder.notes.end(), notes.begin(), notes.end());
    return decoder;
}

Result<void> encodeRaw(OutputFile& file, const TexelSource& source)
{
    for (size_t level = 0; level < source.descriptor.levelCount(); ++level)
        TB_TRY(copyToFile(source, wholeLevel(source.descriptor, level), file));
    return {};
}

} // namespace

Result<Decoder> openRaw(const InputFile& file, const ReadOptions& options)
{
    const RawLayout& layout = *options.raw;
    const std::optional<Shape> shape = options.shape;
    std::vector<size_t> counts = layout.size;
    if (layout.format.empty() || counts.empty() || std::ranges::count(counts, 0) > 0 || layout.frames == 0U)
        return fail(ErrorKind::BadArgument, Remedy{Setting::RawLayout},
                    "Raw data needs a format, and a size of at least 1.");
    if (const std::optional<VideoLayout> video = parseVideoLayout(layout.format)) {
        if (std::optional<Decoder> repacked = TB_TRY(openRawVideo(file, *video, options)))
            return std::move(*repacked);
    }
    const NamedFormat named = TB_TRY(parseDataFormat(layout.format));
    const StoredFormat stored = TB_TRY(rawStoredFormat(layout, named));
    const bool isRow =
        stored.format.isPlain() && (counts.size() == 1 || (shape == Shape::OneDLayered && counts.size() == 2));
    if (isRow && counts.size() == 2)
        counts = {counts[0], 1, counts[1]};
    counts.resize(3, 1);

    Decoder decoder;
    Extent size{counts[0], counts[1], 1};
    TB_TRY(checkContainerDescriptor(imageDescriptor(size.width, size.height, stored.format)));
    const RawImage image = TB_TRY(placeRawPlanes(layout, planeBytesOf(stored, size)));
    size.depth = TB_TRY(countRawImages(file, layout, image, counts[2], decoder.notes));
    const Shape single = isRow ? Shape::OneD : Shape::TwoD;
    const Shape layered = isRow ? Shape::OneDLayered : Shape::TwoDLayered;
    const Shape stack =
        isRow || stored.format.isYuv() || layout.frames || (shape && shape != Shape::ThreeD) ? layered : Shape::ThreeD;
    decoder.descriptor = Descriptor::of(size.depth > 1 ? stack : single, size, size.depth, stored.format);
    decoder.tags = named.srgb ? pictureTags() : plainDataTags(stored.format);
    if (!stored.note.empty())
        decoder.notes.push_back(stored.note);
    decoder.decode = [=, start = layout.offset, descriptor = decoder.descriptor](const InputFile& input,
                                                                                 const TexelSink& sink) {
        if (image.planes.size() > 1 && image.bytes != stored.imageBytes(size))
            return decodeRawPlanes(input, start, image, descriptor, sink);
        return decodeStored(input, sink, stored, wholeLevel(descriptor), {start, image.planes[0].pitch});
    };
    return decoder;
}

Result<Decoder> openDescribedRaw(const InputFile& file, std::string_view json)
{
    const auto [descriptor, tags] = TB_TRY(
        attempting(fmt::format("read {}", rawDescriptionPath(file.path()).string()), arrayDescriptionFromJson(json)));
    TB_TRY(checkContainerDescriptor(descriptor));
    TB_TRY(file.require(0, arrayBytes(descriptor)));
    if (file.size() > arrayBytes(descriptor))
        return fail(ErrorKind::DamagedFile, "Its description ({}) accounts for {} bytes, and the file has {}.",
                    summary(descriptor), arrayBytes(descriptor), file.size());
    Decoder decoder{descriptor, tags};
    decoder.hasFlags = true;
    decoder.decode = [described = descriptor](const InputFile& input, const TexelSink& sink) -> Result<void> {
        for (size_t level = 0, offset = 0; level < described.levelCount(); ++level) {
            TB_TRY(decodeStored(input, sink, {described.format}, wholeLevel(described, level), {offset}));
            offset += packedBytes(described.format, described.levelExtent(level));
        }
        return {};
    };
    return decoder;
}

Encoder rawEncoder()
{
    Encoder encoder{"Raw with a JSON description",
                    {".raw", ".bin", ".yuv"},
                    Encoder::Holds::WholeArray,
                    kKeepsAll,
                    [](const Descriptor& descriptor, const Tags& tags) -> Result<FileStorage> {
                        return FileStorage{descriptor.format, tags};
                    },
                    encodeRaw};
    encoder.hasDescriptionFile = true;
    return encoder;
}

} // namespace tb
