#pragma once

#include "app/agent/Waiter.h"

namespace tb::agent {

class Scratch;

/// Memory of the agent that kernels can reach. The last copy gives it back to its Scratch, which must outlive it.
struct Block {
    CUdeviceptr address = 0;
    size_t bytes = 0;
    bool isOnHost = false;
};
using BlockPtr = std::shared_ptr<const Block>;

/// The agent's memory in one context. It never takes what the program might need: where the GPU is short of memory, a
/// block lies in pinned host memory, which is slower.
class Scratch {
public:
    enum class Place : std::uint8_t { Anywhere, Host };

    explicit Scratch(Waiter& waiter) : m_waiter(waiter) {}

    /// The context must be idle. The contents are unknown.
    Result<BlockPtr> allocate(size_t bytes, Place place = Place::Anywhere);
    /// Frees the blocks that were given back, once they are more than `allowed` bytes and the context can be awaited.
    /// Freeing waits for all of its work, with no limit.
    void trim(size_t allowed);

    size_t bytesOnDevice() const { return m_bytesOnDevice; }
    /// Whether the GPU has that much free, and a margin for what the driver takes unasked.
    static bool hasRoomFor(size_t bytes);

private:
    Waiter& m_waiter;
    std::vector<Block> m_spare;
    size_t m_spareBytes = 0;
    size_t m_bytesOnDevice = 0;
    size_t m_bytesOnHost = 0; ///< It stays below what the host has left.
};

} // namespace tb::agent
