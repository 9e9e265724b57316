#pragma once

#include "cuda/CudaArray.h"

namespace tb::cuda {

/// Moves ordinary host memory at nearly the speed of pinned memory.
///
/// The driver stages pageable copies on one thread, which cannot fill a PCIe link. Here the data passes through a ring
/// of pinned chunks: all threads fill or empty one chunk together while the GPU moves the others. Chunks are large and
/// the threads share each, because driver calls from many threads queue behind one lock.
class StagedCopier {
public:
    /// Pins the ring. The context must be current, also when the copier is destroyed.
    static Result<StagedCopier> create(ContextPtr context);

    /// Copies between a region and its packed bytes, and waits for the end.
    Result<void> copy(const CudaArray& array, const Region& region, Direction direction, std::byte* packed);

private:
    struct Chunk {
        std::byte* memory = nullptr;
        OwnedEvent moved; ///< Recorded after the GPU's latest copy from or to the memory.
    };
    class Job;

    ContextPtr m_context;
    HostBuffer m_memory;
    /// One for each direction. Spread over several, the chunks of one copy finish out of order and stall the ring.
    std::array<OwnedStream, 2> m_streams;
    std::vector<Chunk> m_ring;
};

} // namespace tb::cuda
