#include "measure/Readout.h"

#include "base/Text.h"
#include "document/Texture.h"
#include "model/DescriptorText.h"
#include "model/TexelText.h"
#include "texel/Coordinates.h"

namespace tb {
namespace {

std::string directionText(const Descriptor& descriptor, size_t level, texel::Int3 place)
{
    if (!isCube(descriptor.shape()))
        return {};
    const texel::Float4 d = texel::centerOf(place, descriptor.shape(), forKernels(descriptor.levelExtent(level)));
    const float length = std::hypot(d[0], d[1], d[2]);
    return fmt::format(", direction ({:.3f}, {:.3f}, {:.3f})", d[0] / length, d[1] / length, d[2] / length);
}

/// The whole blocks around a region, on the host.
struct HostBlocks {
    Region region;
    std::vector<std::byte> bytes;

    texel::Source<texel::LinearStorage> source(Format format)
    {
        return {packedStorage(format, region.size, bytes.data()), format.forKernels(), forKernels(region.size)};
    }
};

Result<HostBlocks> readBlocks(const Texture& texture, const Region& region, Device& device)
{
    TB_TRY(checkTexels(texture.descriptor(), region));
    HostBlocks blocks{alignedToBlocks(texture.descriptor(), region), {}};
    blocks.bytes.resize(packedBytes(texture.array->format(), blocks.region.size));
    TB_TRY(device.readBack({texture.array.get(), blocks.region}, blocks.bytes, {.logged = false}));
    return blocks;
}

} // namespace

std::string placeText(const Descriptor& descriptor, size_t level, texel::Int3 place)
{
    std::vector<std::string> parts{fmt::format("x {}", place.x),
                                   isOneDimensional(descriptor.shape()) ? "" : fmt::format("y {}", place.y),
                                   imageName(descriptor, static_cast<size_t>(place.z)),
                                   descriptor.isMipmapped() ? fmt::format("mip {}", level) : ""};
    std::erase(parts, "");
    return join(parts, ", ");
}

const texel::Bits& TexelPatch::at(texel::Int3 place) const
{
    return texels[((place.z - region.z) * region.size.height + place.y - region.y) * region.size.width + place.x -
                  region.x];
}

Result<TexelPatch> readTexels(const Texture& texture, const Region& region, Device& device)
{
    HostBlocks blocks = TB_TRY(readBlocks(texture, region, device));
    const auto source = blocks.source(texture.array->format());
    TexelPatch patch{region, texture.array->format().decoded(), {}};
    for (size_t z = 0; z < region.size.depth; ++z) {
        for (size_t y = 0; y < region.size.height; ++y) {
            for (size_t x = 0; x < region.size.width; ++x) {
                const Extent within{region.x - blocks.region.x + x, region.y - blocks.region.y + y, z};
                patch.texels.push_back(texel::loadDecoded(source, texture.tags.yuvColor(), forKernels(within)));
            }
        }
    }
    return patch;
}

std::string channelLetters(Format format, const Tags& tags)
{
    const auto count = static_cast<size_t>(format.decoded().channels());
    return count == 2 && tags.grayAlpha ? "YA" : std::string("RGBA", count);
}

std::string TexelReadout::labelledValues() const
{
    std::vector<std::string> parts;
    parts.reserve(values.size());
    for (size_t c = 0; c < values.size(); ++c)
        parts.push_back(fmt::format("{} {}", channels[c], values[c]));
    return join(parts, "  ");
}

Result<TexelReadout> readTexel(const Texture& texture, size_t level, texel::Int3 place, Device& device)
{
    const Format format = texture.array->format();
    const Region one{
        level, static_cast<size_t>(place.x), static_cast<size_t>(place.y), static_cast<size_t>(place.z), {}};
    HostBlocks block = TB_TRY(readBlocks(texture, one, device));
    const auto source = block.source(format);
    const texel::Int3 within = forKernels({one.x - block.region.x, one.y - block.region.y, 0});
    const texel::Bits decoded = texel::loadDecoded(source, texture.tags.yuvColor(), within);
    TexelReadout readout{
        placeText(texture.descriptor(), level, place) + directionText(texture.descriptor(), level, place),
        channelLetters(format, texture.tags), channelTexts(format.decoded(), decoded),
        bitsText(format, source.storage.load(0, 0, 0, 0)), join(numberTexts(format.decoded(), decoded), ", ")};
    if (format.isYuv()) {
        const texel::Float4 codes = texel::loadYuvCodes(source.storage, format.row().yuv, within.x, within.y, 0);
        readout.bits = fmt::format("Y {}  U {}  V {}", codes[0], codes[1], codes[2]);
    }
    return readout;
}

} // namespace tb
