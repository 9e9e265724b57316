#include "io/StoredFormat.h"

#include "base/Parallel.h"
#include "base/Stopwatch.h"
#include "model/ValueRules.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tb {
namespace {

template <class T>
T loadScalar(const std::byte* bytes, bool bigEndian)
{
    std::array<std::byte, sizeof(T)> copy{};
    std::memcpy(copy.data(), bytes, sizeof(T));
    if (bigEndian)
        std::ranges::reverse(copy);
    return std::bit_cast<T>(copy);
}

template <class To, class From>
To narrowScalar(From value, Narrowed& narrowed)
{
    if constexpr (!std::is_same_v<To, From>) {
        const From fitted = std::clamp<From>(value, std::numeric_limits<To>::lowest(), std::numeric_limits<To>::max());
        if (fitted != value && std::isfinite(value)) {
            ++narrowed.clamped;
            return static_cast<To>(fitted);
        }
        narrowed.rounded += std::isfinite(value) && static_cast<From>(static_cast<To>(value)) != value ? 1 : 0;
    }
    return static_cast<To>(value);
}

/// Types that do not narrow are moved as unsigned integers of their size, which keeps every bit.
template <class From, class To>
void setScalarWidening(StoredFormat& stored, const Scalars& scalars)
{
    std::uint32_t ignored = 0;
    const Format one(stored.format.encoding(), 1);
    const texel::Bits opaqueBits =
        packValues(one, {{texel::isInteger(one.encoding()) ? texel::fullScaleCode(one.encoding(), 0) : 1}}, ignored);
    const To opaque = loadScalar<To>(reinterpret_cast<const std::byte*>(&opaqueBits), false);
    const auto channels = static_cast<size_t>(stored.format.channels());
    stored.widen = [=](const std::byte* from, std::byte* to, size_t count) {
        Narrowed narrowed;
        for (size_t index = 0; index < count; ++index, from += scalars.channels * sizeof(From)) {
            for (size_t c = 0; c < channels; ++c, to += sizeof(To)) {
                const size_t source = scalars.blueFirst && c < 3 ? 2 - c : c;
                const To value =
                    c < scalars.channels
                        ? narrowScalar<To>(loadScalar<From>(from + source * sizeof(From), scalars.bigEndian), narrowed)
                        : opaque;
                std::memcpy(to, &value, sizeof value);
            }
        }
        return narrowed;
    };
}

struct ScalarEncoding {
    ScalarKind kind;
    size_t bytes;
    Encoding encoding;
};

constexpr std::array<ScalarEncoding, 12> kScalarEncodings{{{ScalarKind::Unsigned, 1, Encoding::U8},
                                                           {ScalarKind::Unsigned, 2, Encoding::U16},
                                                           {ScalarKind::Unsigned, 4, Encoding::U32},
                                                           {ScalarKind::Signed, 1, Encoding::I8},
                                                           {ScalarKind::Signed, 2, Encoding::I16},
                                                           {ScalarKind::Signed, 4, Encoding::I32},
                                                           {ScalarKind::Float, 2, Encoding::F16},
                                                           {ScalarKind::Float, 4, Encoding::F32},
                                                           {ScalarKind::Unorm, 1, Encoding::Unorm8},
                                                           {ScalarKind::Unorm, 2, Encoding::Unorm16},
                                                           {ScalarKind::Snorm, 1, Encoding::Snorm8},
                                                           {ScalarKind::Snorm, 2, Encoding::Snorm16}}};

/// For formats that pack a texel into one word.
template <class Unpack>
StoredFormat storedAsWords(Format format, size_t bytes, Unpack unpack)
{
    return {format, bytes, [=, outBytes = format.plane(0).bytes](const std::byte* from, std::byte* to, size_t count) {
                for (size_t index = 0; index < count; ++index) {
                    std::uint32_t word = 0;
                    std::memcpy(&word, from + index * bytes, bytes);
                    const texel::Bits bits = texel::packFields(format.encoding(), unpack(word));
                    std::memcpy(to + index * outBytes, &bits, outBytes);
                }
                return Narrowed{};
            }};
}

constexpr std::uint32_t kHalfOne = 0x3c00;

bool isPacked(const StoredFormat& stored, const Region& images, const StoredPlacement& placement)
{
    return !stored.widen && placement.order == RowOrder::TopDown &&
           (placement.rowPitch == 0 || placement.rowPitch == stored.rowBytes(images.size.width));
}

/// These slabs take no memory, and each costs a pause. But only between them does the progress advance and the job end
/// when it is cancelled, so they are as large as the disk reads in a twentieth of a second.
Result<void> letSinkRead(const ReadAt& read, size_t start, const TexelSink& sink, Format format, const Region& images)
{
    size_t slabBytes = kStreamSlabBytes;
    for (size_t y = 0, z = 0; z < images.size.depth;) {
        const Extent left{images.size.width, images.size.height - y, y > 0 ? 1 : images.size.depth - z};
        const Slab slab = splitIntoSlabs(format, {images.level, 0, y, images.z + z, left}, slabBytes).front();
        if (sink.wantsAnyOf(slab.region)) {
            const Stopwatch watch;
            TB_TRY(sink.writeFrom(slab.region,
                                  [&](size_t offset, MutableBytes bytes) { return read(start + offset, bytes); }));
            const double inTime = static_cast<double>(slab.bytes) * 0.05 / std::max(watch.seconds(), 1e-6);
            slabBytes = std::clamp(std::bit_floor(static_cast<size_t>(inTime)), kStreamSlabBytes, 256 * kMiB);
        }
        start += slab.bytes;
        y = (y + slab.region.size.height) % images.size.height;
        z += y == 0 ? slab.region.size.depth : 0;
    }
    return {};
}

Result<void> tryInOrder(size_t count, size_t grain, const std::function<Result<void>(size_t, size_t)>& body)
{
    for (size_t begin = 0; begin < count; begin += grain)
        TB_TRY(body(begin, std::min(begin + grain, count)));
    return {};
}

/// `forRanges` is tryInOrder or tryInParallel.
Result<void> decodeInRanges(decltype(&tryInOrder) forRanges, const ReadAt& read, const TexelSink& sink,
                            const StoredFormat& stored, const Region& images, const StoredPlacement& placement)
{
    if (isPacked(stored, images, placement)) {
        return decodeSlabs(sink, stored.format, images, [&](const Slab& slab, MutableBytes bytes) {
            return forRanges(bytes.size(), kMiB, [&](size_t begin, size_t end) {
                return read(placement.offset + slab.offset + begin, bytes.subspan(begin, end - begin));
            });
        });
    }
    // Rows are counted through all the images, and read a few at a time: padding can make them much larger in the file.
    const size_t rowBytes = stored.rowBytes(images.size.width);
    const size_t pitch = placement.rowPitch != 0 ? placement.rowPitch : rowBytes;
    const bool flipped = placement.order == RowOrder::BottomUp;
    const size_t outRowBytes = packedLayout(stored.format, images.size).planes[0].rowBytes;
    const size_t allRows = packedBytes(stored.format, images.size) / outRowBytes;
    const auto decodeSome = [&](size_t first, size_t count, std::byte* to) -> Result<void> {
        const HostBuffer buffer = TB_TRY(HostBuffer::allocate((count - 1) * pitch + rowBytes));
        TB_TRY(read(placement.offset + (flipped ? allRows - first - count : first) * pitch, buffer.bytes()));
        Narrowed narrowed;
        for (size_t row = 0; row < count; ++row, to += outRowBytes) {
            const std::byte* from = buffer.data() + (flipped ? count - 1 - row : row) * pitch;
            if (stored.widen)
                narrowed += stored.widen(from, to, images.size.width);
            else
                std::memcpy(to, from, rowBytes);
        }
        sink.countNarrowed(narrowed);
        return {};
    };
    const size_t rowsAtOnce = std::max<size_t>(256 * kKiB / pitch, 1);
    return decodeSlabs(sink, stored.format, images, [&](const Slab& slab, MutableBytes bytes) {
        return forRanges(bytes.size() / outRowBytes, rowsAtOnce, [&](size_t begin, size_t end) {
            return decodeSome(slab.offset / outRowBytes + begin, end - begin, &bytes[begin * outRowBytes]);
        });
    });
}

} // namespace

size_t StoredFormat::rowBytes(size_t width) const
{
    return widen ? checkedProduct(width, texelBytes) : packedLayout(format, {width, 1, 1}).planes[0].rowBytes;
}

size_t StoredFormat::imageBytes(Extent size) const
{
    return widen ? checkedProduct(size.width, size.height, texelBytes) : packedLayout(format, size).imageBytes;
}

Result<StoredFormat> storedAsScalars(const Scalars& scalars)
{
    const bool narrows = scalars.bytes == 8;
    const auto found = std::ranges::find_if(kScalarEncodings, [&](const ScalarEncoding& each) {
        return each.kind == scalars.kind && each.bytes == (narrows ? 4 : scalars.bytes);
    });
    if (found == kScalarEncodings.end() || scalars.channels == 0) {
        return fail(ErrorKind::UnsupportedFile,
                    "CUDA has nothing like {} of {} bits of this type. Convert the file to 32-bit floats.",
                    counted(scalars.channels, "channel"), scalars.bytes * 8);
    }
    StoredFormat stored{{found->encoding, scalars.channels > 2 ? 4 : static_cast<int>(scalars.channels)},
                        checkedProduct(scalars.bytes, scalars.channels)};
    if (narrows) {
        stored.note = narrowingNote(stored.format);
        if (scalars.kind == ScalarKind::Float)
            setScalarWidening<double, float>(stored, scalars);
        else if (scalars.kind == ScalarKind::Signed)
            setScalarWidening<std::int64_t, std::int32_t>(stored, scalars);
        else
            setScalarWidening<std::uint64_t, std::uint32_t>(stored, scalars);
    } else if (stored.texelBytes != stored.format.plane(0).bytes || scalars.blueFirst ||
               (scalars.bigEndian && scalars.bytes > 1)) {
        if (scalars.bytes == 1)
            setScalarWidening<std::uint8_t, std::uint8_t>(stored, scalars);
        else if (scalars.bytes == 2)
            setScalarWidening<std::uint16_t, std::uint16_t>(stored, scalars);
        else
            setScalarWidening<std::uint32_t, std::uint32_t>(stored, scalars);
    }
    return stored;
}

std::string narrowingNote(Format format)
{
    return fmt::format("CUDA has no 64-bit format, so the values are narrowed to {}.", format.row().name);
}

Scalars scalarsOf(Format format)
{
    const auto found = std::ranges::find(kScalarEncodings, format.encoding(), &ScalarEncoding::encoding);
    return {found->kind, found->bytes, static_cast<size_t>(format.channels())};
}

Result<StoredFormat> storedAsBitFields(size_t bytes, const std::vector<std::uint32_t>& masks, bool isSigned)
{
    std::array<std::uint32_t, 4> largest{};
    std::array<int, 4> shift{};
    bool fitsBytes = true;
    bool usable = bytes >= 1 && bytes <= 4 && !masks.empty();
    for (size_t c = 0; c < masks.size(); ++c) {
        shift[c] = masks[c] != 0 ? std::countr_zero(masks[c]) : 0;
        largest[c] = masks[c] >> shift[c];
        usable = usable && largest[c] <= 0xffff && (largest[c] & (largest[c] + 1)) == 0 &&
                 (!isSigned || largest[c] == 0xff || largest[c] == 0xffff);
        fitsBytes = fitsBytes && 255 % std::max(largest[c], 1U) == 0;
    }
    if (!usable)
        return fail(ErrorKind::UnsupportedFile,
                    "Its channel masks, in {} bits, describe no format that Texelbench knows.", bytes * 8);

    const Encoding narrow = isSigned ? Encoding::Snorm8 : Encoding::Unorm8;
    const Encoding wide = isSigned ? Encoding::Snorm16 : Encoding::Unorm16;
    const bool is1010102 = largest == std::array<std::uint32_t, 4>{1023, 1023, 1023, 3};
    const Format format(is1010102   ? Encoding::Unorm1010102
                        : fitsBytes ? narrow
                                    : wide,
                        masks.size() > 2 ? 4 : static_cast<int>(masks.size()));
    std::array<std::uint32_t, 4> full{};
    for (int c = 0; c < 4; ++c)
        full[c] = static_cast<std::uint32_t>(texel::fullScaleCode(format.encoding(), c));
    return storedAsWords(format, bytes, [=](std::uint32_t word) {
        texel::Bits codes{{0, 0, 0, full[3]}};
        for (int c = 0; c < 4; ++c) {
            const std::uint32_t field = word >> shift[c] & largest[c];
            if (largest[c] != 0)
                codes[c] = isSigned || largest[c] == full[c] ? field : (field * full[c] + largest[c] / 2) / largest[c];
        }
        return codes;
    });
}

StoredFormat storedAsR11G11B10()
{
    // These are halves without a sign and with fewer bits of mantissa.
    return storedAsWords({Encoding::F16, 4}, 4, [](std::uint32_t word) {
        return texel::Bits{{(word & 0x7ffU) << 4, (word >> 11 & 0x7ffU) << 4, (word >> 22) << 5, kHalfOne}};
    });
}

StoredFormat storedAsSharedExponent()
{
    return storedAsWords({Encoding::F16, 4}, 4, [](std::uint32_t word) {
        const auto half = [word](int first) {
            return texel::floatToHalf(
                std::ldexp(static_cast<float>(word >> first & 0x1ffU), static_cast<int>(word >> 27) - 24));
        };
        return texel::Bits{{half(0), half(9), half(18), kHalfOne}};
    });
}

Result<void> decodeStored(const InputFile& file, const TexelSink& sink, const StoredFormat& stored,
                          const Region& images, const StoredPlacement& placement)
{
    return decodeStoredInParallel(readingPlain(file), sink, stored, images, placement);
}

Result<void> decodeStoredInParallel(const ReadAt& read, const TexelSink& sink, const StoredFormat& stored,
                                    const Region& images, const StoredPlacement& placement)
{
    // The sink takes one region at a time, so small files gain more from being read beside each other.
    constexpr size_t kSinkReadsFrom = 4 * kMiB;
    if (!sink.writeFrom || !isPacked(stored, images, placement) ||
        packedBytes(stored.format, images.size) < kSinkReadsFrom)
        return decodeInRanges(tryInParallel, read, sink, stored, images, placement);
    return letSinkRead(read, placement.offset, sink, stored.format, images);
}

Result<void> decodeStored(const ReadAt& read, const TexelSink& sink, const StoredFormat& stored, const Region& images,
                          const StoredPlacement& placement)
{
    return decodeInRanges(tryInOrder, read, sink, stored, images, placement);
}

} // namespace tb
