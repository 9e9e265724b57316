#include "codegen/CopyProgram.h"

#include "base/Checked.h"
#include "base/Text.h"
#include "codegen/CopyParts.h"
#include "model/DescriptorText.h"

#include <algorithm>

namespace tb {
namespace {

/// Some shapes live in linear or pitched memory.
MemoryKind holderOf(MemoryKind kind, const Descriptor& descriptor)
{
    if (kind != MemoryKind::Array || descriptor.memory == Memory::Array)
        return kind;
    return descriptor.memory == Memory::Linear ? MemoryKind::Linear : MemoryKind::Pitched;
}

CopyProgramPlan planCopyProgram(const CopyTask& task)
{
    CopyProgramPlan plan{task};
    for (const Region& region : task.regions) {
        const Extent size = task.descriptor.levelExtent(region.level);
        const PackedLayout whole = packedLayout(task.descriptor.format, size);
        const PackedLayout copied = packedLayout(task.descriptor.format, region.size);
        for (size_t index = 0; index < whole.planeCount; ++index) {
            const PlaneLayout& plane = whole.planes[index];
            const Region bytes{region.level,
                               region.x / plane.element.width * plane.element.bytes,
                               region.y / plane.element.height,
                               0,
                               {copied.planes[index].rowBytes, copied.planes[index].rows, size.depth}};
            plan.parts.push_back({plan.bytes, plane.rowBytes, plane.rows, size, region, bytes});
            plan.bytes += plane.rowBytes * plane.rows * size.depth;
        }
        plan.copiedBytes += copied.bytes;
    }
    return plan;
}

Result<void> checkVideoCopy(CodeApi api, const CopyTask& task)
{
    if (api != CodeApi::Driver)
        return fail(ErrorKind::BadArgument, "Only the driver API makes video arrays. Use that.");
    if (!isOnHost(task.source) && !isOnHost(task.target) && task.way != CopyWay::PeerViaHost)
        return fail(ErrorKind::BadArgument,
                    "CUDA's driver misplaces the bytes of YUV arrays in copies that stay on the GPU.");
    return {};
}

std::string endText(MemoryKind kind)
{
    return kind == MemoryKind::Array ? "an array" : fmt::format("{} memory", memoryKindName(kind));
}

} // namespace

std::string CopyProgramPlan::heading(std::string_view marker) const
{
    constexpr std::array kWays{"", "", ", through a ring of pinned chunks", " on another GPU",
                               " on another GPU, through the host"};
    std::vector<std::string> lines{
        task.way == CopyWay::Memset
            ? fmt::format("Sets the bytes of {}, times that, and checks the result.", endText(task.target))
            : fmt::format("Copies from {} to {}{}, times that, and checks the result.", endText(task.source),
                          endText(task.target), kWays[static_cast<size_t>(task.way)]),
        fmt::format("The texels: {}.", summary(task.descriptor))};
    if (task.descriptor.levelCount() > 1)
        lines.emplace_back(task.regions.size() > 1 ? "Every mip level is copied." : "Only level 0 is copied.");
    if (task.way == CopyWay::Staged)
        lines.emplace_back("Texelbench's staged path has the same idea, and is tuned further, so its rate differs.");
    if (!task.remark.empty())
        lines.push_back(task.remark);
    return fmt::format("{} {}", marker, join(lines, fmt::format("\n{} ", marker)));
}

std::string indentLines(std::string_view lines, size_t depth)
{
    std::string indented;
    while (!lines.empty()) {
        const std::string_view line = lines.substr(0, lines.find('\n'));
        indented += fmt::format("{:{}}{}\n", "", line.empty() ? 0 : 4 * depth, line);
        lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    }
    return indented;
}

Result<std::string> generateCopyProgram(CodeApi api, CopyTask task)
{
    const Descriptor& descriptor = task.descriptor;
    if (descriptor.has(flag::kSparse | flag::kDeferredMapping))
        return fail(ErrorKind::BadArgument, "A sparse or deferred-mapping array has no memory to copy.");
    if (task.regions.empty() || arrayBytes(descriptor) == kOverflowedSize)
        return fail(ErrorKind::BadArgument, "No array has this size.");
    for (const Region& region : task.regions)
        TB_TRY(checkRegion(descriptor, region));
    task.source = holderOf(task.way == CopyWay::Memset ? task.target : task.source, descriptor);
    task.target = holderOf(task.target, descriptor);
    if (descriptor.format.isYuv() && task.way == CopyWay::Peer)
        task.way = CopyWay::PeerViaHost;
    const CopyProgramPlan plan = planCopyProgram(task);
    if (descriptor.format.isYuv() && plan.hasArray())
        TB_TRY(checkVideoCopy(api, task));
    return api == CodeApi::CuPy ? cupyCopyProgram(plan) : cppCopyProgram(plan, api == CodeApi::Driver);
}

} // namespace tb
