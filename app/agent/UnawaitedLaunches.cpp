#include "app/agent/UnawaitedLaunches.h"

#include <algorithm>

namespace tb::agent {
namespace {

/// Well above the launches that the driver queues before it blocks.
constexpr std::uint32_t kRingSize = 16384;

} // namespace

bool UnawaitedLaunches::Queue::hasEnded(size_t index) const
{
    const auto serial = static_cast<std::uint32_t>(first + index);
    return ends[serial % kRingSize] == serial;
}

void UnawaitedLaunches::add(Entry entry)
{
    Queue& queue = m_queues[currentContext()];
    if (queue.ends == nullptr) {
        void* ring = nullptr;
        if (driver().cuMemHostAlloc(&ring, kRingSize * sizeof(std::uint32_t), CU_MEMHOSTALLOC_DEVICEMAP) != 0)
            return;
        std::fill_n(static_cast<std::uint32_t*>(ring), kRingSize, 0);
        queue.ends = static_cast<std::uint32_t*>(ring);
    }
    while (!queue.entries.empty() && (queue.hasEnded(0) || queue.entries.size() == kRingSize)) {
        queue.entries.pop_front();
        ++queue.first;
    }
    const auto serial = static_cast<std::uint32_t>(queue.first + queue.entries.size());
    const CUresult written = driver().cuStreamWriteValue32(
        entry.stream, reinterpret_cast<CUdeviceptr>(&queue.ends[serial % kRingSize]), serial, 0);
    if (written == CUDA_SUCCESS || isFault(written))
        queue.entries.push_back(std::move(entry));
}

std::vector<UnawaitedLaunches::Entry> UnawaitedLaunches::unfinished() const
{
    std::vector<Entry> found;
    const auto queue = m_queues.find(currentContext());
    for (size_t index = 0; queue != m_queues.end() && index < queue->second.entries.size(); ++index) {
        const Entry& entry = queue->second.entries[index];
        if (!queue->second.hasEnded(index) && std::ranges::count(found, entry.stream, &Entry::stream) == 0)
            found.push_back(entry);
    }
    return found;
}

} // namespace tb::agent
