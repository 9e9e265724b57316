#include "app/agent/Calls.h"

namespace tb::agent {
namespace {

void onAllocate(const Call& call, Buffer::Kind kind, const CUdeviceptr* address, size_t bytes,
                std::optional<ByteBox> rows = std::nullopt)
{
    // Asking for the free memory takes longer than a small allocation, for which there is a margin.
    if (call.isBeginning() && bytes >= kMiB)
        call.recorder.makeRoom(bytes);
    if (call.hasSucceeded() && address != nullptr && bytes > 0)
        call.recorder.buffers().allocated({{}, kind, *address, bytes, 0, std::string(call.name), rows});
}

template <class Parameters, Buffer::Kind Kind>
void onPlainAllocate(const Call& call)
{
    const auto& p = call.as<Parameters>();
    if constexpr (requires { p.hStream; }) {
        // Such memory exists only while its graph runs.
        if (call.recorder.isCapturing(call.streamFor(p.hStream)))
            return call.recorder.log().noteUnrecorded("Memory that a CUDA graph allocates is not followed.");
    }
    onAllocate(call, Kind, p.dptr, p.bytesize);
}

void onPitchedAllocate(const Call& call)
{
    const auto& p = call.as<cuMemAllocPitch_v2_params>();
    const size_t pitch = call.hasSucceeded() ? *p.pPitch : p.WidthInBytes;
    const size_t depth = std::max<size_t>(depthBeingAllocated(), 1);
    const size_t height = p.Height / depth;
    onAllocate(call, Buffer::Plain, p.dptr, checkedProduct(pitch, p.Height),
               ByteBox{0, p.WidthInBytes, height, depth, pitch, pitch * height});
}

/// Mapped memory can be read only from here on.
void onSetAccess(const Call& call)
{
    const auto& p = call.as<cuMemSetAccess_params>();
    for (const CUmemAccessDesc& access : std::span(p.desc, p.desc != nullptr ? p.count : 0)) {
        if (access.location.type != CU_MEM_LOCATION_TYPE_DEVICE)
            continue;
        const std::vector<Buffer*> known = call.recorder.buffers().table().overlapping(p.ptr, p.size);
        if (access.flags != CU_MEM_ACCESS_FLAGS_PROT_NONE && call.hasSucceeded())
            call.recorder.buffers().mapped("cuMemMap", p.ptr, p.size, access.location.id);
        else if (access.flags == CU_MEM_ACCESS_FLAGS_PROT_NONE && call.isBeginning() &&
                 std::ranges::count(known, access.location.id, &Buffer::device) > 0)
            call.recorder.freeing(call.name, p.ptr, p.size);
    }
}

void onFree(const Call& call)
{
    if (call.isBeginning())
        call.recorder.freeing(call.name, call.as<CUdeviceptr>(), std::nullopt);
}

} // namespace

Handlers memoryHandlers()
{
    return {{"cuMemAlloc", onPlainAllocate<cuMemAlloc_v2_params, Buffer::Plain>},
            {"cuMemAllocManaged", onPlainAllocate<cuMemAllocManaged_params, Buffer::Managed>},
            {"cuMemAllocAsync", onPlainAllocate<cuMemAllocAsync_params, Buffer::StreamOrdered>},
            {"cuMemAllocFromPoolAsync", onPlainAllocate<cuMemAllocFromPoolAsync_params, Buffer::StreamOrdered>},
            {"cuMemAllocPitch", onPitchedAllocate},
            {"cuMemFree", onFree},
            {"cuMemFreeAsync", onFree},
            {"cuMemCreate",
             [](const Call& call) { onAllocate(call, Buffer::Mapped, nullptr, call.as<cuMemCreate_params>().size); }},
            {"cuMemSetAccess", onSetAccess},
            {"cuMemUnmap",
             [](const Call& call) {
                 if (const auto& p = call.as<cuMemUnmap_params>(); call.isBeginning())
                     call.recorder.freeing(call.name, p.ptr, p.size);
             }},
            {"cuMemAddressReserve",
             [](const Call& call) {
                 if (call.hasSucceeded())
                     call.recorder.buffers().table().reserve(*call.as<cuMemAddressReserve_params>().ptr);
             }},
            {"cuMemAddressFree", [](const Call& call) {
                 if (call.hasSucceeded())
                     call.recorder.buffers().table().unreserve(call.as<CUdeviceptr>());
             }}};
}

} // namespace tb::agent
