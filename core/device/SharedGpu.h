#pragma once

#include "base/GpuBytes.h"
#include "texel/RawStatistics.h"
#include "texel/Strided.h"

namespace tb {

/// A GPU whose memory other programs share. It works beside the `Device` of that GPU, which need not be open. One
/// thread at a time may call it.
class SharedGpu {
public:
    struct Packed {
        std::shared_ptr<const GpuBytes> elements; ///< In C order.
        /// Waits for the copy, and gives the totals that it has found on the way. Call it before using the elements.
        std::function<Result<texel::ChannelSums>()> finish;
    };

    virtual ~SharedGpu() = default;

    /// Maps memory that a program has exported as a file descriptor, which stays the caller's. The program can still
    /// write to it. Fails where it has fewer bytes.
    virtual Result<std::shared_ptr<const GpuBytes>> import(int descriptor, size_t bytes) = 0;
    /// Begins to copy elements that are aligned to their size. Fails with ErrorKind::OutOfMemory
    /// where the copies would take more than a quarter of what the GPU has free without them.
    virtual Result<Packed> pack(const GpuBytes& source, const texel::Strided& layout) = 0;
    /// Frees the memory of copies that are no longer used, except for the latest `spares`.
    virtual void trim(size_t spares) = 0;
};

} // namespace tb
