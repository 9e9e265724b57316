#include "io/codecs/Codecs.h"
#include "io/codecs/GraphicsFormats.h"
#include "io/codecs/KtxCommon.h"
#include "io/mobile/MobileFormats.h"

#include <algorithm>
#include <bit>

namespace tb {
namespace {

struct Ktx1Header {
    std::uint32_t endianness, type, typeSize, format, internalFormat, baseFormat;
    ktx::Counts counts;
    std::uint32_t metadataBytes;
};
using Ktx1Words = std::array<std::uint32_t, sizeof(Ktx1Header) / 4>;

constexpr size_t kKtx1HeaderEnd = ktx::kSignature1.size() + sizeof(Ktx1Header);
constexpr std::uint32_t kKtx1Swapped = 0x01020304;
constexpr std::uint32_t kGlLuminanceAlpha = 0x190a;

struct GlLayout {
    size_t channels;
    bool isInteger = false;
    bool blueFirst = false;
};

/// OpenGL's packed types, as masks from the first channel of the format to the last.
Result<StoredFormat> ktx1PackedFormat(const Ktx1Header& header, GlLayout layout)
{
    static const std::map<std::uint32_t, std::vector<std::uint32_t>> kMasks{
        {0x8032, {0xe0, 0x1c, 0x03}},
        {0x8033, {0xf000, 0x0f00, 0x00f0, 0x000f}},
        {0x8034, {0xf800, 0x07c0, 0x003e, 0x0001}},
        {0x8035, {0xff000000, 0xff0000, 0xff00, 0xff}},
        {0x8363, {0xf800, 0x07e0, 0x001f}},
        {0x8364, {0x001f, 0x07e0, 0xf800}},
        {0x8365, {0x000f, 0x00f0, 0x0f00, 0xf000}},
        {0x8366, {0x001f, 0x03e0, 0x7c00, 0x8000}},
        {0x8367, {0xff, 0xff00, 0xff0000, 0xff000000}},
        {0x8368, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}}};
    const auto found = kMasks.find(header.type);
    if (found == kMasks.end() || header.endianness == kKtx1Swapped)
        return fail(ErrorKind::UnsupportedFile,
                    "Its OpenGL type, {:#x}, is not one that Texelbench reads. Convert it to KTX2 with ktx2ktx2.",
                    header.type);
    std::vector<std::uint32_t> masks = found->second;
    if (layout.blueFirst)
        std::swap(masks[0], masks[2]);
    return storedAsBitFields(divideRoundingUp(std::bit_width(std::ranges::max(masks)), 8), masks);
}

/// The format and type say how uncompressed texels are stored; the internal format only says what they should become.
Result<StoredFormat> ktx1StoredFormat(const Ktx1Header& header, Tags& tags)
{
    static const std::map<std::uint32_t, GlLayout> kLayouts{{0x1902, {1}},
                                                            {0x1903, {1}},
                                                            {0x1906, {1}},
                                                            {0x1909, {1}},
                                                            {kGlLuminanceAlpha, {2}},
                                                            {0x8227, {2}},
                                                            {0x1907, {3}},
                                                            {0x1908, {4}},
                                                            {0x8c40, {3}},
                                                            {0x8c42, {4}},
                                                            {0x80e0, {3, false, true}},
                                                            {0x80e1, {4, false, true}},
                                                            {0x8d94, {1, true}},
                                                            {0x8228, {2, true}},
                                                            {0x8d98, {3, true}},
                                                            {0x8d99, {4, true}}};
    using enum ScalarKind;
    static const std::map<std::uint32_t, Scalars> kTypes{
        {0x1400, {Snorm, 1}}, {0x1401, {Unorm, 1}},  {0x1402, {Snorm, 2}},
        {0x1403, {Unorm, 2}}, {0x1404, {Signed, 4}}, {0x1405, {Unsigned, 4}},
        {0x1406, {Float, 4}}, {0x140b, {Float, 2}},  {0x8d61, {Float, 2}}};
    const std::uint32_t internal = header.internalFormat;
    const GraphicsFormat* row = findGraphicsFormat(&GraphicsFormat::openGl, internal);
    tags = row != nullptr && row->srgb ? pictureTags() : Tags{};
    tags.grayAlpha = header.format == kGlLuminanceAlpha;
    if (internal >= 0x8c00 && internal <= 0x8c03)
        return refuseCompression("PVRTC");

    const auto layout = kLayouts.find(header.format);
    const auto type = kTypes.find(header.type);
    const bool isPackedFloat = internal == 0x8c3a || internal == 0x8c3d;
    if (row != nullptr &&
        (row->stored.format.isBlockCompressed() || (isPackedFloat && type == kTypes.end()) || layout == kLayouts.end()))
        return row->stored;
    if (layout == kLayouts.end())
        return fail(ErrorKind::UnsupportedFile,
                    "Its OpenGL format, {:#x}, has no counterpart in CUDA. Export it as RGBA or BC.", internal);
    if (type == kTypes.end())
        return ktx1PackedFormat(header, layout->second);

    Scalars scalars{type->second.kind, type->second.bytes, layout->second.channels, header.endianness == kKtx1Swapped,
                    layout->second.blueFirst};
    if (layout->second.isInteger || (row != nullptr && texel::isInteger(row->stored.format.encoding())))
        scalars.kind = scalars.kind == Unorm ? Unsigned : scalars.kind == Snorm ? Signed : scalars.kind;
    // An internal format without a size, such as GL_RGBA, says nothing of the color space.
    if (row == nullptr && scalars.kind == Unorm && scalars.bytes == 1)
        tags = pictureTags(ColorSpace::Srgb, tags.grayAlpha);
    return storedAsScalars(scalars);
}

struct Ktx1Level {
    size_t offset;
    size_t rowPitch;
    size_t imagePitch;
};

/// Walks the levels. Each starts with its size, which tells whether the writer padded rows to 4 bytes as it should.
Result<std::vector<Ktx1Level>> findKtx1Levels(const InputFile& file, size_t offset, bool swapped,
                                              const StoredFormat& stored, const Descriptor& descriptor)
{
    std::vector<Ktx1Level> levels;
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        const auto word = TB_TRY(file.readValue<std::uint32_t>(offset));
        const size_t claimed = swapped ? __builtin_bswap32(word) : word;
        const Extent size = descriptor.levelExtent(level);
        const size_t tightRow = stored.rowBytes(size.width);
        const size_t tightImage = stored.imageBytes(size);
        // A lone cube gives the size of one face, though some writers give all six.
        const bool loneCube = descriptor.shape() == Shape::Cubemap;
        const bool unpadded = claimed == checkedProduct(tightImage, size.depth) || (loneCube && claimed == tightImage);
        const size_t rowPitch = unpadded ? tightRow : roundUp(tightRow, 4);
        const size_t imageBytes = checkedProduct(rowPitch, tightImage / tightRow);
        levels.push_back({offset + sizeof word, rowPitch, loneCube ? roundUp(imageBytes, 4) : imageBytes});
        const size_t bytes = checkedProduct(levels.back().imagePitch, size.depth);
        TB_TRY(file.require(levels.back().offset, bytes - (levels.back().imagePitch - imageBytes)));
        offset = levels.back().offset + roundUp(bytes, 4);
    }
    return levels;
}

/// For ETC and ASTC. Their blocks need no padding, so the levels' own size words tell nothing.
Result<Decoder> openMobileKtx1(const InputFile& file, const Ktx1Header& header, mobile::BlockCodec codec)
{
    const Descriptor shape = TB_TRY(ktx::descriptorFrom(header.counts, codec.format));
    const auto footprint = mobile::linearAstcOfOpenGl(header.internalFormat);
    std::vector<size_t> offsets;
    bool isHdr = false;
    for (size_t level = 0, end = kKtx1HeaderEnd + header.metadataBytes; level < shape.levelCount(); ++level) {
        const size_t offset = offsets.emplace_back(end + sizeof(std::uint32_t));
        const size_t bytes = codec.storedBytes(shape.levelExtent(level));
        TB_TRY(file.require(offset, bytes));
        if (footprint && !isHdr)
            isHdr = TB_TRY(mobile::hasHdrBlocks(file, offset, bytes, *footprint));
        end = offset + bytes;
    }
    if (isHdr)
        codec = mobile::astcCodec(*footprint, mobile::AstcProfile::Hdr);

    Decoder decoder;
    decoder.descriptor = TB_TRY(ktx::descriptorFrom(header.counts, codec.format));
    decoder.tags = codec.srgb || header.internalFormat == mobile::kGlEtc1 ? pictureTags() : guessedTags(codec.format);
    const ktx::Metadata metadata =
        TB_TRY(ktx::readMetadata(file, kKtx1HeaderEnd, header.metadataBytes, header.endianness == kKtx1Swapped));
    TB_TRY(ktx::adoptMetadata(metadata, decoder));
    decoder.notes.emplace_back(mobile::decodedNote(codec.name, codec.format));
    decoder.decode = [=, descriptor = decoder.descriptor](const InputFile& input,
                                                          const TexelSink& sink) -> Result<void> {
        const mobile::DecodeBlocks decode = TB_TRY(codec.makeDecoder());
        for (size_t level = 0; level < offsets.size(); ++level) {
            TB_TRY(mobile::decodeBlockImages(readingPlain(input), offsets[level], sink, codec, decode,
                                             wholeLevel(descriptor, level)));
        }
        return {};
    };
    return decoder;
}

Result<Decoder> openKtx1(const InputFile& file, const ReadOptions& /*options*/)
{
    auto words = TB_TRY(file.readValue<Ktx1Words>(ktx::kSignature1.size()));
    const bool swapped = words[0] == kKtx1Swapped;
    for (size_t index = 1; swapped && index < words.size(); ++index)
        words[index] = __builtin_bswap32(words[index]);
    const auto header = std::bit_cast<Ktx1Header>(words);
    const auto codec = TB_TRY(mobile::codecOfOpenGl(header.internalFormat));
    if (codec)
        return openMobileKtx1(file, header, *codec);

    Decoder decoder;
    const StoredFormat stored = TB_TRY(ktx1StoredFormat(header, decoder.tags));
    decoder.descriptor = TB_TRY(ktx::descriptorFrom(header.counts, stored.format));
    if (!decoder.tags.isColor() && !decoder.tags.grayAlpha)
        decoder.tags = guessedTags(stored.format);
    const ktx::Metadata metadata = TB_TRY(ktx::readMetadata(file, kKtx1HeaderEnd, header.metadataBytes, swapped));
    TB_TRY(ktx::adoptMetadata(metadata, decoder));
    const auto levels =
        TB_TRY(findKtx1Levels(file, kKtx1HeaderEnd + header.metadataBytes, swapped, stored, decoder.descriptor));

    decoder.decode = [=, descriptor = decoder.descriptor](const InputFile& input,
                                                          const TexelSink& sink) -> Result<void> {
        for (size_t level = 0; level < levels.size(); ++level) {
            const size_t images = descriptor.levelExtent(level).depth;
            const size_t together = descriptor.shape() == Shape::Cubemap ? 1 : images;
            for (size_t image = 0; image < images; image += together) {
                TB_TRY(decodeStored(input, sink, stored, wholeImages(descriptor, level, image, together),
                                    {levels[level].offset + image * levels[level].imagePitch, levels[level].rowPitch}));
            }
        }
        return {};
    };
    constexpr std::array<std::uint32_t, 2> kGlBc1Rgb{0x83f0, 0x8c4c};
    if (std::ranges::count(kGlBc1Rgb, header.internalFormat) > 0)
        TB_TRY(ktx::keepBc1Opaque(file, decoder));
    return decoder;
}

} // namespace

Reader ktx1Reader()
{
    return {"KTX", {".ktx"}, [](std::string_view head) { return head.starts_with(ktx::kSignature1); }, openKtx1};
}

} // namespace tb
