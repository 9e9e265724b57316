#include "limits/SizeQuestion.h"

#include "model/DescriptorText.h"

#include <algorithm>

namespace tb {

bool hasDimension(Shape shape, Dimension dimension)
{
    if (dimension == Dimension::Layers)
        return isLayered(shape);
    return static_cast<size_t>(dimension) < (isCube(shape) ? 1 : axisCount(shape));
}

std::string_view dimensionName(Shape shape, Dimension dimension)
{
    constexpr std::array kNames{"width", "height", "depth", "layers"};
    constexpr std::array kOfCubes{"side", "height", "depth", "cubes"};
    return (isCube(shape) ? kOfCubes : kNames)[static_cast<size_t>(dimension)];
}

SizeQuestion questionLike(const Descriptor& descriptor)
{
    const bool isFull = descriptor.mipLevels > 1 && descriptor.mipLevels >= descriptor.fullMipCount();
    return {.shape = descriptor.shape(),
            .format = descriptor.format,
            .flags = descriptor.flags & ~flag::kShape,
            .mipLevels = isFull ? kEveryMipLevel : descriptor.mipLevels};
}

Result<std::vector<size_t>> parseProportions(std::string_view text)
{
    std::string sides(text);
    std::ranges::replace(sides, ':', 'x');
    Result<std::vector<size_t>> numbers = parseDimensions(sides);
    if (!numbers || numbers->size() < 2 || std::ranges::count(*numbers, 0U) > 0)
        return fail(ErrorKind::BadArgument, "Proportions are two or three whole numbers above 0, as in 16:9 or 2:2:1.");
    return numbers;
}

} // namespace tb
