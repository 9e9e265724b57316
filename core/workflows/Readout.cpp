#include "workflows/Readout.h"

#include "model/TexelText.h"

namespace tb {

Result<TexelReadout> readTexel(const Texture& texture, size_t level, texel::Int3 place, Device& device)
{
    const Format format = texture.array->format();
    const Region region{level, static_cast<size_t>(place.x), static_cast<size_t>(place.y), static_cast<size_t>(place.z), {}};
    texel::Bits bits{};
    TB_TRY(device.readBack({texture.array.get(), region}, std::as_writable_bytes(std::span(bits.v)).first(format.plane(0).bytes),
                           {.logged = false}));
    return TexelReadout{channelTexts(format, bits), bitsText(format, bits)};
}

} // namespace tb
