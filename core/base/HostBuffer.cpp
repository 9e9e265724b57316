#include "base/HostBuffer.h"

#include "base/Checked.h"
#include "base/SystemMemory.h"
#include "base/Text.h"

#include <cstdlib>

namespace tb {

HostBuffer::HostBuffer(std::byte* data, size_t size, Release release) : m_data(data, std::move(release)), m_size(size)
{
}

Result<HostBuffer> HostBuffer::allocate(size_t size)
{
    // Asking the system for its free memory costs more than a small allocation does.
    constexpr size_t kCheckedFrom = 32 * kMiB;
    if (size >= kCheckedFrom) {
        const size_t available = availableHostMemory();
        if (size > available) {
            return fail(ErrorKind::OutOfMemory, "This needs {} of host memory, and {} is free.", formatBytes(size),
                        formatBytes(available));
        }
    }
    auto* data = static_cast<std::byte*>(std::calloc(std::max<size_t>(size, 1), 1));
    if (data == nullptr)
        return fail(ErrorKind::OutOfMemory, "The system refused {} of host memory.", formatBytes(size));
    preferHugePages(data, size);
    return HostBuffer(data, size, [](std::byte* memory) { std::free(memory); });
}

} // namespace tb
