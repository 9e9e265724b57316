#include "app/agent/Calls.h"

#include "base/Stopwatch.h"

namespace tb::agent {
namespace {

/// `stream` is null for a blocking call.
void onCopy(const Call& call, const CopyCall& copy, const CUstream* stream)
{
    thread_local Stopwatch stopwatch;
    thread_local CUevent start = nullptr;
    const double seconds = stopwatch.seconds();
    if (call.hasFailed() && (copy.source.type == CU_MEMORYTYPE_ARRAY || copy.target.type == CU_MEMORYTYPE_ARRAY))
        reportDriverFailure(call, "copy", call.recorder.describe(copy));
    CUstream on = call.streamFor(stream != nullptr ? *stream : nullptr);
    if (call.hasFailed() || call.recorder.isCapturing(on)) {
        if (start != nullptr)
            driver().cuEventDestroy(std::exchange(start, nullptr));
        return;
    }
    if (!call.isBeginning())
        return call.recorder.copied(call.name, copy, on, std::exchange(start, nullptr), seconds);
    call.recorder.buffers().copying(copy);
    call.during = During::Unwatched;
    if (stream != nullptr && call.recorder.lists(copy) &&
        driver().cuEventCreate(&start, CU_EVENT_DEFAULT) == CUDA_SUCCESS)
        driver().cuEventRecord(start, on);
    stopwatch = {};
}

template <class Parameters>
const CUstream* streamOf(const Parameters& parameters)
{
    if constexpr (requires { parameters.hStream; })
        return &parameters.hStream;
    return nullptr;
}

/// For the 2D, 3D and peer copies, whose structures share their names.
template <class Parameters>
void onBoxCopy(const Call& call)
{
    const auto& p = call.as<Parameters>();
    if (p.pCopy == nullptr)
        return;
    const auto& c = *p.pCopy;
    CopyCall copy{{c.srcMemoryType, c.srcArray, c.srcDevice, c.srcXInBytes, c.srcY, 0, c.srcPitch},
                  {c.dstMemoryType, c.dstArray, c.dstDevice, c.dstXInBytes, c.dstY, 0, c.dstPitch},
                  {c.WidthInBytes, c.Height, 1}};
    if constexpr (requires { c.Depth; }) {
        std::tie(copy.source.z, copy.source.rows, copy.target.z, copy.target.rows) =
            std::tie(c.srcZ, c.srcHeight, c.dstZ, c.dstHeight);
        copy.size.depth = c.Depth;
    }
    onCopy(call, copy, streamOf(p));
}

/// For the copies of one run of bytes, whose parameters' names tell their ends.
template <class Parameters>
void onRunCopy(const Call& call)
{
    const auto& p = call.as<Parameters>();
    CopyCall copy{{}, {}, {p.ByteCount, 1, 1}};
    if constexpr (requires { p.srcArray; })
        copy.source = {CU_MEMORYTYPE_ARRAY, p.srcArray, 0, p.srcOffset};
    else if constexpr (requires { p.srcDevice; })
        copy.source = {CU_MEMORYTYPE_DEVICE, nullptr, p.srcDevice};
    if constexpr (requires { p.dstArray; })
        copy.target = {CU_MEMORYTYPE_ARRAY, p.dstArray, 0, p.dstOffset};
    else if constexpr (requires { p.dstDevice; })
        copy.target = {CU_MEMORYTYPE_DEVICE, nullptr, p.dstDevice};
    if constexpr (requires { p.src; })
        copy = {{CU_MEMORYTYPE_UNIFIED, nullptr, p.src}, {CU_MEMORYTYPE_UNIFIED, nullptr, p.dst}, copy.size};
    onCopy(call, copy, streamOf(p));
}

template <class Parameters, size_t ElementBytes>
void onMemset(const Call& call)
{
    const auto& p = call.as<Parameters>();
    CopyCall copy{{CUmemorytype{}}, {CU_MEMORYTYPE_DEVICE, nullptr, p.dstDevice}};
    if constexpr (requires { p.Width; }) {
        copy.size = {p.Width * ElementBytes, p.Height, 1};
        copy.target.pitch = p.dstPitch;
    } else {
        copy.size = {p.N * ElementBytes, 1, 1};
    }
    onCopy(call, copy, streamOf(p));
}

} // namespace

Handlers copyHandlers()
{
    const auto admitBatch = [](const Call& call) {
        call.recorder.log().noteUnrecorded(
            "Batched copies are not listed. What they change shows at the next snapshot.");
        call.recorder.noteAllWritten(nullptr);
        call.during = During::Unwatched;
    };
    return {{"cuMemcpy2D", onBoxCopy<cuMemcpy2D_v2_params>},
            {"cuMemcpy2DUnaligned", onBoxCopy<cuMemcpy2DUnaligned_v2_params>},
            {"cuMemcpy2DAsync", onBoxCopy<cuMemcpy2DAsync_v2_params>},
            {"cuMemcpy3D", onBoxCopy<cuMemcpy3D_v2_params>},
            {"cuMemcpy3DAsync", onBoxCopy<cuMemcpy3DAsync_v2_params>},
            {"cuMemcpy3DPeer", onBoxCopy<cuMemcpy3DPeer_params>},
            {"cuMemcpy3DPeerAsync", onBoxCopy<cuMemcpy3DPeerAsync_params>},
            {"cuMemcpy", onRunCopy<cuMemcpy_params>},
            {"cuMemcpyAsync", onRunCopy<cuMemcpyAsync_params>},
            {"cuMemcpyHtoD", onRunCopy<cuMemcpyHtoD_v2_params>},
            {"cuMemcpyDtoH", onRunCopy<cuMemcpyDtoH_v2_params>},
            {"cuMemcpyDtoD", onRunCopy<cuMemcpyDtoD_v2_params>},
            {"cuMemcpyHtoA", onRunCopy<cuMemcpyHtoA_v2_params>},
            {"cuMemcpyAtoH", onRunCopy<cuMemcpyAtoH_v2_params>},
            {"cuMemcpyDtoA", onRunCopy<cuMemcpyDtoA_v2_params>},
            {"cuMemcpyAtoD", onRunCopy<cuMemcpyAtoD_v2_params>},
            {"cuMemcpyAtoA", onRunCopy<cuMemcpyAtoA_v2_params>},
            {"cuMemcpyHtoDAsync", onRunCopy<cuMemcpyHtoDAsync_v2_params>},
            {"cuMemcpyDtoHAsync", onRunCopy<cuMemcpyDtoHAsync_v2_params>},
            {"cuMemcpyDtoDAsync", onRunCopy<cuMemcpyDtoDAsync_v2_params>},
            {"cuMemcpyHtoAAsync", onRunCopy<cuMemcpyHtoAAsync_v2_params>},
            {"cuMemcpyAtoHAsync", onRunCopy<cuMemcpyAtoHAsync_v2_params>},
            {"cuMemsetD8", onMemset<cuMemsetD8_v2_params, 1>},
            {"cuMemsetD32", onMemset<cuMemsetD32_v2_params, 4>},
            {"cuMemsetD2D8", onMemset<cuMemsetD2D8_v2_params, 1>},
            {"cuMemsetD8Async", onMemset<cuMemsetD8Async_params, 1>},
            {"cuMemsetD32Async", onMemset<cuMemsetD32Async_params, 4>},
            {"cuMemsetD2D8Async", onMemset<cuMemsetD2D8Async_params, 1>},
            {"cuMemsetD16", onMemset<cuMemsetD16_v2_params, 2>},
            {"cuMemsetD2D16", onMemset<cuMemsetD2D16_v2_params, 2>},
            {"cuMemsetD2D32", onMemset<cuMemsetD2D32_v2_params, 4>},
            {"cuMemsetD16Async", onMemset<cuMemsetD16Async_params, 2>},
            {"cuMemsetD2D16Async", onMemset<cuMemsetD2D16Async_params, 2>},
            {"cuMemsetD2D32Async", onMemset<cuMemsetD2D32Async_params, 4>},
            {"cuMemcpyPeer", onRunCopy<cuMemcpyPeer_params>},
            {"cuMemcpyPeerAsync", onRunCopy<cuMemcpyPeerAsync_params>},
            {"cuMemcpyBatchAsync", admitBatch},
            {"cuMemcpy3DBatchAsync", admitBatch}};
}

} // namespace tb::agent
