#include "io/codecs/Exif.h"

#include <array>

namespace tb {
namespace {

/// 0 beyond the block's end.
size_t exifNumber(std::string_view tiff, size_t offset, size_t bytes)
{
    const bool bigEndian = tiff.starts_with("MM");
    size_t value = 0;
    for (size_t i = 0; i < bytes && offset + bytes <= tiff.size(); ++i)
        value = value << 8 | static_cast<unsigned char>(tiff[offset + (bigEndian ? i : bytes - 1 - i)]);
    return value;
}

/// Of the tag's value; the block's size where it has none.
size_t exifOrientationOffset(std::string_view tiff)
{
    constexpr size_t kEntryBytes = 12;
    constexpr size_t kOrientationTag = 0x112;
    const size_t directory = exifNumber(tiff, 4, 4);
    for (size_t index = 0; index < exifNumber(tiff, directory, 2); ++index) {
        const size_t entry = directory + 2 + index * kEntryBytes;
        if (exifNumber(tiff, entry, 2) == kOrientationTag)
            return entry + 8;
    }
    return tiff.size();
}

} // namespace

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
    return orientationFromTag(static_cast<unsigned>(exifNumber(tiff, exifOrientationOffset(tiff), 2)));
}

std::string withUprightExif(std::string tiff)
{
    if (const size_t offset = exifOrientationOffset(tiff); offset + 2 <= tiff.size())
        tiff.replace(offset, 2, tiff.starts_with("MM") ? std::string{0, 1} : std::string{1, 0});
    return tiff;
}

} // namespace tb
