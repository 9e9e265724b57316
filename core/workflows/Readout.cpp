#include "workflows/Readout.h"

#include "base/Text.h"
#include "model/DescriptorText.h"
#include "model/TexelText.h"
#include "texel/Coordinates.h"

namespace tb {
namespace {

std::string placeText(const Descriptor& descriptor, size_t level, texel::Int3 place)
{
    const Shape shape = descriptor.shape();
    std::vector<std::string> parts{fmt::format("x {}", place.x),
                                   isOneDimensional(shape) ? "" : fmt::format("y {}", place.y),
                                   imageName(descriptor, static_cast<size_t>(place.z)),
                                   descriptor.isMipmapped() ? fmt::format("mip {}", level) : ""};
    if (isCube(shape)) {
        const texel::Float4 d = texel::centerOf(place, shape, forKernels(descriptor.levelExtent(level)));
        const float length = std::hypot(d[0], d[1], d[2]);
        parts.push_back(fmt::format("direction ({:.3f}, {:.3f}, {:.3f})", d[0] / length, d[1] / length, d[2] / length));
    }
    std::erase(parts, "");
    return join(parts, ", ");
}

} // namespace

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
    const Region block = alignedToBlocks(texture.descriptor(), one);
    std::vector<std::byte> bytes(packedBytes(format, block.size));
    TB_TRY(device.readBack({texture.array.get(), block}, bytes, {.logged = false}));

    const texel::Source<texel::LinearStorage> source{packedStorage(format, block.size, bytes.data()),
                                                     format.forKernels(), forKernels(block.size)};
    const texel::Int3 within = forKernels({one.x - block.x, one.y - block.y, 0});
    TexelReadout readout{placeText(texture.descriptor(), level, place), channelLetters(format, texture.tags),
                         channelTexts(format.decoded(), texel::loadDecoded(source, texture.tags.yuvColor(), within)),
                         bitsText(format, source.storage.load(0, 0, 0, 0))};
    if (format.isYuv()) {
        const texel::Float4 codes = texel::loadYuvCodes(source.storage, format.row().yuv, within.x, within.y, 0);
        readout.bits = fmt::format("Y {}  U {}  V {}", codes[0], codes[1], codes[2]);
    }
    return readout;
}

} // namespace tb
