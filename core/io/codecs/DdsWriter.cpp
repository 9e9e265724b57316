#include "io/codecs/Codecs.h"
#include "io/codecs/DdsHeader.h"
#include "io/codecs/GraphicsFormats.h"

#include <bit>

namespace tb {
namespace {

dds::Header ddsHeaderFor(const Descriptor& descriptor)
{
    const Shape shape = descriptor.shape();
    const PackedLayout layout = packedLayout(descriptor.format, descriptor.size());
    const bool inBlocks = descriptor.format.isBlockCompressed();
    dds::Header header{};
    header.magic = dds::fourCc("DDS ");
    header.size = sizeof header - sizeof header.magic;
    header.flags = dds::kAlwaysRequired | dds::kHasMipCount | (inBlocks ? dds::kHasLinearSize : dds::kHasPitch);
    header.width = static_cast<std::uint32_t>(descriptor.size().width);
    header.height = static_cast<std::uint32_t>(descriptor.size().height);
    header.depth = static_cast<std::uint32_t>(descriptor.size().depth);
    header.pitchOrLinearSize = static_cast<std::uint32_t>(inBlocks ? layout.imageBytes : layout.planes[0].rowBytes);
    header.mipCount = static_cast<std::uint32_t>(descriptor.levelCount());
    header.formatSize = 32;
    header.formatFlags = dds::kHasCode;
    header.code = dds::fourCc("DX10");
    header.caps = dds::kTexture | (header.mipCount > 1 ? dds::kComplex | dds::kMipmapped : 0);
    if (isCube(shape) || shape == Shape::ThreeD) {
        header.flags |= shape == Shape::ThreeD ? dds::kHasDepth : 0;
        header.caps |= dds::kComplex;
        header.caps2 = isCube(shape) ? dds::kCubemap | dds::kAllFaces : dds::kVolume;
    }
    return header;
}

dds::Reserved ourDdsWords(const Descriptor& descriptor, const Tags& tags)
{
    const auto word = [](auto enumerator) { return static_cast<std::uint32_t>(enumerator); };
    const Format format = descriptor.format;
    const MipRecipe mips = tags.mips.value_or(MipRecipe{});
    return {dds::kOurMark,
            dds::kOurVersion,
            word(tags.transfer.space),
            std::bit_cast<std::uint32_t>(tags.transfer.gamma),
            word(tags.content),
            word(tags.alpha),
            word(tags.yuvMatrix),
            word(tags.yuvRange),
            (tags.grayAlpha ? dds::kGrayAlpha : 0) | (tags.isGuessed ? dds::kGuessed : 0) |
                (isLayered(descriptor.shape()) ? dds::kLayered : 0) | (format.row().srgb ? 0 : dds::kUnormTwin) |
                (descriptor.isMipmapped() ? dds::kMipmappedArray : 0) | (tags.mips ? dds::kMipRecipe : 0) |
                (mips.wraps ? dds::kMipsWrap : 0) | (mips.separatesAlpha ? dds::kMipsSeparateAlpha : 0) |
                (mips.outshinesFinest ? dds::kMipsOutshineFinest : 0),
            word(mips.filter),
            mips.isPrefiltered() ? word(mips.samples) : std::bit_cast<std::uint32_t>(mips.coverage.value_or(0))};
}

/// Every reader knows the header of Direct3D 9, but it has no layers, sRGB or premultiplied alpha for all formats.
bool useLegacyDdsFormat(const TexelSource& source, dds::Header& header)
{
    const Format format = source.descriptor.format;
    const Shape shape = source.descriptor.shape();
    const bool needsAlphaMode = source.tags.isPremultiplied() && !source.isOpaque && format.encoding() != Encoding::Bc1;
    if (source.tags.isSrgb() || format.row().srgb || needsAlphaMode ||
        (shape != Shape::TwoD && shape != Shape::Cubemap))
        return false;
    switch (format.encoding()) {
    case Encoding::Bc1: header.code = dds::fourCc("DXT1"); return true;
    case Encoding::Bc2: header.code = dds::fourCc("DXT3"); return true;
    case Encoding::Bc3: header.code = dds::fourCc("DXT5"); return true;
    default: break;
    }
    if (format != Format(Encoding::Unorm8, 4))
        return false;
    header.formatFlags = dds::kRgb | dds::kHasAlpha;
    header.code = 0;
    std::tie(header.bitCount, header.redMask, header.greenMask, header.blueMask, header.alphaMask) =
        std::tuple(32U, 0xffU, 0xff00U, 0xff0000U, 0xff000000U);
    return true;
}

Result<void> encodeDds(OutputFile& file, const TexelSource& source)
{
    const Descriptor& descriptor = source.descriptor;
    const Shape shape = descriptor.shape();
    // By Alpha: "custom" says that the fourth channel is no alpha.
    constexpr std::array<std::uint32_t, 5> kAlphaModes{dds::kCustomAlpha, 0, dds::kStraightAlpha,
                                                       dds::kPremultipliedAlpha, dds::kPremultipliedAlpha};
    const std::uint32_t alphaMode =
        descriptor.format.decoded().channels() == 4 ? kAlphaModes[static_cast<size_t>(source.tags.alpha)] : 0;
    const std::uint32_t flatDimension = isOneDimensional(shape) ? dds::kDimension1d : dds::kDimension2d;
    const dds::Extension extension{
        graphicsFormatFor(&GraphicsFormat::dxgi, descriptor.format, source.tags.isSrgb())->dxgi,
        shape == Shape::ThreeD ? dds::kDimension3d : flatDimension, isCube(shape) ? dds::kMiscCube : 0,
        static_cast<std::uint32_t>(descriptor.layers()), alphaMode};
    dds::Header header = ddsHeaderFor(descriptor);
    header.reserved = std::bit_cast<decltype(header.reserved)>(ourDdsWords(descriptor, source.tags));
    const bool isLegacy = useLegacyDdsFormat(source, header);
    TB_TRY(file.writeValue(header));
    if (!isLegacy)
        TB_TRY(file.writeValue(extension));

    const bool levelByLevel = shape == Shape::ThreeD || descriptor.levelCount() == 1;
    for (size_t image = 0; image < (levelByLevel ? 1 : descriptor.levelExtent(0).depth); ++image) {
        for (size_t level = 0; level < descriptor.levelCount(); ++level)
            TB_TRY(copyToFile(
                source, levelByLevel ? wholeLevel(descriptor, level) : wholeImages(descriptor, level, image), file));
    }
    return {};
}

/// Other programs know only linear and sRGB color from a DDS file, with the primaries of sRGB.
Result<FileStorage> storeAsDds(const Descriptor& descriptor, const Tags& tags)
{
    const Format format = descriptor.format;
    if (graphicsFormatFor(&GraphicsFormat::dxgi, format, false) == nullptr)
        return fail(ErrorKind::UnsupportedFile,
                    "DDS has no format for {}. Save it as .raw, or convert it to an RGB format.", format.name());
    FileStorage stored{format, tags};
    stored.tags.primaries = kSrgbPrimaries;
    if (tags.transfer.space >= ColorSpace::Pq && format.isPlain())
        stored = {{Encoding::F16, format.channels()}, withTransfer(stored.tags, {})};
    else if (!tags.isLinear() && tags.transfer.space < ColorSpace::Pq)
        stored.tags = asSrgb(tags);
    if (format.isBlockCompressed() && (descriptor.width % 4 != 0 || descriptor.height % 4 != 0))
        stored.notes.push_back(
            fmt::format("Direct3D needs the sides of a block format to be multiples of 4, and this is {}x{}.",
                        descriptor.width, descriptor.height));
    return stored;
}

} // namespace

Encoder ddsEncoder()
{
    return {"DDS", {".dds"}, Encoder::Holds::WholeArray, {.meaning = true, .shape = true}, storeAsDds, encodeDds};
}

} // namespace tb
