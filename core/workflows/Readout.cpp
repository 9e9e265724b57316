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
    const Region region{
        level, static_cast<size_t>(place.x), static_cast<size_t>(place.y), static_cast<size_t>(place.z), {}};
    texel::Bits bits{};
    TB_TRY(device.readBack({texture.array.get(), region},
                           std::as_writable_bytes(std::span(bits.v)).first(format.plane(0).bytes), {.logged = false}));
    return TexelReadout{placeText(texture.descriptor(), level, place), channelLetters(format, texture.tags),
                        channelTexts(format, bits), bitsText(format, bits)};
}

} // namespace tb
