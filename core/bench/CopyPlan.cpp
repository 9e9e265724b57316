#include "bench/CopyPlan.h"

#include "base/Checked.h"
#include "device/CopyEngine.h"
#include "device/Device.h"
#include "model/DescriptorText.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// As square as the shape allows, with four layers where it has layers.
Descriptor arrayOfAbout(size_t bytes, Shape shape, Format format, size_t mipLevels)
{
    const size_t layers = isLayered(shape) && !isCube(shape) ? 4 : 1;
    const double texels = static_cast<double>(bytes) * 16 /
                          static_cast<double>(packedBytes(format, {4, 4, 1}) * layers * imagesPerLayer(shape));
    const size_t side =
        roundUp(std::max<size_t>(std::llround(std::pow(texels, 1 / static_cast<double>(axisCount(shape)))), 1),
                format.blockSide());
    Descriptor descriptor = Descriptor::of(shape, {side, side, side}, layers, format);
    if (!isInLinearMemory(shape) && !format.isYuv())
        descriptor.mipLevels = std::min(mipLevels, descriptor.fullMipCount());
    return descriptor;
}

Result<void> addSizes(const CopyPlan& plan, Shape shape, Format format, const Limits& limits, PlannedArrays& arrays)
{
    const size_t largest = std::min(plan.largest.value_or(plan.quick ? 64 * kMiB : 256 * kMiB), limits.totalMemory);
    if (plan.smallest == 0 || plan.smallest > largest)
        return fail(ErrorKind::BadArgument, "The sizes go from at least 1 byte up to the largest, {}.",
                    formatBytes(largest));
    for (size_t bytes = plan.smallest;; bytes = std::min(bytes * 4, largest)) {
        const Descriptor descriptor = arrayOfAbout(bytes, shape, format, plan.mipLevels);
        if (const Validation validation = validate(descriptor, limits); !validation.isValid()) {
            arrays.notes.push_back(fmt::format("{} {} is left out from {} up. {}", shapeName(shape), format.name(),
                                               formatBytes(bytes), validation.problems.front().message));
            return {};
        }
        if (std::ranges::count(arrays.all, descriptor) == 0)
            arrays.all.push_back(descriptor);
        if (bytes == largest)
            return {};
    }
}

} // namespace

MemoryKind memoryOf(CopyEnd end)
{
    if (end <= CopyEnd::Array)
        return static_cast<MemoryKind>(end);
    return end >= CopyEnd::Peer ? MemoryKind::Array : MemoryKind::Pageable;
}

std::optional<CopyPath> pathOf(CopyEnd end)
{
    switch (end) {
    case CopyEnd::Staged: return CopyPath::Staged;
    case CopyEnd::Threaded: return CopyPath::Threaded;
    case CopyEnd::DeviceCopy: return CopyPath::DeviceCopy;
    default: return std::nullopt;
    }
}

CopyEnd homeOf(const Descriptor& descriptor)
{
    if (descriptor.memory == Memory::Array)
        return CopyEnd::Array;
    return descriptor.memory == Memory::Linear ? CopyEnd::Linear : CopyEnd::Pitched;
}

std::string Route::name() const
{
    return fmt::format("{} to {}", copyEndName(source), copyEndName(destination));
}

Result<std::vector<Route>> parseRoutes(std::string_view text)
{
    std::vector<Route> routes;
    for (const std::string& each : split(text, ",")) {
        const std::vector<std::string> names = split(each, ":");
        if (names.size() > 2)
            return fail(ErrorKind::BadArgument, "A path is SOURCE:DESTINATION, as in pinned:array.");
        const CopyEnd first = TB_TRY(parseEnum<CopyEnd>(names.front(), kCopyEndNames));
        const CopyEnd last = TB_TRY(parseEnum<CopyEnd>(names.back(), kCopyEndNames));
        const CopyEnd usual = first == CopyEnd::Memset ? CopyEnd::Linear : CopyEnd::Array;
        routes.push_back({first, names.size() == 2 ? last : usual});
        if (names.size() == 1 && first < CopyEnd::Memset && first != CopyEnd::Array)
            routes.push_back({usual, first});
    }
    return routes;
}

std::string whyNoSuchRoute(Route route)
{
    if (route.destination >= CopyEnd::Memset)
        return fmt::format("{} is only a source.", copyEndName(route.destination));
    if (route.source == CopyEnd::Memset && route.destination != CopyEnd::Linear &&
        route.destination != CopyEnd::Pitched)
        return "A memset takes linear or pitched memory.";
    if (route.source >= CopyEnd::Peer)
        return route.destination == CopyEnd::Array ? "" : "Copies between devices go from array to array.";
    if (route.path() && !route.hasArray())
        return fmt::format("The {} path leads to and from arrays.", copyPathName(*route.path()));
    return {};
}

std::string whyNoRoute(Device& device, Route route, Format format)
{
    if (std::string why = whyNoSuchRoute(route); !why.empty() || route.source >= CopyEnd::Peer)
        return why;
    if (route.path() && std::ranges::count(device.copyPaths(), *route.path()) == 0)
        return fmt::format("This device has no {} path.", copyPathName(*route.path()));
    return device.copyEngine().whyNoCopy(memoryOf(route.source), memoryOf(route.destination), format);
}

Result<PlannedArrays> planArrays(const CopyPlan& plan, const Limits& limits)
{
    if (plan.array) {
        Descriptor descriptor = *plan.array;
        descriptor.memoryFlags = 0;
        TB_TRY(checkCreatable(descriptor, limits));
        return PlannedArrays{{descriptor}, descriptor};
    }
    const Format usual(Encoding::U8, 4);
    PlannedArrays arrays;
    for (const Shape shape : plan.shapes.empty() ? std::vector{Shape::TwoD} : plan.shapes) {
        for (const Format format : plan.formats.empty() ? std::vector{usual} : plan.formats) {
            if (!format.hasLegalChannels())
                return fail(ErrorKind::IllegalDescriptor, "There are no arrays of {}.", format.name());
            TB_TRY(addSizes(plan, shape, format, limits, arrays));
        }
    }
    if (arrays.all.empty())
        return fail(ErrorKind::IllegalDescriptor, "{}", notesText(arrays.notes));
    if (plan.mipLevels > 0 && !std::ranges::all_of(arrays.all, &Descriptor::isMipmapped))
        arrays.notes.emplace_back("Linear memory, pitched memory and YUV have no mip levels, and are timed without.");
    arrays.focus = arrays.all.front();
    for (const Descriptor& each : arrays.all) {
        if (each.shape() == arrays.focus.shape() && each.format == arrays.focus.format &&
            packedBytes(each.format, each.levelExtent(0)) <= (plan.quick ? 20 : 80) * kMiB)
            arrays.focus = each;
    }
    const Descriptor cubemap = arrayOfAbout(384 * kMiB, Shape::Cubemap, usual, plan.mipLevels);
    if (!plan.quick && plan.shapes.empty() && plan.formats.empty() && !plan.largest && checkCreatable(cubemap, limits))
        arrays.all.push_back(cubemap);
    return arrays;
}

std::vector<Route> planRoutes(const CopyPlan& plan, Device& device, const Descriptor& descriptor, bool isFocus)
{
    std::vector<Route> routes = plan.routes;
    const auto add = [&](Route route) {
        if (std::ranges::count(routes, route) == 0 && whyNoRoute(device, route, descriptor.format).empty() &&
            (!route.hasArray() || descriptor.memory == Memory::Array) && !(route.path() && plan.byRegion))
            routes.push_back(route);
    };
    const auto addBothWays = [&](CopyEnd first, CopyEnd second) {
        add({first, second});
        add({second, first});
    };
    if (plan.routes.empty()) {
        const std::vector<MemoryKind> kinds = device.copyEngine().kinds();
        const CopyEnd home =
            std::ranges::count(kinds, memoryOf(homeOf(descriptor))) > 0 ? homeOf(descriptor) : CopyEnd::Linear;
        for (const CopyEnd end : {CopyEnd::Pageable, CopyEnd::Staged, CopyEnd::Threaded, CopyEnd::Pinned,
                                  CopyEnd::WriteCombined, CopyEnd::Registered, CopyEnd::Linear})
            addBothWays(end, home);
        addBothWays(CopyEnd::Pinned, CopyEnd::Linear);
    }
    for (const MemoryKind source : plan.matrix&& isFocus ? device.copyEngine().kinds() : std::vector<MemoryKind>()) {
        for (const MemoryKind destination : device.copyEngine().kinds())
            add({static_cast<CopyEnd>(source), static_cast<CopyEnd>(destination)});
        add({CopyEnd::Memset, static_cast<CopyEnd>(source)});
    }
    return routes;
}

std::vector<Region> copiedRegions(const Descriptor& descriptor, size_t levels, bool byRegion)
{
    std::vector<Region> regions;
    for (size_t level = 0; level < levels; ++level) {
        const Extent size = descriptor.levelExtent(level);
        const Extent half{divideRoundingUp(size.width, 2), divideRoundingUp(size.height, 2), size.depth};
        regions.push_back(byRegion ? alignedToBlocks(descriptor, {level, size.width / 4, size.height / 4, 0, half})
                                   : wholeLevel(descriptor, level));
    }
    return regions;
}

} // namespace tb
