#include "app/agent/Scratch.h"

#include "base/Checked.h"
#include "base/SystemMemory.h"

namespace tb::agent {

bool Scratch::hasRoomFor(size_t bytes)
{
    size_t free = 0;
    size_t total = 0;
    return driver().cuMemGetInfo(&free, &total) == CUDA_SUCCESS &&
           free >= checkedAdd(bytes, std::max(512 * kMiB, total / 16));
}

Result<BlockPtr> Scratch::allocate(size_t bytes, Place place)
{
    Block block{0, bytes};
    const auto spare = std::ranges::find_if(
        m_spare, [&](const Block& each) { return each.bytes == bytes && each.isOnHost == (place == Place::Host); });
    if (spare != m_spare.end()) {
        block = *spare;
        m_spareBytes -= bytes;
        m_spare.erase(spare);
    } else if (place == Place::Anywhere && hasRoomFor(bytes) &&
               driver().cuMemAlloc(&block.address, bytes) == CUDA_SUCCESS) {
        m_bytesOnDevice += bytes;
    } else if (void* pinned = nullptr; m_bytesOnHost + 2 * bytes <= availableHostMemory() &&
                                       driver().cuMemHostAlloc(&pinned, bytes, CU_MEMHOSTALLOC_DEVICEMAP) == 0) {
        block = {reinterpret_cast<CUdeviceptr>(pinned), bytes, true};
        m_bytesOnHost += bytes;
    } else {
        return fail(ErrorKind::OutOfMemory, "neither the GPU nor the host had room for a copy to compare with");
    }
    return BlockPtr(new Block(block), [this](const Block* used) {
        m_spare.push_back(*used);
        m_spareBytes += used->bytes;
        delete used;
    });
}

void Scratch::trim(size_t allowed)
{
    constexpr size_t kMostSpare = 256;
    if ((m_spareBytes <= allowed && m_spare.size() <= kMostSpare) || m_waiter.streams().isAnyCapturing() ||
        !m_waiter.awaitContextAfresh())
        return;
    for (const Block& block : std::exchange(m_spare, {})) {
        (block.isOnHost ? m_bytesOnHost : m_bytesOnDevice) -= block.bytes;
        block.isOnHost ? driver().cuMemFreeHost(pointerTo<void>(block.address)) : driver().cuMemFree(block.address);
    }
    m_spareBytes = 0;
}

} // namespace tb::agent
