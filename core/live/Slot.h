#pragma once

#include "device/SharedGpu.h"
#include "live/Protocol.h"

namespace tb::live {

/// Memory that a program shares with the engine, and copies its tensors into.
struct Slot {
    size_t serial = 0;
    size_t bytes = 0;
    HostBuffer onHost;
    std::shared_ptr<const GpuBytes> onGpu; ///< Both are empty where the GPU's memory could not be mapped.
    SharedGpu* gpu = nullptr;
};

/// Maps the first `bytes` of a memory file. Fails unless the program can no longer shorten it, which would crash us.
Result<HostBuffer> mapSealed(int descriptor, size_t bytes);

/// True for a large tensor on a GPU, which a kernel copies, and which stays there. The caller has checked that the
/// frame lies within the slot, here and below.
bool takesKernel(const FrameDescription& frame, const Slot& slot);
/// Copies a frame out of its slot, in C order, and measures it. `begun` is that kernel's copy, if it has had room.
Result<void> copyFrame(const FrameDescription& frame, const Slot& slot, const std::optional<SharedGpu::Packed>& begun,
                       Shown& shown);
/// Finds the figures of elements that are not measured as they are copied.
Result<void> measure(Shown& shown);
/// Puts elements back where those of the frame lie in a slot on the host.
Result<void> writeBack(const FrameDescription& frame, const Tensor& elements, const Slot& slot);

} // namespace tb::live
