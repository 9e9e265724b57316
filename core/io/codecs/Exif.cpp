#include "io/codecs/Exif.h"

#include <array>

namespace tb {

texel::Orientation orientationFromTag(unsigned value)
{
    constexpr texel::Orientation kUpright;
    constexpr std::array kByTag{kUpright,
                                kUpright.mirrored(),
                                texel::kHalfTurn,
                                kUpright.upsideDown(),
                                kUpright.turned().mirrored(),
                                kUpright.turned(),
                                kUpright.turned().upsideDown(),
                                texel::kHalfTurn.turned()};
    return value >= 1 && value <= kByTag.size() ? kByTag[value - 1] : kUpright;
}

texel::Orientation orientationFromExif(std::string_view tiff)
{
    const bool bigEndian = tiff.starts_with("MM");
    const auto number = [&](size_t offset, size_t bytes) {
        size_t value = 0;
        for (size_t i = 0; i < bytes && offset + bytes <= tiff.size(); ++i)
            value = value << 8 | static_cast<unsigned char>(tiff[offset + (bigEndian ? i : bytes - 1 - i)]);
        return value;
    };
    constexpr size_t kEntryBytes = 12;
    constexpr size_t kOrientationTag = 0x112;
    const size_t directory = number(4, 4);
    for (size_t index = 0; index < number(directory, 2); ++index) {
        const size_t entry = directory + 2 + index * kEntryBytes;
        if (number(entry, 2) == kOrientationTag)
            return orientationFromTag(static_cast<unsigned>(number(entry + 8, 2)));
    }
    return {};
}

} // namespace tb
