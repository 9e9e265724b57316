#include "io/codecs/Codecs.h"
#include "io/codecs/DdsHeader.h"
#include "io/codecs/GraphicsFormats.h"

#include <bit>
#include <map>

namespace tb {
namespace {

/// The DXGI format that a legacy header's code stands for; 0 if none.
std::uint32_t dxgiOfLegacyCode(std::uint32_t code)
{
    using dds::fourCc;
    static const std::map<std::uint32_t, std::uint32_t> kCodes{{fourCc("DXT1"), 71},
                                                               {fourCc("DXT2"), 74},
                                                               {fourCc("DXT3"), 74},
                                                               {fourCc("DXT4"), 77},
                                                               {fourCc("DXT5"), 77},
                                                               {fourCc("ATI1"), 80},
                                                               {fourCc("BC4U"), 80},
                                                               {fourCc("BC4S"), 81},
                                                               {fourCc("ATI2"), 83},
                                                               {fourCc("BC5U"), 83},
                                                               {fourCc("BC5S"), 84},
                                                               {fourCc("BC6H"), 95},
                                                               {fourCc("BC7L"), 98},
                                                               {fourCc("YUY2"), 107},
                                                               {fourCc("NV12"), 103},
                                                               {fourCc("P010"), 104},
                                                               {fourCc("AYUV"), 100},
                                                               {fourCc("RXGB"), 77},
                                                               // Direct3D 9's own numbers.
                                                               {36, 11},
                                                               {110, 13},
                                                               {111, 54},
                                                               {112, 34},
                                                               {113, 10},
                                                               {114, 41},
                                                               {115, 16},
                                                               {116, 2}};
    const auto found = kCodes.find(code);
    return found == kCodes.end() ? 0 : found->second;
}

/// Some writers give one of Direct3D 9's numbers as the code, where the header should have these masks.
void spellOutNumberedFormat(dds::Header& header)
{
    struct Masks {
        std::uint32_t flags, bits, red, green, blue, alpha;
    };
    using namespace dds;
    static const std::map<std::uint32_t, Masks> kNumbers{{20, {kRgb, 24, 0xff0000, 0xff00, 0xff}},
                                                         {21, {kRgb, 32, 0xff0000, 0xff00, 0xff, 0xff000000}},
                                                         {22, {kRgb, 32, 0xff0000, 0xff00, 0xff}},
                                                         {23, {kRgb, 16, 0xf800, 0x7e0, 0x1f}},
                                                         {24, {kRgb, 16, 0x7c00, 0x3e0, 0x1f}},
                                                         {25, {kRgb, 16, 0x7c00, 0x3e0, 0x1f, 0x8000}},
                                                         {26, {kRgb, 16, 0xf00, 0xf0, 0xf, 0xf000}},
                                                         {27, {kRgb, 8, 0xe0, 0x1c, 0x3}},
                                                         {28, {kOnlyAlpha, 8, 0, 0, 0, 0xff}},
                                                         {29, {kRgb, 16, 0xe0, 0x1c, 0x3, 0xff00}},
                                                         {30, {kRgb, 16, 0xf00, 0xf0, 0xf}},
                                                         {31, {kRgb, 32, 0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}},
                                                         {32, {kRgb, 32, 0xff, 0xff00, 0xff0000, 0xff000000}},
                                                         {33, {kRgb, 32, 0xff, 0xff00, 0xff0000}},
                                                         {34, {kRgb, 32, 0xffff, 0xffff0000}},
                                                         {35, {kRgb, 32, 0x3ff00000, 0xffc00, 0x3ff, 0xc0000000}},
                                                         {50, {kLuminance, 8, 0xff}},
                                                         {51, {kLuminance, 16, 0xff, 0, 0, 0xff00}},
                                                         {52, {kLuminance, 8, 0xf, 0, 0, 0xf0}},
                                                         {60, {kSigned, 16, 0xff, 0xff00}},
                                                         {63, {kSigned, 32, 0xff, 0xff00, 0xff0000, 0xff000000}},
                                                         {64, {kSigned, 32, 0xffff, 0xffff0000}},
                                                         {81, {kLuminance, 16, 0xffff}}};
    const auto found = kNumbers.find(header.code);
    if (found == kNumbers.end() || (header.formatFlags & kHasCode) == 0)
        return;
    const Masks& masks = found->second;
    header.code = 0;
    header.formatFlags = masks.flags | (masks.alpha != 0 ? kHasAlpha : 0);
    std::tie(header.bitCount, header.redMask, header.greenMask, header.blueMask, header.alphaMask) =
        std::tie(masks.bits, masks.red, masks.green, masks.blue, masks.alpha);
}

Result<StoredFormat> ddsMaskedFormat(const dds::Header& header, Tags& tags)
{
    if ((header.formatFlags & dds::kPaletted) != 0)
        return fail(ErrorKind::UnsupportedFile,
                    "It is a paletted DDS file. Convert it to RGBA first, as with texconv.");
    const bool isSigned = (header.formatFlags & dds::kSigned) != 0;
    const bool isGray = (header.formatFlags & dds::kLuminance) != 0 || (header.greenMask == 0 && header.blueMask == 0);
    std::vector<std::uint32_t> masks{header.redMask, header.greenMask, header.blueMask};
    masks.resize(isGray ? 1 : 3 - (header.blueMask == 0 ? 1 : 0));
    if (header.redMask == 0 && isGray)
        masks.clear();
    if (header.alphaMask != 0 && (isSigned || (header.formatFlags & (dds::kHasAlpha | dds::kOnlyAlpha)) != 0)) {
        masks.resize(isGray ? masks.size() : 3);
        masks.push_back(header.alphaMask);
    }
    const bool isPicture =
        !isSigned && header.redMask != 0 && std::popcount(header.redMask) <= 8 && (isGray || masks.size() > 2);
    StoredFormat stored = TB_TRY(storedAsBitFields(header.bitCount / 8, masks, isSigned));
    // RGBA in bytes, which is most such files, needs no unpacking.
    if (header.bitCount == 32 && masks == std::vector<std::uint32_t>{0xff, 0xff00, 0xff0000, 0xff000000})
        stored = {stored.format};
    tags = isPicture ? pictureTags() : guessedTags(stored.format);
    tags.grayAlpha = isGray && masks.size() == 2;
    return stored;
}

Result<StoredFormat> ddsStoredFormat(const dds::Header& header, const std::optional<dds::Extension>& extension,
                                     Decoder& decoder)
{
    Tags& tags = decoder.tags;
    if (!extension && ((header.formatFlags & dds::kHasCode) == 0 || header.code == 0) &&
        dxgiOfLegacyCode(header.code) == 0)
        return ddsMaskedFormat(header, tags);
    const std::uint32_t dxgi = extension ? extension->dxgiFormat : dxgiOfLegacyCode(header.code);
    const GraphicsFormat* row = findGraphicsFormat(&GraphicsFormat::dxgi, dxgi);
    if (row == nullptr) {
        std::string letters(reinterpret_cast<const char*>(&header.code), 4);
        std::erase_if(letters, [](char c) { return c < ' ' || c > '~'; });
        if (dxgi >= 133 && dxgi <= 187)
            return refuseOutsideKtx("ASTC");
        if (letters.starts_with("ETC") || letters.starts_with("AS"))
            return refuseOutsideKtx(letters[0] == 'E' ? "ETC" : "ASTC");
        return fail(ErrorKind::UnsupportedFile,
                    "Its format, {}, has no counterpart in CUDA. Convert it first, as with texconv.",
                    extension ? fmt::format("DXGI {}", dxgi) : fmt::format("\"{}\" ({:#x})", letters, header.code));
    }
    const Format format = row->stored.format;
    // A legacy header cannot say sRGB, and its color formats hold pictures.
    const bool untaggedPicture = !extension && format.decoded() == Format(Encoding::Unorm8, 4);
    tags = row->srgb || untaggedPicture ? pictureTags() : guessedTags(format);
    if (extension ? (extension->alphaMode & 7U) == dds::kPremultipliedAlpha && tags.isColor()
                  : header.code == dds::fourCc("DXT2") || header.code == dds::fourCc("DXT4"))
        tags.alpha = extension ? Alpha::Premultiplied : Alpha::PremultipliedCodes;
    // Its red is stored in alpha.
    if (header.code == dds::fourCc("RXGB"))
        decoder.swizzle = texel::ChannelMap{{3, 1, 2, texel::kChannelOpaque}};
    return row->stored;
}

Result<Descriptor> ddsDescriptor(const dds::Header& header, const std::optional<dds::Extension>& extension,
                                 Format format)
{
    const size_t layers = std::max(extension ? extension->arraySize : 1, 1U);
    const bool hasCubeCaps = (header.caps2 & dds::kCubemap) != 0;
    Shape shape = layers > 1 ? Shape::TwoDLayered : Shape::TwoD;
    if (hasCubeCaps || (extension && (extension->miscFlags & dds::kMiscCube) != 0)) {
        shape = layers > 1 ? Shape::CubemapLayered : Shape::Cubemap;
    } else if (extension
                   ? extension->dimension == dds::kDimension3d
                   : header.depth > 1 && ((header.caps2 & dds::kVolume) != 0 || (header.flags & dds::kHasDepth) != 0)) {
        shape = Shape::ThreeD;
    } else if (extension && extension->dimension == dds::kDimension1d && header.height <= 1 && format.isPlain()) {
        shape = layers > 1 ? Shape::OneDLayered : Shape::OneD;
    }
    const int faces = std::popcount(header.caps2 & dds::kAllFaces);
    if (hasCubeCaps && !extension && faces > 0 && faces < 6)
        return fail(ErrorKind::UnsupportedFile, "It is a partial cubemap with {} of 6 faces. Export it with all six.",
                    faces);
    if (header.height == 0 && !isOneDimensional(shape))
        return fail(ErrorKind::DamagedFile, "The header gives a size of 0.");
    return Descriptor::of(shape, {header.width, header.height, std::max(header.depth, 1U)}, layers, format, 0,
                          header.mipCount > 1 ? header.mipCount : 0);
}

/// Each layer or face has its whole mip chain together; a volume is one such chain.
size_t ddsChainBytes(const StoredFormat& stored, const Descriptor& descriptor)
{
    size_t bytes = 0;
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        const Extent size = descriptor.levelExtent(level);
        bytes = checkedAdd(
            bytes, checkedProduct(stored.imageBytes(size), descriptor.shape() == Shape::ThreeD ? size.depth : 1));
    }
    return bytes;
}

size_t ddsChainCount(const Descriptor& descriptor)
{
    return descriptor.shape() == Shape::ThreeD ? 1 : descriptor.levelExtent(0).depth;
}

/// Mends the header where the file's length shows one of the mistakes that writers are known to make.
void trustDdsLength(size_t dataBytes, const dds::Header& header, const StoredFormat& stored, Decoder& decoder)
{
    Descriptor& descriptor = decoder.descriptor;
    const auto bytesOf = [&](const Descriptor& d) {
        return checkedProduct(ddsChainBytes(stored, d), ddsChainCount(d));
    };
    if (bytesOf(descriptor) <= dataBytes)
        return;
    if (descriptor.shape() == Shape::CubemapLayered && descriptor.layers() % kFaces == 0 &&
        bytesOf(descriptor) / kFaces == dataBytes) {
        descriptor.depth /= kFaces;
        descriptor.flags &= descriptor.depth == kFaces ? ~flag::kLayered : ~0U;
        decoder.notes.emplace_back(
            "The header counts faces where it should count cubes; the file's length shows what it holds.");
        return;
    }
    Descriptor single = descriptor;
    single.mipLevels = 0;
    if ((header.flags & dds::kHasMipCount) == 0 && bytesOf(single) == dataBytes)
        descriptor = single;
}

Result<void> adoptOurDdsWords(const dds::Reserved& words, Decoder& decoder)
{
    Tags& tags = decoder.tags;
    Descriptor& descriptor = decoder.descriptor;
    const Format format = descriptor.format;
    if (words.version == 1) {
        if (words.colorSpace == 1)
            tags = withTransfer(tags, {ColorSpace::Srgb});
        else if (format.isYuv() || texel::isInteger(format.encoding()))
            tags = format.isYuv() ? guessedPictureTags() : Tags{};
        return {};
    }
    if (words.version > dds::kOurVersion)
        return fail(ErrorKind::UnsupportedFile, "A later Texelbench wrote it. Update Texelbench.");
    const auto gamma = std::bit_cast<float>(words.gammaBits);
    if (words.colorSpace >= kColorSpaceNames.size() || words.content >= kContentNames.size() ||
        words.alpha >= kAlphaNames.size() || words.yuvMatrix > 2 || words.yuvRange > 1 ||
        !(gamma >= 0.1F && gamma <= 10))
        return fail(ErrorKind::DamagedFile, "The tags in its header's reserved words are damaged.");
    const auto has = [&](std::uint32_t bit) { return (words.switches & bit) != 0; };
    tags = {static_cast<Content>(words.content),
            {static_cast<ColorSpace>(words.colorSpace), gamma},
            static_cast<Alpha>(words.alpha),
            has(dds::kGrayAlpha),
            has(dds::kGuessed)};
    tags.yuvMatrix = static_cast<YuvMatrix>(words.yuvMatrix);
    tags.yuvRange = static_cast<YuvRange>(words.yuvRange);
    if (has(dds::kMipRecipe)) {
        MipRecipe mips{static_cast<MipFilter>(words.mipFilter), has(dds::kMipsWrap), has(dds::kMipsSeparateAlpha)};
        mips.outshinesFinest = has(dds::kMipsOutshineFinest);
        if (mips.isPrefiltered())
            mips.samples = words.mipParameter;
        else
            mips.coverage = std::bit_cast<float>(words.mipParameter);
        if (!mips.isValid())
            return fail(ErrorKind::DamagedFile, "What its header's reserved words say of the mips is damaged.");
        tags.mips = mips;
    }
    if (has(dds::kUnormTwin) && format.isBlockCompressed())
        descriptor.format = {format.encoding(), format.channels()};
    if (has(dds::kLayered) && descriptor.shape() != Shape::ThreeD) {
        descriptor.flags |= flag::kLayered;
        descriptor.depth = std::max<size_t>(descriptor.depth, 1);
    }
    descriptor.mipLevels = std::max<size_t>(descriptor.mipLevels, has(dds::kMipmappedArray) ? 1 : 0);
    return {};
}

Result<Decoder> openDds(const InputFile& file, const ReadOptions& /*options*/)
{
    auto header = TB_TRY(file.readValue<dds::Header>(0));
    spellOutNumberedFormat(header);
    std::optional<dds::Extension> extension;
    if (header.code == dds::fourCc("DX10"))
        extension = TB_TRY(file.readValue<dds::Extension>(sizeof header));
    const size_t start = sizeof header + (extension ? sizeof *extension : 0);

    Decoder decoder;
    const StoredFormat stored = TB_TRY(ddsStoredFormat(header, extension, decoder));
    decoder.descriptor = TB_TRY(ddsDescriptor(header, extension, stored.format));
    if (header.reserved[0] == dds::kOurMark)
        TB_TRY(adoptOurDdsWords(std::bit_cast<dds::Reserved>(header.reserved), decoder));
    TB_TRY(checkContainerDescriptor(decoder.descriptor));
    trustDdsLength(file.size() - start, header, stored, decoder);
    const size_t chainBytes = ddsChainBytes(stored, decoder.descriptor);
    TB_TRY(file.require(start, checkedProduct(chainBytes, ddsChainCount(decoder.descriptor))));

    decoder.decode = [=, descriptor = decoder.descriptor](const InputFile& input,
                                                          const TexelSink& sink) -> Result<void> {
        if (descriptor.levelCount() == 1)
            return decodeStored(input, sink, stored, wholeLevel(descriptor), {start});
        for (size_t chain = 0, offset = start; chain < ddsChainCount(descriptor); ++chain) {
            for (size_t level = 0; level < descriptor.levelCount(); ++level) {
                const Region images = descriptor.shape() == Shape::ThreeD ? wholeLevel(descriptor, level)
                                                                          : wholeImages(descriptor, level, chain);
                TB_TRY(decodeStored(input, sink, stored, images, {offset}));
                offset += stored.imageBytes(images.size) * images.size.depth;
            }
        }
        return {};
    };
    return decoder;
}

} // namespace

Reader ddsReader()
{
    return {"DDS", {".dds"}, [](std::string_view head) { return head.starts_with("DDS "); }, openDds};
}

} // namespace tb
