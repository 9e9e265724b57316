#include "cuda/Scratch.h"

#include "base/Checked.h"
#include "base/SystemMemory.h"
#include "base/Text.h"

namespace tb::cuda {

size_t spareMemory()
{
    constexpr size_t kLeftFree = 32 * kMiB;
    size_t free = 0;
    size_t total = 0;
    // If this fails, so does the allocation that follows, with the cause.
    driver().cuMemGetInfo(&free, &total);
    return free > kLeftFree ? free - kLeftFree : 0;
}

Result<std::byte*> Scratch::reserve(size_t bytes)
{
    constexpr size_t kGranule = 2 * kMiB;
    if (bytes <= m_bytes)
        return asPointer(m_address);
    release();
    const size_t rounded = roundUp(bytes, kGranule);
    if ((rounded > kGranule && rounded > spareMemory()) || !allocateOnDevice(rounded)) {
        // The GPU's last memory is better than none.
        if (const Result<void> onHost = allocateOnHost(rounded); !onHost && !allocateOnDevice(rounded)) {
            // Drivers refuse to pin with several codes, and the callers have a way out of each.
            return Failure(Error(
                ErrorKind::OutOfMemory, onHost.error().cause,
                fmt::format("find {} of scratch memory, on the GPU or pinned on the host", formatBytes(rounded))));
        }
    }
    m_bytes = rounded;
    return asPointer(m_address);
}

Result<void> Scratch::allocateOnDevice(size_t bytes)
{
    TB_TRY(TB_CU(cuMemAlloc, m_onDevice.out(), bytes));
    m_address = m_onDevice.get();
    return {};
}

Result<void> Scratch::allocateOnHost(size_t bytes)
{
    // Pinned memory cannot be swapped out, so the rest of the machine keeps as much again.
    if (const size_t available = availableHostMemory(); bytes > available / 2)
        return fail(ErrorKind::OutOfMemory, "The GPU has {} to spare, and the host {}.", formatBytes(spareMemory()),
                    formatBytes(available / 2));
    TB_TRY(TB_CU(cuMemHostAlloc, m_onHost.out(), bytes, CU_MEMHOSTALLOC_DEVICEMAP));
    return TB_CU(cuMemHostGetDevicePointer, &m_address, m_onHost.get(), 0);
}

void Scratch::trim()
{
    if (m_bytes > kMostKept || m_onHost)
        release();
}

void Scratch::release()
{
    if (std::exchange(m_bytes, 0) > 0)
        driver().cuStreamSynchronize(nullptr);
    m_onDevice.reset();
    m_onHost.reset();
}

} // namespace tb::cuda
