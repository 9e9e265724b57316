#pragma once

#include "base/Checked.h"
#include "base/Text.h"
#include "io/InputFile.h"
#include "model/Layout.h"
#include "model/Tags.h"
#include "tensor/Slicing.h"
#include "texel/Conversion.h"
#include "texel/Orientation.h"

#include <optional>

namespace tb {

/// No file may claim more than this along an axis, or in all.
constexpr size_t kLargestFileExtent = size_t{1} << 24;
/// A lone row may be as long as a texture over linear memory.
constexpr size_t kLongestFileRow = size_t{1} << 28;
constexpr size_t kLargestFileArrayBytes = 1024 * kGiB;

/// How much of a file is in host memory at a time while it streams to or from a device.
constexpr size_t kStreamSlabBytes = 32 * kMiB;

/// The values that changed as 64 bits were narrowed to 32.
struct Narrowed {
    size_t clamped = 0;
    size_t rounded = 0;

    void operator+=(Narrowed more)
    {
        clamped += more.clamped;
        rounded += more.rounded;
    }
};

using ReadAt = std::function<Result<void>(size_t offset, MutableBytes)>;
/// Reads a file as it is, and borrows it.
ReadAt readingPlain(const InputFile& file);

/// Receives the texels of a file piece by piece, in any order.
struct TexelSink {
    /// Takes a region's packed bytes, which are valid only during the call. An error ends the decoding.
    std::function<Result<void>(const Region&, Bytes)> write;
    /// False for images that will be thrown away. A decoder that can seek skips them.
    std::function<bool(size_t level, size_t image)> wants = [](size_t, size_t) { return true; };
    std::function<void(Narrowed)> countNarrowed = [](Narrowed) {}; ///< From any thread.
    /// Optional, for texels that the file holds as they are. It takes a region, and reads the packed bytes itself, on
    /// several threads, during the call.
    std::function<Result<void>(const Region&, const ReadAt&)> writeFrom;

    bool wantsAnyOf(const Region& region) const;
};

constexpr size_t kAllFrames = kOverflowedSize;

/// What headerless data holds.
struct RawLayout {
    std::string format;       ///< As parseFormat() takes it; also with three channels, 64 bits or blue first.
    std::vector<size_t> size; ///< Width, height, and the count of slices, layers or faces.
    size_t offset = 0;
    size_t pitch = 0; ///< From row to row; 0 for no padding.
    bool bigEndian = false;
    std::optional<size_t> chromaOffset; ///< From the start of a frame.
    std::optional<size_t> frames;       ///< Or kAllFrames.
    bool ignoresRest = false;           ///< Allows bytes after the data.
};

/// Names the layer of an EXR file that is taken by default.
constexpr std::string_view kMainExrLayer = "main";

/// What a user can say about how to read a file.
struct ReadOptions {
    std::string entry; ///< A tensor, or a layer of an EXR file. Empty for the only or the main one.
    SliceChoice slice;
    std::optional<size_t> tiffPage;
    bool asLabels = false;        ///< A picture with a palette gives its indices.
    bool keepValues = false;      ///< Leaves in the factors that a header says have been applied.
    std::optional<RawLayout> raw; ///< Reads the file as headerless, whatever it begins with.
    std::optional<Shape> shape;   ///< That the file alone is to become, for files that do not say what their axes are.
    bool takesFirstSlice = false; ///< Of a tensor for which no index is given, rather than all.
    bool becomesFloats = false;   ///< A tensor's 64-bit integers are then read as floats, rather than in 32 bits.
    std::optional<size_t> firstChannels; ///< Of a tensor that has more.
    std::optional<YuvMatrix> yuvMatrix;  ///< For YUV that a reader has to turn into RGB.
    std::optional<YuvRange> yuvRange;
    /// Set where a tensor is kept beside its array. That then shows one slice, within these limits.
    std::shared_ptr<const Limits> tensorLimits;
};

/// A file whose header has been read.
struct Decoder {
    /// The array that the file holds, in the nearest format that CUDA has. It may pass a device's limits.
    Descriptor descriptor;
    Tags tags; ///< A reader records in `tags.source` what it leaves out.
    /// Still to be applied to what `decode` delivers, as EXIF's orientation is.
    texel::Orientation orientation;
    Notes notes;
    /// Takes the file that the header came from. Several may run at once.
    std::function<Result<void>(const InputFile&, const TexelSink&)> decode;
    bool hasFlags = false;          ///< The descriptor's flags are the array's own, as in the files that we write.
    std::vector<EntryInfo> entries; ///< Of a file of tensors, or the layers of an EXR file with the main one first.
    std::optional<SliceInfo> slice; ///< The first or only one of a tensor that the array holds.
    /// Still to be applied too: where the four channels that the file means come from.
    std::optional<texel::ChannelMap> swizzle;
    size_t unusableMipLevels = 0; ///< The count of the file's levels, where they do not fit what is delivered.
};

/// Refuses a header whose sizes no array can have, such as more mip levels than fit, or that pass the limits above.
Result<void> checkContainerDescriptor(const Descriptor& descriptor);

Descriptor imageDescriptor(size_t width, size_t height, Format format);

/// Refuses a compressed file that claims more than `mostPerByte` units (bytes, texels) for each of its own bytes,
/// which its compression cannot reach. That catches forged and truncated files before anything is allocated.
Result<void> checkPlausibleSize(const InputFile& file, Extent claimed, size_t units, size_t mostPerByte);

/// Delivers a region in slabs, each filled by `fill`. Slabs that the sink does not want are skipped.
Result<void> decodeSlabs(const TexelSink& sink, Format format, const Region& region,
                         const std::function<Result<void>(const Slab&, MutableBytes)>& fill);

enum class RowOrder : std::uint8_t { TopDown, BottomUp };

/// Delivers the one image of a plain 2D file, calling `fillRow` for each row in the file's order.
Result<void> decodeRows(const TexelSink& sink, const Descriptor& descriptor, RowOrder order,
                        const std::function<Result<void>(MutableBytes)>& fillRow);

} // namespace tb
