#include "device/TransferRecord.h"

#include "model/DescriptorText.h"

namespace tb {
namespace {

std::string imageRangeText(const Descriptor& descriptor, size_t first, size_t count)
{
    const Shape shape = descriptor.shape();
    const size_t last = first + count - 1;
    if (count == 1)
        return imageName(descriptor, first);
    if (!isCube(shape))
        return fmt::format("{}s {} to {}", layerNoun(shape), first, last);
    const bool areWholeCubes = first % kFaces == 0 && count % kFaces == 0;
    if (first / kFaces != last / kFaces)
        return areWholeCubes ? fmt::format("cubes {} to {}, all faces", first / kFaces, last / kFaces)
                             : fmt::format("{} to {}", imageName(descriptor, first), imageName(descriptor, last));
    return (isLayered(shape) ? fmt::format("cube {}, ", first / kFaces) : "") +
           (areWholeCubes ? "all faces"
                          : fmt::format("faces {} to {}", faceLabel(first % kFaces), faceLabel(last % kFaces)));
}

} // namespace

std::string_view directionName(Direction direction)
{
    constexpr std::array kNames{"upload", "readback", "array-to-array", "peer-to-peer"};
    return kNames[static_cast<size_t>(direction)];
}

std::string_view copyPathName(CopyPath path)
{
    constexpr std::array kNames{"automatic", "pageable", "staged", "threaded", "device-copy"};
    return kNames[static_cast<size_t>(path)];
}

std::string placeText(const Descriptor& descriptor, const Region& region)
{
    std::string images = imageRangeText(descriptor, region.z, region.size.depth);
    if (!descriptor.isMipmapped())
        return images;
    return fmt::format("level {}{}{}", region.level, images.empty() ? "" : ", ", images);
}

double gigabytesPerSecond(size_t bytes, double seconds)
{
    return seconds > 0 ? static_cast<double>(bytes) / seconds / 1e9 : 0;
}

} // namespace tb
