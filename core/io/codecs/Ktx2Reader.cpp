#include "io/ArrayDescription.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Decompression.h"
#include "io/codecs/Embedded.h"
#include "io/codecs/GraphicsFormats.h"
#include "io/codecs/KtxCommon.h"
#include "model/ValueRules.h"

namespace tb {
namespace {

constexpr std::uint32_t kKtx2BasisLz = 1;
constexpr std::uint32_t kKtx2Zstd = 2;
constexpr std::uint32_t kKtx2Zlib = 3;

/// The start of the data format descriptor.
struct Ktx2Dfd {
    std::uint32_t totalBytes, vendorAndType, versionAndBytes;
    std::uint8_t colorModel, primaries, transfer, flags;
};

Result<const GraphicsFormat*> ktx2Format(const ktx::Header2& header, const Ktx2Dfd& dfd)
{
    constexpr std::uint8_t kModelUastc = 166;
    const std::uint32_t number = header.vulkanFormat;
    if (header.supercompression == kKtx2BasisLz || (number == 0 && dfd.colorModel >= 163))
        return refuseCompression(dfd.colorModel >= kModelUastc ? "Basis Universal (UASTC)" : "Basis Universal (ETC1S)");
    if (number >= 147 && number <= 156)
        return refuseCompression("ETC2");
    if ((number >= 157 && number <= 184) || number / 1000 == 1000066 || number / 1000 == 1000288)
        return refuseCompression("ASTC");
    if (number / 1000 == 1000054)
        return refuseCompression("PVRTC");
    if (header.supercompression > kKtx2Zlib)
        return fail(ErrorKind::UnsupportedFile,
                    "Its supercompression scheme, {}, is neither zstd nor zlib. Export it without.",
                    header.supercompression);
    if (const GraphicsFormat* row = findGraphicsFormat(&GraphicsFormat::vulkan, number))
        return row;
    return fail(ErrorKind::UnsupportedFile,
                "Its Vulkan format, {}, has no counterpart in CUDA. Export it as RGBA or BC.", number);
}

Tags ktx2Tags(const GraphicsFormat& row, const Ktx2Dfd& dfd)
{
    Tags tags = row.srgb ? pictureTags() : guessedTags(row.stored.format);
    for (const auto& [number, transfer] : ktx::kDfdTransfers) {
        if (number == dfd.transfer && transfer.space != ColorSpace::Linear && !row.srgb)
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

Result<std::vector<ktx::LevelEntry>> readKtx2Levels(const InputFile& file, const ktx::Header2& header,
                                                    const StoredFormat& stored, const Descriptor& descriptor)
{
    // zstd can say 128 KiB of one byte in 4.
    constexpr size_t kBestZstdRatio = 33'000;
    std::vector<ktx::LevelEntry> levels;
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        const auto entry = TB_TRY(file.readValue<ktx::LevelEntry>(sizeof header + level * sizeof(ktx::LevelEntry)));
        const Extent size = descriptor.levelExtent(level);
        const size_t needed = checkedProduct(stored.imageBytes(size), size.depth);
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

Result<Decoder> openKtx2(const InputFile& file, const ReadOptions& /*options*/)
{
    const auto header = TB_TRY(file.readValue<ktx::Header2>(0));
    Ktx2Dfd dfd{};
    if (header.descriptorBytes >= sizeof dfd)
        dfd = TB_TRY(file.readValue<Ktx2Dfd>(header.descriptorOffset));
    const GraphicsFormat& row = *TB_TRY(ktx2Format(header, dfd));
    const StoredFormat stored = row.stored;

    Decoder decoder;
    decoder.descriptor = TB_TRY(ktx::descriptorFrom(header.counts, stored.format));
    const auto levels = TB_TRY(readKtx2Levels(file, header, stored, decoder.descriptor));
    ktx::Metadata metadata = TB_TRY(ktx::readMetadata(file, header.metadataOffset, header.metadataBytes, false));
    decoder.tags = ktx2Tags(row, dfd);
    TB_TRY(ktx::adoptMetadata(metadata, decoder));
    if (!stored.note.empty())
        decoder.notes.push_back(stored.note);
    if (metadata.contains(kEmbeddedDescriptionKey))
        TB_TRY(adoptKtx2Description(metadata[kEmbeddedDescriptionKey], decoder));

    decoder.decode = [=, scheme = header.supercompression,
                      descriptor = decoder.descriptor](const InputFile& input, const TexelSink& sink) -> Result<void> {
        for (size_t level = 0; level < levels.size(); ++level) {
            const ktx::LevelEntry& entry = levels[level];
            const Region images = wholeLevel(descriptor, level);
            const Compression compression = scheme == kKtx2Zstd ? Compression::Zstd : Compression::Zlib;
            TB_TRY(scheme == 0 ? decodeStored(input, sink, stored, images, {entry.offset})
                               : decodeStored(readingCompressed(input, entry.offset, entry.bytes, compression), sink,
                                              stored, images, {}));
        }
        return {};
    };
    constexpr std::array<std::uint32_t, 2> kVulkanBc1Rgb{131, 132};
    if (std::ranges::count(kVulkanBc1Rgb, header.vulkanFormat) > 0)
        TB_TRY(ktx::keepBc1Opaque(file, decoder));
    return decoder;
}

} // namespace

Reader ktx2Reader()
{
    return {"KTX2", {".ktx2"}, [](std::string_view head) { return head.starts_with(ktx::kSignature2); }, openKtx2};
}

} // namespace tb
