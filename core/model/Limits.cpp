#include "model/Limits.h"

#include <algorithm>

namespace tb {
namespace {

/// The attributes MAXIMUM_<family>_WIDTH and so on, for the axes that the shape has.
std::vector<ExtentLimit> familyLimits(const Limits& limits, Shape shape, const std::string& family,
                                      std::string_view condition, std::string_view suffix = "")
{
    std::vector<ExtentLimit> found;
    const auto add = [&](Axis axis, std::string_view field) {
        std::string attribute = fmt::format("MAXIMUM_{}_{}{}", family, field, suffix);
        const size_t largest = limits.attribute(attribute);
        if (limits.knows(attribute))
            found.push_back({axis, std::move(attribute), largest, condition});
    };
    add(Axis::Width, "WIDTH");
    if (!isOneDimensional(shape) && !isCube(shape))
        add(Axis::Height, "HEIGHT");
    if (shape == Shape::ThreeD || isLayered(shape))
        add(Axis::Depth, isLayered(shape) ? "LAYERS" : "DEPTH");
    return found;
}

bool keepsAll(const Descriptor& descriptor, const std::vector<ExtentLimit>& limits)
{
    return std::ranges::all_of(
        limits, [&](const ExtentLimit& limit) { return extentAlong(descriptor, limit.axis) <= limit.largest; });
}

} // namespace

size_t Limits::attribute(std::string_view attributeName) const
{
    const auto found = attributes.find(attributeName);
    return found == attributes.end() ? 0 : static_cast<size_t>(std::max<std::int64_t>(found->second, 0));
}

size_t extentAlong(const Descriptor& descriptor, Axis axis)
{
    if (axis == Axis::Width)
        return descriptor.width;
    return axis == Axis::Height ? descriptor.height : descriptor.depth;
}

bool mayFitAlternateLimits(const Descriptor& descriptor, const Limits& limits)
{
    // The H100's, which no GPU is known to exceed.
    constexpr size_t kWidest = 8192;
    constexpr size_t kDeepest = 32768;
    return limits.isPublished && !limits.knows("MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE") &&
           descriptor.shape() == Shape::ThreeD && !descriptor.has(flag::kSurface) &&
           std::max(descriptor.width, descriptor.height) <= kWidest &&
           descriptor.depth > limits.attribute("MAXIMUM_TEXTURE3D_DEPTH") && descriptor.depth <= kDeepest;
}

std::vector<ExtentLimit> extentLimits(const Descriptor& descriptor, const Limits& limits)
{
    constexpr std::array kFamilies{"1D", "2D", "3D", "1D_LAYERED", "2D_LAYERED", "CUBEMAP", "CUBEMAP_LAYERED"};
    const Shape shape = descriptor.shape();
    if (isInLinearMemory(shape))
        return familyLimits(limits, shape, shape == Shape::Linear ? "TEXTURE1D_LINEAR" : "TEXTURE2D_LINEAR", "");
    const std::string family = kFamilies[static_cast<size_t>(shape)];

    std::vector<ExtentLimit> all = familyLimits(limits, shape, "TEXTURE" + family, "");
    if (shape == Shape::ThreeD && !keepsAll(descriptor, all)) {
        auto alternate = familyLimits(limits, shape, "TEXTURE3D", "", "_ALTERNATE");
        if (!alternate.empty() && keepsAll(descriptor, alternate))
            all = std::move(alternate);
        else if (mayFitAlternateLimits(descriptor, limits))
            std::erase_if(all, [](const ExtentLimit& limit) { return limit.axis == Axis::Depth; });
    }
    const auto addFamily = [&](const std::string& name, std::string_view condition) {
        std::ranges::move(familyLimits(limits, shape, name, condition), std::back_inserter(all));
    };
    if (descriptor.isMipmapped() && (shape == Shape::OneD || shape == Shape::TwoD))
        addFamily("TEXTURE" + family + "_MIPMAPPED", "with mip levels");
    if (descriptor.has(flag::kGather) && shape == Shape::TwoD)
        addFamily("TEXTURE2D_GATHER", "with the gather flag");
    if (descriptor.has(flag::kSurface))
        addFamily("SURFACE" + family, "with the surface flag");
    return all;
}

} // namespace tb
