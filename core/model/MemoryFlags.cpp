#include "model/MemoryFlags.h"

#include "base/Checked.h"
#include "base/Text.h"
#include "model/Layout.h"

#include <algorithm>
#include <bit>

namespace tb {
namespace {

constexpr std::array<std::pair<MemoryFlags, std::string_view>, 9> kMemoryFlagNames{
    {{memflag::kReadWrite, "CL_MEM_READ_WRITE"},
     {memflag::kWriteOnly, "CL_MEM_WRITE_ONLY"},
     {memflag::kReadOnly, "CL_MEM_READ_ONLY"},
     {memflag::kUseHostPointer, "CL_MEM_USE_HOST_PTR"},
     {memflag::kAllocateHostPointer, "CL_MEM_ALLOC_HOST_PTR"},
     {memflag::kCopyHostPointer, "CL_MEM_COPY_HOST_PTR"},
     {memflag::kHostWriteOnly, "CL_MEM_HOST_WRITE_ONLY"},
     {memflag::kHostReadOnly, "CL_MEM_HOST_READ_ONLY"},
     {memflag::kHostNoAccess, "CL_MEM_HOST_NO_ACCESS"}}};

std::vector<Problem> contradictionsAmong(MemoryFlags flags)
{
    using namespace memflag;
    std::vector<Problem> problems;
    if (const MemoryFlags unknown = flags & ~(kKernelAccess | kHostAccess | kLocation))
        problems.push_back({"memory-unknown-flag",
                            fmt::format("The bits {:#x} are no flags of a buffer or image.", unknown), "Drop them."});
    for (const auto& [group, rule] : {std::pair(kKernelAccess, "kernel-access"), {kHostAccess, "host-access"}}) {
        if (std::popcount(flags & group) > 1)
            problems.push_back(
                {rule,
                 fmt::format("{} exclude each other (CL_INVALID_VALUE).", memoryFlagsText(flags & group, " and ")),
                 "Keep one, or none to allow both reading and writing."});
    }
    if ((flags & kUseHostPointer) != 0 && (flags & kLocation) != kUseHostPointer)
        problems.push_back(
            {"host-pointer",
             fmt::format("CL_MEM_USE_HOST_PTR keeps the data in your memory, so it excludes {} (CL_INVALID_VALUE).",
                         memoryFlagsText(flags & kLocation & ~kUseHostPointer, " and ")),
             "Either use the pointer, or allocate or copy."});
    return problems;
}

} // namespace

Result<MemoryFlags> parseMemoryFlags(std::string_view text)
{
    if (const auto number = parseUnsigned(text); number && *number <= std::numeric_limits<MemoryFlags>::max())
        return static_cast<MemoryFlags>(*number);
    MemoryFlags flags = 0;
    for (std::string name : split(toLower(text), ",|")) {
        std::ranges::replace(name, '-', '_');
        const auto* known = std::ranges::find_if(kMemoryFlagNames, [&](const auto& each) {
            return toLower(each.second) == name || toLower(each.second) == "cl_mem_" + name;
        });
        if (known == kMemoryFlagNames.end())
            return fail(ErrorKind::BadArgument,
                        "\"{}\" is not a memory flag. Use read-write, read-only or write-only; host-read-only, "
                        "host-write-only or host-no-access; use-host-ptr, alloc-host-ptr or copy-host-ptr.",
                        name);
        flags |= known->first;
    }
    return flags;
}

std::string memoryFlagsText(MemoryFlags flags, std::string_view separator)
{
    std::vector<std::string> names;
    for (const auto& [bit, name] : kMemoryFlagNames) {
        if ((flags & bit) != 0)
            names.emplace_back(name);
    }
    return names.empty() ? "0" : join(names, separator);
}

std::vector<Problem> memoryFlagProblems(MemoryFlags flags, bool hasData)
{
    std::vector<Problem> problems = contradictionsAmong(flags);
    const MemoryFlags needing = flags & memflag::kNeedingData;
    if (needing != 0 && !hasData)
        problems.push_back({"host-pointer-missing",
                            fmt::format("A buffer made by size has no host pointer for {} (CL_INVALID_HOST_PTR).",
                                        memoryFlagsText(needing, " and ")),
                            "Make it from data, or drop that flag."});
    if (needing == 0 && hasData)
        problems.push_back({"host-pointer-unused",
                            "Data is given, but no flag says what to do with its pointer (CL_INVALID_HOST_PTR).",
                            "Add CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR."});
    return problems;
}

std::vector<Problem> subBufferProblems(const Descriptor& parent, size_t offset, const Descriptor& part,
                                       const Limits& limits)
{
    using namespace memflag;
    if (parent.memory == Memory::Array)
        return {{"sub-buffer-image", "Only a buffer has sub-buffers, and this is an image (CL_INVALID_MEM_OBJECT).",
                 "Use the shape linear or pitch2d."}};
    const MemoryFlags flags = part.memoryFlags;
    std::vector<Problem> problems = contradictionsAmong(flags & ~kLocation);
    if ((flags & kLocation) != 0)
        problems.push_back({"sub-buffer-location", "A sub-buffer lies where its parent does (CL_INVALID_VALUE).",
                            fmt::format("Drop {}.", memoryFlagsText(flags & kLocation, " and "))});
    const MemoryFlags narrowed = parent.memoryFlags & (kReadOnly | kWriteOnly | kHostAccess);
    for (const MemoryFlags group : {kKernelAccess, kHostAccess}) {
        if (const MemoryFlags wider = flags & group & ~narrowed & ~kHostNoAccess; wider != 0 && (narrowed & group) != 0)
            problems.push_back({"sub-buffer-access",
                                fmt::format("{} allows what the parent's {} forbids (CL_INVALID_VALUE).",
                                            memoryFlagsText(wider), memoryFlagsText(narrowed & group)),
                                "Drop it, which inherits the parent's access."});
    }
    const size_t end = checkedAdd(offset, allocatedBytes(part));
    if (part.width == 0 || end > allocatedBytes(parent))
        problems.push_back({"sub-buffer-range",
                            fmt::format("It has the bytes from {} up to {}, and its parent has {}.", offset, end,
                                        allocatedBytes(parent)),
                            "Choose at least one element, within the parent."});
    const size_t alignment = std::max<size_t>(limits.attribute("CL_DEVICE_MEM_BASE_ADDR_ALIGN") / 8, 1);
    if (offset % alignment != 0)
        problems.push_back(
            {"sub-buffer-alignment",
             fmt::format(
                 "On this device it starts at a multiple of {} bytes; you have {} (CL_MISALIGNED_SUB_BUFFER_OFFSET).",
                 alignment, offset),
             fmt::format("Start at {} or {}.", offset / alignment * alignment, roundUp(offset, alignment))});
    return problems;
}

} // namespace tb
