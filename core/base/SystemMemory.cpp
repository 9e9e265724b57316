#include "base/SystemMemory.h"

#include "base/Checked.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>

namespace tb {
namespace {

/// The number after `key` in a file of "key number" lines.
std::optional<size_t> readKeyedNumber(const std::string& path, const std::string& key)
{
    std::ifstream file(path);
    for (std::string word; file >> word;) {
        size_t value = 0;
        if (word == key && file >> value)
            return value;
    }
    return std::nullopt;
}

std::optional<size_t> readLoneNumber(const std::string& path)
{
    size_t value = 0;
    return std::ifstream(path) >> value ? std::optional(value) : std::nullopt;
}

/// The least room left in this process's control group and its ancestors. File cache can be reclaimed, so it is room.
size_t controlGroupRoom()
{
    std::ifstream groups("/proc/self/cgroup");
    std::string line;
    while (std::getline(groups, line) && !line.starts_with("0::")) {
    }
    size_t room = kOverflowedSize;
    for (std::string group = line.starts_with("0::") ? line.substr(3) : "";; group.resize(group.rfind('/'))) {
        const std::string folder = "/sys/fs/cgroup" + group;
        if (const auto limit = readLoneNumber(folder + "/memory.max")) {
            const size_t used = readKeyedNumber(folder + "/memory.stat", "anon").value_or(0);
            room = std::min(room, *limit - std::min(*limit, used));
        }
        if (group.find('/') == std::string::npos)
            return room;
    }
}

} // namespace

size_t availableHostMemory()
{
    const auto kibibytes = readKeyedNumber("/proc/meminfo", "MemAvailable:");
    const size_t system = kibibytes ? *kibibytes * kKiB : checkedProduct(sysconf(_SC_AVPHYS_PAGES), getpagesize());
    return std::min(system, controlGroupRoom());
}

void preferHugePages(void* data, size_t size)
{
    constexpr size_t kHugePage = 2 * kMiB;
    if (size < 2 * kHugePage)
        return;
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    const size_t skipped = roundUp(address, kHugePage) - address;
    madvise(static_cast<char*>(data) + skipped, (size - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

void returnFreedMemory()
{
    malloc_trim(0);
}

} // namespace tb
