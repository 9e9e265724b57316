#pragma once

#include "cuda/Driver.h"

namespace tb::cuda {

/// What the GPU can give without squeezing the desktop and the driver, which need some of what is free.
/// The context must be current, here and below.
size_t spareMemory();

/// Linear memory for kernels that is kept between calls, because allocating it costs more than most kernels do.
class Scratch {
public:
    /// The most that is worth keeping. Pieces of this size lose nothing to the calls between them.
    static constexpr size_t kMostKept = size_t{128} << 20;

    /// At least `bytes`, with undefined contents, valid until the next call. What the GPU has no room for is pinned
    /// host memory, which kernels reach across the bus.
    Result<std::byte*> reserve(size_t bytes);
    size_t size() const { return m_bytes; }
    size_t bytesOnDevice() const { return m_onDevice ? m_bytes : 0; }
    /// Gives the memory back if it is much or slow, so that the user's arrays can have it.
    void trim();
    /// Waits for the launches that may use it.
    void release();

private:
    Result<void> allocateOnDevice(size_t bytes);
    Result<void> allocateOnHost(size_t bytes);

    OwnedMemory m_onDevice;
    Owned<void*, &Driver::cuMemFreeHost> m_onHost;
    CUdeviceptr m_address = 0;
    size_t m_bytes = 0;
};

} // namespace tb::cuda
