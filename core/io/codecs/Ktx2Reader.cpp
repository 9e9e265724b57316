#include "io/ArrayDescription.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Decompression.h"
#include "io/codecs/Embedded.h"
#include "io/codecs/GraphicsFormats.h"
#include "io/codecs/KtxCommon.h"
#include "io/mobile/BasisLz.h"
#include "io/mobile/MobileFormats.h"
#include "io/mobile/Uastc.h"
#include "model/ValueRules.h"

#include <algorithm>
#include <functional>
#include <optional>

namespace tb {
namespace {

constexpr std::uint32_t kKtx2BasisLz = 1;
constexpr std::uint32_t kKtx2Zstd = 2;
constexpr std::uint32_t kKtx2Zlib = 3;

// The color models of Basis Universal. Those after the last are its newer forms.
constexpr std::uint8_t kModelEtc1s = 163;
constexpr std::uint8_t kModelUastc = 166;
constexpr std::uint8_t kModelUastcHdr4x4 = 167;

/// The start of the data format descriptor. What a file lacks of it is 0.
struct Ktx2Dfd {
    struct Sample {
        std::uint16_t bitOffset;
        std::uint8_t bitLength, channelAndFlags;
        std::array<std::uint32_t, 3> positionAndRange;
    };
    std::uint32_t totalBytes, vendorAndType;
    std::uint16_t version, blockBytes;
    std::uint8_t colorModel, primaries, transfer, flags;
    std::array<std::uint8_t, 12> blockAndPlaneSizes;
    std::array<Sample, 2> samples;

    bool isSrgb() const { return transfer == 2; }
    bool hasTwoSamples() const { return blockBytes >= sizeof(Ktx2Dfd) - sizeof totalBytes; }
    unsigned channel(size_t sample) const { return samples[sample].channelAndFlags & 0xfU; }
};
static_assert(sizeof(Ktx2Dfd) == 60);

/// ETC1S has a sample for each slice, and UASTC one that names all its channels.
Result<mobile::BasisChannels> basisChannelsOf(const Ktx2Dfd& dfd)
{
    using enum mobile::BasisChannels;
    constexpr unsigned kNone = 16;
    struct Layout {
        std::uint8_t model;
        unsigned first, second;
        mobile::BasisChannels channels;
    };
    constexpr std::array<Layout, 10> kLayouts{{{kModelEtc1s, 0, kNone, Rgb},
                                               {kModelEtc1s, 0, 15, Rgba},
                                               {kModelEtc1s, 3, kNone, Red},
                                               {kModelEtc1s, 3, 4, RedAndAlpha},
                                               {kModelEtc1s, 3, 15, Rgba},
                                               {kModelUastc, 0, kNone, Rgb},
                                               {kModelUastc, 3, kNone, Rgba},
                                               {kModelUastc, 4, kNone, Red},
                                               {kModelUastc, 5, kNone, RedAndAlpha},
                                               {kModelUastc, 6, kNone, RedGreen}}};
    const unsigned second = dfd.hasTwoSamples() ? dfd.channel(1) : kNone;
    for (const Layout& layout : kLayouts) {
        if (layout.model == dfd.colorModel && layout.first == dfd.channel(0) && layout.second == second)
            return layout.channels;
    }
    return fail(ErrorKind::DamagedFile,
                "Its data format descriptor gives channels that Basis Universal does not have.");
}

/// Nothing for a format that CUDA has, or that is only widened.
Result<std::optional<mobile::BlockCodec>> ktx2BlockCodec(const ktx::Header2& header, const Ktx2Dfd& dfd)
{
    if (header.vulkanFormat == 0 && dfd.colorModel == kModelUastc) {
        const mobile::BasisChannels channels = TB_TRY(basisChannelsOf(dfd));
        return mobile::uastcCodec(channels, dfd.isSrgb());
    }
    // That form's blocks are plain ASTC.
    return mobile::codecOfVulkan(dfd.colorModel == kModelUastcHdr4x4 ? mobile::kVulkanAstcHdr4x4 : header.vulkanFormat);
}

Result<void> checkKtx2Scheme(const ktx::Header2& header, const Ktx2Dfd& dfd)
{
    if (header.vulkanFormat == 0 && dfd.colorModel > kModelUastcHdr4x4)
        return refuseCompression(dfd.colorModel == kModelUastcHdr4x4 + 1 ? "Basis Universal (UASTC HDR 6x6)"
                                                                         : "a newer form of Basis Universal");
    if (header.supercompression > kKtx2Zlib)
        return fail(ErrorKind::UnsupportedFile,
                    "Its supercompression scheme, {}, is not BasisLZ, zstd or zlib. Export it without.",
                    header.supercompression);
    if ((header.supercompression == kKtx2BasisLz) != (header.vulkanFormat == 0 && dfd.colorModel == kModelEtc1s))
        return fail(ErrorKind::DamagedFile, "Its header names only one of BasisLZ and ETC1S, which belong together.");
    return {};
}

Result<const GraphicsFormat*> ktx2Format(std::uint32_t number)
{
    if (number / 1000 == 1000054)
        return refuseCompression("PVRTC");
    if (const GraphicsFormat* row = findGraphicsFormat(&GraphicsFormat::vulkan, number))
        return row;
    return fail(ErrorKind::UnsupportedFile,
                "Its Vulkan format, {}, has no counterpart in CUDA. Export it as RGBA or BC.", number);
}

Tags ktx2Tags(Format format, bool srgb, const Ktx2Dfd& dfd)
{
    Tags tags = srgb ? pictureTags() : guessedTags(format);
    for (const auto& [number, transfer] : ktx::kDfdTransfers) {
        if (number == dfd.transfer && transfer.space != ColorSpace::Linear && !srgb)
            tags = withTransfer(tags, transfer);
    }
    for (const NamedPrimaries& named : namedPrimaries()) {
        if (named.khronos == dfd.primaries && named.khronos != 0 && tags.isColor())
            tags.primaries = named.primaries;
    }
    if ((dfd.flags & 1U) != 0 && tags.isColor())
        tags.alpha = Alpha::Premultiplied;
    return tags;
}

/// Other tools copy our description along when they change a file, so it counts only while it fits the texels.
Result<void> adoptKtx2Description(const std::string& json, Decoder& decoder)
{
    const auto description = arrayDescriptionFromJson(json);
    if (!description && description.error().kind == ErrorKind::UnsupportedFile)
        return Failure(description.error());
    const Descriptor& stored = decoder.descriptor;
    if (description && storesSameBits(description->descriptor.format, stored.format) &&
        description->descriptor.levelCount() == stored.levelCount() &&
        description->descriptor.levelExtent(0) == stored.levelExtent(0) &&
        description->descriptor.levelExtent(1) == stored.levelExtent(1) &&
        checkContainerDescriptor(description->descriptor)) {
        decoder.descriptor = description->descriptor;
        Provenance source = std::move(decoder.tags.source);
        decoder.tags = description->tags;
        decoder.tags.source = std::move(source);
        decoder.hasFlags = true;
    } else {
        decoder.notes.emplace_back("The CUDA format and flags noted in the file no longer fit it, and were ignored.");
    }
    return {};
}

/// `neededBytes` gives what a level of some size holds, once it is decompressed.
Result<std::vector<ktx::LevelEntry>> readKtx2Levels(const InputFile& file, const ktx::Header2& header,
                                                    const Descriptor& descriptor,
                                                    const std::function<size_t(Extent)>& neededBytes)
{
    // zstd can say 128 KiB of one byte in 4.
    constexpr size_t kBestZstdRatio = 33'000;
    std::vector<ktx::LevelEntry> levels;
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        const auto entry = TB_TRY(file.readValue<ktx::LevelEntry>(sizeof header + level * sizeof(ktx::LevelEntry)));
        const Extent size = descriptor.levelExtent(level);
        const size_t needed = neededBytes(size);
        TB_TRY(file.require(entry.offset, entry.bytes));
        const size_t held = header.supercompression == 0 ? entry.bytes : entry.uncompressedBytes;
        if (held < needed)
            return fail(ErrorKind::DamagedFile, "Mip level {} has {} bytes, and its {}x{}x{} texels need {}.", level,
                        held, size.width, size.height, size.depth, needed);
        TB_TRY(checkPlausibleSize(file, size, needed, kBestZstdRatio));
        levels.push_back(entry);
    }
    return levels;
}

/// All of a decoder but its function.
Result<Decoder> describeKtx2(const InputFile& file, const ktx::Header2& header, const Ktx2Dfd& dfd, Format format,
                             bool srgb, const std::string& note)
{
    Decoder decoder;
    decoder.descriptor = TB_TRY(ktx::descriptorFrom(header.counts, format));
    ktx::Metadata metadata = TB_TRY(ktx::readMetadata(file, header.metadataOffset, header.metadataBytes, false));
    decoder.tags = ktx2Tags(format, srgb, dfd);
    TB_TRY(ktx::adoptMetadata(metadata, decoder));
    if (!note.empty())
        decoder.notes.emplace_back(note);
    if (metadata.contains(kEmbeddedDescriptionKey))
        TB_TRY(adoptKtx2Description(metadata[kEmbeddedDescriptionKey], decoder));
    return decoder;
}

ReadAt readingKtx2Level(const InputFile& file, const ktx::LevelEntry& entry, std::uint32_t scheme)
{
    return readingCompressed(file, entry.offset, entry.bytes,
                             scheme == kKtx2Zstd ? Compression::Zstd : Compression::Zlib);
}

Result<Decoder> openEtc1sKtx2(const InputFile& file, const ktx::Header2& header, const Ktx2Dfd& dfd)
{
    const mobile::BasisChannels channels = TB_TRY(basisChannelsOf(dfd));
    const Format format = mobile::formatOf(channels);
    Decoder decoder =
        TB_TRY(describeKtx2(file, header, dfd, format, dfd.isSrgb(), mobile::decodedNote(mobile::kEtc1sName, format)));
    // Its slices have no fixed size.
    const auto levels = TB_TRY(readKtx2Levels(file, header, decoder.descriptor, [](Extent) { return size_t{0}; }));
    decoder.decode = TB_TRY(mobile::openBasisLz(file, header, levels, decoder.descriptor, channels));
    return decoder;
}

Result<Decoder> openMobileKtx2(const InputFile& file, const ktx::Header2& header, const Ktx2Dfd& dfd,
                               const mobile::BlockCodec& codec)
{
    Decoder decoder = TB_TRY(
        describeKtx2(file, header, dfd, codec.format, codec.srgb, mobile::decodedNote(codec.name, codec.format)));
    const auto levels =
        TB_TRY(readKtx2Levels(file, header, decoder.descriptor, [&](Extent size) { return codec.storedBytes(size); }));
    decoder.decode = [=, scheme = header.supercompression,
                      descriptor = decoder.descriptor](const InputFile& input, const TexelSink& sink) -> Result<void> {
        const mobile::DecodeBlocks decode = TB_TRY(codec.makeDecoder());
        for (size_t level = 0; level < levels.size(); ++level) {
            const ReadAt read = scheme == 0 ? readingPlain(input) : readingKtx2Level(input, levels[level], scheme);
            TB_TRY(mobile::decodeBlockImages(read, scheme == 0 ? levels[level].offset : 0, sink, codec, decode,
                                             wholeLevel(descriptor, level)));
        }
        return {};
    };
    return decoder;
}

Result<Decoder> openStoredKtx2(const InputFile& file, const ktx::Header2& header, const Ktx2Dfd& dfd)
{
    const GraphicsFormat& row = *TB_TRY(ktx2Format(header.vulkanFormat));
    const StoredFormat stored = row.stored;
    Decoder decoder = TB_TRY(describeKtx2(file, header, dfd, stored.format, row.srgb, stored.note));
    const auto neededBytes = [&](Extent size) { return checkedProduct(stored.imageBytes(size), size.depth); };
    const auto levels = TB_TRY(readKtx2Levels(file, header, decoder.descriptor, neededBytes));

    decoder.decode = [=, scheme = header.supercompression,
                      descriptor = decoder.descriptor](const InputFile& input, const TexelSink& sink) -> Result<void> {
        for (size_t level = 0; level < levels.size(); ++level) {
            const Region images = wholeLevel(descriptor, level);
            TB_TRY(scheme == 0
                       ? decodeStored(input, sink, stored, images, {levels[level].offset})
                       : decodeStored(readingKtx2Level(input, levels[level], scheme), sink, stored, images, {}));
        }
        return {};
    };
    constexpr std::array<std::uint32_t, 2> kVulkanBc1Rgb{131, 132};
    if (std::ranges::count(kVulkanBc1Rgb, header.vulkanFormat) > 0)
        TB_TRY(ktx::keepBc1Opaque(file, decoder));
    return decoder;
}

Result<Decoder> openKtx2(const InputFile& file, const ReadOptions& /*options*/)
{
    const auto header = TB_TRY(file.readValue<ktx::Header2>(0));
    Ktx2Dfd dfd{};
    const MutableBytes dfdBytes = std::as_writable_bytes(std::span(&dfd, 1));
    if (header.descriptorBytes > 0)
        TB_TRY(
            file.read(header.descriptorOffset, dfdBytes.first(std::min<size_t>(header.descriptorBytes, sizeof dfd))));
    TB_TRY(checkKtx2Scheme(header, dfd));
    if (header.supercompression == kKtx2BasisLz)
        return openEtc1sKtx2(file, header, dfd);
    const auto codec = TB_TRY(ktx2BlockCodec(header, dfd));
    return codec ? openMobileKtx2(file, header, dfd, *codec) : openStoredKtx2(file, header, dfd);
}

} // namespace

Reader ktx2Reader()
{
    return {"KTX2", {".ktx2"}, [](std::string_view head) { return head.starts_with(ktx::kSignature2); }, openKtx2};
}

} // namespace tb
