#pragma once

#include "base/Error.h"
#include "model/Validation.h"

#include <cstdint>

namespace tb {

/// OpenCL's cl_mem_flags. Without a flag of its group, kernels and the host may both read and write.
using MemoryFlags = std::uint32_t;

namespace memflag {
constexpr MemoryFlags kReadWrite = 1 << 0;
constexpr MemoryFlags kWriteOnly = 1 << 1;
constexpr MemoryFlags kReadOnly = 1 << 2;
constexpr MemoryFlags kUseHostPointer = 1 << 3;
constexpr MemoryFlags kAllocateHostPointer = 1 << 4;
constexpr MemoryFlags kCopyHostPointer = 1 << 5;
constexpr MemoryFlags kHostWriteOnly = 1 << 7;
constexpr MemoryFlags kHostReadOnly = 1 << 8;
constexpr MemoryFlags kHostNoAccess = 1 << 9;

constexpr MemoryFlags kKernelAccess = kReadWrite | kWriteOnly | kReadOnly;
constexpr MemoryFlags kHostAccess = kHostWriteOnly | kHostReadOnly | kHostNoAccess;
constexpr MemoryFlags kLocation = kUseHostPointer | kAllocateHostPointer | kCopyHostPointer;
constexpr MemoryFlags kNeedingData = kUseHostPointer | kCopyHostPointer;
} // namespace memflag

constexpr bool hostMayRead(MemoryFlags flags)
{
    return (flags & (memflag::kHostWriteOnly | memflag::kHostNoAccess)) == 0;
}
constexpr bool hostMayWrite(MemoryFlags flags)
{
    return (flags & (memflag::kHostReadOnly | memflag::kHostNoAccess)) == 0;
}

/// A number, or names separated by commas or bars, in any letter case and with or without CL_MEM_.
Result<MemoryFlags> parseMemoryFlags(std::string_view text);
/// "CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS", or "0".
std::string memoryFlagsText(MemoryFlags flags, std::string_view separator = " | ");

/// Why clCreateBuffer or clCreateImage would refuse these flags, with or without a host pointer.
std::vector<Problem> memoryFlagProblems(MemoryFlags flags, bool hasData);
/// Why clCreateSubBuffer would refuse `part`, which starts `offset` bytes into `parent`.
std::vector<Problem> subBufferProblems(const Descriptor& parent, size_t offset, const Descriptor& part,
                                       const Limits& limits);

} // namespace tb
