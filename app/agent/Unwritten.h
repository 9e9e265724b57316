#pragma once

#include "app/agent/Shadow.h"
#include "io/CaptureFormat.h"

namespace tb::agent {

/// The parts of a snapshot that nothing has been seen to write.
struct Unwritten {
    std::vector<std::pair<size_t, size_t>> runs; ///< Where each begins and ends, in bytes.
    /// The zeros at the end that a kernel has left as they were, or has written again. One cannot be told from the
    /// other, and so zeros are in no run once a kernel has changed the memory.
    size_t zerosAtEnd = 0;

    /// Adds the fields "unwritten" and "zeros_at_end" where they apply. The first lists runs that repeat at one stride
    /// as [offset, bytes, stride, count], and leaves out what does not fit in a few hundred of those.
    void addTo(CaptureRecord& record) const;
};

/// `bytes` are those of the shadow from `begin` on.
Result<Unwritten> findUnwritten(const Shadow& shadow, size_t begin, Bytes bytes, bool hasKernelChanges,
                                const Checker* checker);

} // namespace tb::agent
