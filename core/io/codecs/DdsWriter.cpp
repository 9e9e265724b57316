#include "io/codecs/Codecs.h"
#include "io/codecs/DdsHeader.h"
#include "io/codecs/GraphicsFormats.h"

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

Result<void> encodeDds(OutputFile& file, const TexelSource& source)
{
    const Descriptor& descriptor = source.descriptor;
    const Shape shape = descriptor.shape();
    // DDS has no other place for the format's name, so a block format keeps its own variant whatever the tag says.
    const bool srgb = source.tags.colorSpace == ColorSpace::Srgb && descriptor.format.isPlain();
    const std::uint32_t flatDimension = isOneDimensional(shape) ? dds::kDimension1d : dds::kDimension2d;
    const dds::Extension extension{graphicsFormatFor(&GraphicsFormat::dxgi, descriptor.format, srgb)->dxgi,
                                   shape == Shape::ThreeD ? dds::kDimension3d : flatDimension,
                                   isCube(shape) ? dds::kMiscCube : 0, static_cast<std::uint32_t>(descriptor.layers()),
                                   source.tags.premultiplied ? dds::kPremultipliedAlpha : dds::kStraightAlpha};
    dds::Header header = ddsHeaderFor(descriptor);
    header.reserved = {dds::kColorSpaceMark, 1, source.tags.colorSpace == ColorSpace::Srgb ? 1U : 0U};
    TB_TRY(file.writeValue(header));
    TB_TRY(file.writeValue(extension));

    const bool levelByLevel = shape == Shape::ThreeD || descriptor.levelCount() == 1;
    for (size_t image = 0; image < (levelByLevel ? 1 : descriptor.levelExtent(0).depth); ++image) {
        for (size_t level = 0; level < descriptor.levelCount(); ++level)
            TB_TRY(copyToFile(
                source, levelByLevel ? wholeLevel(descriptor, level) : wholeImages(descriptor, level, image), file));
    }
    return {};
}

Result<Format> ddsFormatFor(Format format, const Tags& /*tags*/)
{
    if (graphicsFormatFor(&GraphicsFormat::dxgi, format, false) == nullptr)
        return fail(ErrorKind::UnsupportedFile,
                    "DDS has no format for {}. Save it as .raw, or convert it to an RGB format.", format.name());
    return format;
}

} // namespace

Encoder ddsEncoder()
{
    return {"DDS", {".dds"}, Encoder::Holds::WholeArray, Encoder::Expects::Anything, ddsFormatFor, encodeDds};
}

} // namespace tb
