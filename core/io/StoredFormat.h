#pragma once

#include "io/Decoder.h"

namespace tb {

/// How a file stores texels, and the CUDA format that they become.
struct StoredFormat {
    Format format;
    size_t texelBytes = 0; ///< In the file. Only with `widen`.
    /// Converts `count` texels. Null where the file holds the format as it is.
    std::function<Narrowed(const std::byte* stored, std::byte* texels, size_t count)> widen;
    std::string note; ///< Set where precision is lost.

    /// Of a row of the first plane's elements, without padding.
    size_t rowBytes(size_t width) const;
    size_t imageBytes(Extent size) const;
};

enum class ScalarKind : std::uint8_t { Unsigned, Signed, Float, Unorm, Snorm };

/// Channels of one type. Three gain an opaque fourth; 64-bit types narrow to 32 bits.
struct Scalars {
    ScalarKind kind = ScalarKind::Unorm;
    size_t bytes = 1;
    size_t channels = 1; ///< Those past the fourth are dropped.
    bool bigEndian = false;
    bool blueFirst = false;
};

/// Fails for a type that has no counterpart, such as 24-bit floats.
Result<StoredFormat> storedAsScalars(const Scalars& scalars);
/// Says that 64-bit values become this format's.
std::string narrowingNote(Format format);

/// The scalars of a plain format other than unorm1010102, with whatever channel count it was given.
Scalars scalarsOf(Format format);

/// Bit fields of one little-endian word of up to 4 bytes: one mask for gray or red, two for two channels, or more for
/// RGB and alpha. Fields that 8 bits cannot hold exactly, such as 565's, become 16 bits.
Result<StoredFormat> storedAsBitFields(size_t bytes, const std::vector<std::uint32_t>& masks, bool isSigned = false);

/// Both become f16x4, which holds their values exactly.
StoredFormat storedAsR11G11B10();
StoredFormat storedAsSharedExponent();

/// Where the rows of some whole images lie in a file. A pitch of 0 means no padding.
struct StoredPlacement {
    size_t offset = 0;
    size_t rowPitch = 0; ///< Not for formats of several planes.
    RowOrder order = RowOrder::TopDown;
};

/// Streams whole images that follow one another to the sink, reading on several threads.
Result<void> decodeStored(const InputFile& file, const TexelSink& sink, const StoredFormat& stored,
                          const Region& images, const StoredPlacement& placement);
Result<void> decodeStoredInParallel(const ReadAt& read, const TexelSink& sink, const StoredFormat& stored,
                                    const Region& images, const StoredPlacement& placement);
/// The same for a source that cannot seek. Top-down, it reads at rising offsets, on this thread.
Result<void> decodeStored(const ReadAt& read, const TexelSink& sink, const StoredFormat& stored, const Region& images,
                          const StoredPlacement& placement);

} // namespace tb
