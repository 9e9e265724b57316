#pragma once

#include "cuda/CudaArray.h"

namespace tb::cuda {

/// Moves ordinary host memory at nearly the speed of pinned memory.
///
/// The driver stages pageable copies on one thread, which cannot fill a PCIe link. Here the data passes through a ring
/// of pinned memory: all threads fill or empty one piece of it together while the GPU moves the others. One of them
/// makes all the driver's calls, because calls from many threads queue behind one lock.
class StagedCopier {
public:
    /// Pins the ring. The context must be current, also when the copier is destroyed.
    static Result<StagedCopier> create(ContextPtr context);

    /// Copies between a region and its packed bytes, and waits for the end.
    Result<void> copy(const CudaArray& array, const Region& region, Direction direction, std::byte* packed);
    /// The same for an upload whose bytes `read` puts straight into the ring.
    Result<void> upload(const CudaArray& array, const Region& region, const ReadPacked& read);

private:
    class Job;

    ContextPtr m_context;
    HostBuffer m_ring;
    /// One for each direction. Spread over several, the pieces of one copy finish out of order and stall the ring.
    std::array<OwnedStream, 2> m_streams;
    std::vector<OwnedEvent> m_events; ///< The pieces in flight take them in turn.
    size_t m_position = 0;            ///< In the ring, after the last copy's bytes.
};

} // namespace tb::cuda
