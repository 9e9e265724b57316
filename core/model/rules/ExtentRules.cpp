#include "model/DescriptorText.h"
#include "model/rules/Rules.h"

#include <algorithm>

namespace tb::rules {
namespace {

/// The width in texels if `descriptor.width` could be a count of bytes, as cudaMalloc3D's extent is; else 0.
size_t widthReadAsBytes(const Descriptor& descriptor)
{
    const size_t texelBytes = descriptor.format.isPlain() ? descriptor.format.plane(0).bytes : 0;
    return texelBytes > 1 && descriptor.width % texelBytes == 0 ? descriptor.width / texelBytes : 0;
}

std::string widthInBytesHint(const Descriptor& descriptor)
{
    return fmt::format(" An array's width counts texels, not bytes: {} bytes of {} are {} texels.", descriptor.width,
                       descriptor.format.name(), widthReadAsBytes(descriptor));
}

void checkCube(const Descriptor& descriptor, Findings& findings)
{
    if (descriptor.width != descriptor.height) {
        const bool inBytes = descriptor.height > 0 && widthReadAsBytes(descriptor) == descriptor.height;
        const size_t side = inBytes ? descriptor.height : std::max(descriptor.width, descriptor.height);
        findings.push_back({{"cubemap-square",
                             fmt::format("Cubemap faces must be square: {}x{}.{}", descriptor.width, descriptor.height,
                                         inBytes ? widthInBytesHint(descriptor) : ""),
                             fmt::format("Use {0}x{0}.", side)},
                            [side](Descriptor& d) { d.width = d.height = side; }});
    }
    const size_t depth = descriptor.depth;
    if (descriptor.has(flag::kLayered)) {
        if (depth == 0 || depth % kFaces != 0) {
            const size_t cubes = std::max<size_t>(depth / kFaces + (depth % kFaces >= 3 ? 1 : 0), 1);
            findings.push_back({{"cubemap-faces",
                                 fmt::format("A layered cubemap's Depth counts faces, six to a cube, and it has at "
                                             "least one cube; you gave {}.",
                                             depth),
                                 fmt::format("Use Depth {} ({}).", cubes * kFaces, counted(cubes, "cube"))},
                                [cubes](Descriptor& d) { d.depth = cubes * kFaces; }});
        }
    } else if (depth != kFaces) {
        const bool severalCubes = depth > 0 && depth % kFaces == 0;
        findings.push_back(
            {{"cubemap-faces", fmt::format("A cubemap's Depth is its 6 faces; you gave {}.", depth),
              severalCubes ? fmt::format("Add the layered flag for {} cubes.", depth / kFaces) : "Use Depth 6."},
             [severalCubes](Descriptor& d) {
                 if (severalCubes)
                     d.flags |= flag::kLayered;
                 else
                     d.depth = kFaces;
             }});
    }
}

std::string describeArray(const Descriptor& descriptor, const ExtentLimit& limit)
{
    return fmt::format("A {}{}{}", shapeNoun(descriptor.shape()), limit.condition.empty() ? "" : " ", limit.condition);
}

Finding tooManyLayers(const Descriptor& descriptor, const ExtentLimit& limit)
{
    if (!isCube(descriptor.shape())) {
        return {{"max-layers",
                 fmt::format("{} holds at most {} layers on this device; you asked for {}.",
                             describeArray(descriptor, limit), limit.largest, descriptor.depth),
                 fmt::format("Use {} layers.", limit.largest)},
                [layers = limit.largest](Descriptor& d) { d.depth = layers; }};
    }
    const size_t cubes = limit.largest / kFaces;
    const std::string asked =
        descriptor.depth % kFaces == 0 ? counted(descriptor.layers(), "cube") : counted(descriptor.depth, "face");
    return {{"max-layers",
             fmt::format("{} holds at most {} faces on this device ({} cubes); you asked for {}.",
                         describeArray(descriptor, limit), limit.largest, cubes, asked),
             fmt::format("Use {} cubes.", cubes)},
            [cubes](Descriptor& d) { d.depth = cubes * kFaces; }};
}

Finding tooLong(const Descriptor& descriptor, const ExtentLimit& limit, const Limits& limits)
{
    constexpr std::array kAxisNames{"width", "height", "depth"};
    constexpr std::array kAdjectives{"wide", "high", "deep"};
    const auto axis = static_cast<size_t>(limit.axis);
    std::string message =
        fmt::format("{} is at most {} texels {} on this device; you asked for {}.", describeArray(descriptor, limit),
                    limit.largest, kAdjectives[axis], extentAlong(descriptor, limit.axis));
    std::string fix = fmt::format("Use a {} of {}.", kAxisNames[axis], limit.largest);

    const size_t texels = limit.axis == Axis::Width ? widthReadAsBytes(descriptor) : 0;
    if (texels > 0 && texels <= limit.largest && (!isCube(descriptor.shape()) || texels == descriptor.height)) {
        message += widthInBytesHint(descriptor);
        fix = fmt::format("Use a width of {} if you meant bytes, else at most {}.", texels, limit.largest);
    }
    const size_t alternateDepth = limits.attribute("MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE");
    if (limit.axis == Axis::Depth && limit.condition.empty() && alternateDepth > limit.largest) {
        message += fmt::format(" Up to {}x{}, and without the surface flag, it may be {} deep.",
                               limits.attribute("MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE"),
                               limits.attribute("MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE"), alternateDepth);
    }
    return {{fmt::format("max-{}", kAxisNames[axis]), message, fix}, [limit](Descriptor& d) {
                if (limit.axis == Axis::Depth)
                    d.depth = limit.largest;
                if (limit.axis == Axis::Width)
                    d.width = limit.largest;
                if (limit.axis == Axis::Height || d.has(flag::kCubemap))
                    d.height = limit.largest;
            }};
}

} // namespace

void checkExtents(const Descriptor& descriptor, Findings& findings)
{
    if (descriptor.width == 0) {
        findings.push_back({{"zero-size", "The width is 0; an array is at least 1 texel wide.", "Use a width of 1."},
                            [](Descriptor& d) { d.width = 1; }});
    }
    if (descriptor.memory != Memory::Array)
        return;
    if (descriptor.has(flag::kCubemap)) {
        checkCube(descriptor, findings);
    } else if (descriptor.has(flag::kLayered) && descriptor.depth == 0) {
        findings.push_back(
            {{"zero-layers", "A layered array has at least 1 layer, given as its Depth; you gave 0.", "Use 1 layer."},
             [](Descriptor& d) { d.depth = 1; }});
    } else if (descriptor.shape() == Shape::ThreeD && descriptor.height == 0) {
        findings.push_back({{"depth-without-height",
                             fmt::format("A Depth of {} needs a Height, unless the layered flag makes it count layers.",
                                         descriptor.depth),
                             "Use a height of 1, or add the layered flag for a layered 1D array."},
                            [](Descriptor& d) { d.height = 1; }});
    }
}

void checkLimits(const Descriptor& descriptor, const Limits& limits, Findings& findings)
{
    const std::vector<ExtentLimit> all = extentLimits(descriptor, limits);
    for (const Axis axis : {Axis::Width, Axis::Height, Axis::Depth}) {
        // Of the limits on one axis, the tightest is the one to meet.
        const ExtentLimit* tightest = nullptr;
        for (const ExtentLimit& limit : all) {
            if (limit.axis == axis && (tightest == nullptr || limit.largest < tightest->largest))
                tightest = &limit;
        }
        if (tightest == nullptr || extentAlong(descriptor, axis) <= tightest->largest)
            continue;
        findings.push_back(axis == Axis::Depth && descriptor.has(flag::kLayered)
                               ? tooManyLayers(descriptor, *tightest)
                               : tooLong(descriptor, *tightest, limits));
    }
}

} // namespace tb::rules
