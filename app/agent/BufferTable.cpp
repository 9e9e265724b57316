#include "app/agent/BufferTable.h"

#include <link.h>

namespace tb::agent {

Buffer& BufferTable::add(Buffer buffer)
{
    for (const Buffer* gone : overlapping(buffer.address, buffer.bytes))
        erase(*gone);
    buffer.id = m_count++;
    return m_buffers[buffer.address] = std::move(buffer);
}

Buffer* BufferTable::holding(CUdeviceptr address)
{
    const auto after = m_buffers.upper_bound(address);
    Buffer* before = after != m_buffers.begin() ? &std::prev(after)->second : nullptr;
    return before != nullptr && address - before->address < before->bytes ? before : nullptr;
}

std::vector<Buffer*> BufferTable::overlapping(CUdeviceptr address, size_t bytes)
{
    std::vector<Buffer*> found;
    if (Buffer* first = holding(address))
        found.push_back(first);
    for (auto next = m_buffers.upper_bound(address); next != m_buffers.end() && next->first - address < bytes; ++next)
        found.push_back(&next->second);
    return found;
}

Buffer* BufferTable::reachedBy(CUdeviceptr address)
{
    Buffer* known = holding(address);
    // Most other values are no addresses, and asking costs time.
    if ((known != nullptr && known->kind != Buffer::Found) || address >> 32 == 0 || address >> 57 != 0)
        return known;
    CUdeviceptr base = 0;
    CUdeviceptr onDevice = 0;
    size_t bytes = 0;
    std::array attributes{CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
    std::array<void*, 1> answers{&onDevice};
    driver().cuPointerGetAttributes(attributes.size(), attributes.data(), answers.data(), address);
    if (onDevice != address || driver().cuMemGetAddressRange(&base, &bytes, address) != CUDA_SUCCESS)
        return nullptr;
    if (known != nullptr && known->address == base && known->bytes == bytes)
        return known;
    // A module's variables, for one, may share a range with other things.
    if (std::ranges::any_of(overlapping(base, bytes), [](const Buffer* each) { return each->kind != Buffer::Found; }))
        return nullptr;
    return &add({{.context = currentContext()}, Buffer::Found, base, bytes});
}

Buffer* BufferTable::continuedAt(CUdeviceptr address)
{
    Buffer* before = holding(address - 1);
    return before != nullptr && before->kind == Buffer::Mapped && before->address + before->bytes == address &&
                   !m_reservations.contains(address)
               ? before
               : nullptr;
}

bool isStillThere(const Buffer& buffer)
{
    CUdeviceptr base = 0;
    size_t bytes = 0;
    return driver().cuMemGetAddressRange(&base, &bytes, buffer.address) == CUDA_SUCCESS && base == buffer.address &&
           bytes == buffer.bytes;
}

bool bindToCurrentContext(Buffer& buffer)
{
    if (CUdevice device = 0;
        buffer.context == nullptr && driver().cuCtxGetDevice(&device) == CUDA_SUCCESS && device == buffer.device)
        buffer.context = currentContext();
    return buffer.context != nullptr && buffer.context == currentContext();
}

bool hasPoolingFramework()
{
    struct Search {
        unsigned long long loads = 0; ///< So many libraries had been loaded at the last search.
        bool isFound = false;
        bool isFirst = true;
    };
    static Search search;
    search.isFirst = true;
    const auto look = [](dl_phdr_info* library, size_t /*size*/, void* /*data*/) {
        if (std::exchange(search.isFirst, false) &&
            std::exchange(search.loads, library->dlpi_adds) == library->dlpi_adds)
            return 1;
        for (const char* part : {"/libc10_cuda.so", "/cupy/cuda/memory.", "/xla_cuda_plugin.so", "/libtensorflow",
                                 "/librmm.so", "/libonnxruntime_providers_cuda.so"})
            search.isFound = search.isFound || std::string_view(library->dlpi_name).find(part) != std::string::npos;
        return static_cast<int>(search.isFound);
    };
    if (!search.isFound)
        dl_iterate_phdr(look, nullptr);
    return search.isFound;
}

} // namespace tb::agent
