// The part of PixelWork that lends texels to the host, for work that is no kernel.

#include "pixels/PixelWork.h"

namespace tb {

Result<void> checkFitsFloats(Format format)
{
    if (format.encoding() == Encoding::U32 || format.encoding() == Encoding::I32)
        return fail(ErrorKind::BadArgument, "This works in floats, which would round the integers of {}.",
                    format.name());
    return {};
}

Result<HostTexels> PixelWork::readFloats(const ArrayRegion& source, const Tags& tags, const texel::Light& light)
{
    const Format floats(Encoding::F32, 4);
    HostTexels texels{TB_TRY(HostBuffer::allocate(packedBytes(floats, source.region.size)))};
    const OwnedRegion codes = TB_TRY(plain(source, tags));
    const ArrayPtr copy = TB_TRY(temporary(floats, source.region.size));
    TB_TRY(runByImages(texel::Resize{makeConversion(floats, floats), light, {}}, codes.part, wholeLevel(*copy)));
    TB_TRY(m_device.readBack(wholeLevel(*copy), texels.memory.bytes(), {.logged = false}));
    return texels;
}

Result<void> PixelWork::writeFloats(const HostTexels& codes, const ArrayRegion& target)
{
    const Format format = target.array->format();
    const ArrayPtr copy = TB_TRY(temporary({Encoding::F32, 4}, target.region.size));
    TB_TRY(m_device.upload(wholeLevel(*copy), codes.memory.bytes(), {.logged = false}));
    return runByImages(texel::Resize{makeConversion(format, format), {}}, wholeLevel(*copy), target);
}

} // namespace tb
