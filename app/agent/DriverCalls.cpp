#include "app/agent/Calls.h"

#include "base/Stopwatch.h"

namespace tb::agent {
namespace {

void onCreate(const Call& call, const CUDA_ARRAY3D_DESCRIPTOR* raw, size_t levels, const CUarray* array,
              const CUmipmappedArray* mipmapped)
{
    if (call.isBeginning() || raw == nullptr)
        return;
    const CaptureRecord descriptor =
        descriptorRecord({raw->Width, raw->Height, raw->Depth}, raw->Format, raw->NumChannels, raw->Flags, levels);
    if (call.hasFailed())
        reportDriverFailure(call, "array", {{"descriptor", descriptor}});
    else
        call.recorder.created(call.name, descriptor, array != nullptr ? *array : nullptr,
                              mipmapped != nullptr ? *mipmapped : nullptr);
}

void onObjectCreate(const Call& call, const unsigned long long* object, const CUDA_RESOURCE_DESC* resource,
                    const CaptureRecord& settings)
{
    if (call.isBeginning() || resource == nullptr)
        return;
    CaptureRecord fields = call.recorder.describe(*resource);
    const bool isSurface = settings.is_null();
    if (!isSurface)
        fields["settings"] = settings;
    if (call.hasFailed())
        reportDriverFailure(call, isSurface ? "surface" : "texture", fields);
    else
        call.recorder.objectCreated(isSurface, *object, *resource, fields);
}

/// `stream` is null for a blocking call.
void onCopy(const Call& call, const CopyCall& copy, const CUstream* stream)
{
    thread_local Stopwatch stopwatch;
    thread_local CUevent start = nullptr;
    const double seconds = stopwatch.seconds();
    if (call.hasFailed() && (copy.source.type == CU_MEMORYTYPE_ARRAY || copy.target.type == CU_MEMORYTYPE_ARRAY))
        reportDriverFailure(call, "copy", call.recorder.describe(copy));
    CUstream on = call.streamFor(stream != nullptr ? *stream : nullptr);
    if (call.hasFailed() || !call.recorder.concerns(copy) || call.recorder.isCapturing(on)) {
        if (start != nullptr)
            driver().cuEventDestroy(std::exchange(start, nullptr));
        return;
    }
    if (!call.isBeginning())
        return call.recorder.copied(call.name, copy, on, std::exchange(start, nullptr), seconds);
    if (stream != nullptr && driver().cuEventCreate(&start, CU_EVENT_DEFAULT) == CUDA_SUCCESS)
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
    if constexpr (requires { p.Width; })
        copy.size = {p.Width * ElementBytes, p.Height, 1};
    else
        copy.size = {p.N * ElementBytes, 1, 1};
    onCopy(call, copy, streamOf(p));
}

template <class Sizes>
void onLaunch(const Call& call, const Sizes* sizes)
{
    if (call.isBeginning())
        call.recorder.launching();
    else if (call.hasSucceeded())
        call.recorder.launched(call.data.symbolName != nullptr ? call.data.symbolName : "unnamed kernel",
                               {{"grid", {sizes->gridDimX, sizes->gridDimY, sizes->gridDimZ}},
                                {"block", {sizes->blockDimX, sizes->blockDimY, sizes->blockDimZ}}},
                               call.streamFor(sizes->hStream), false);
}

void onGraphLaunch(const Call& call)
{
    if (call.isBeginning())
        call.recorder.launching();
    else if (call.hasSucceeded())
        call.recorder.launched("CUDA graph", CaptureRecord::object(),
                               call.streamFor(call.as<cuGraphLaunch_params>().hStream), true);
}

Handlers creationHandlers()
{
    return {{"cuArrayCreate",
             [](const Call& call) {
                 const auto& p = call.as<cuArrayCreate_v2_params>();
                 if (const CUDA_ARRAY_DESCRIPTOR* flat = p.pAllocateArray) {
                     const CUDA_ARRAY3D_DESCRIPTOR raw{flat->Width,  flat->Height,      0,
                                                       flat->Format, flat->NumChannels, 0};
                     onCreate(call, &raw, 0, p.pHandle, nullptr);
                 }
             }},
            {"cuArray3DCreate",
             [](const Call& call) {
                 const auto& p = call.as<cuArray3DCreate_v2_params>();
                 onCreate(call, p.pAllocateArray, 0, p.pHandle, nullptr);
             }},
            {"cuMipmappedArrayCreate",
             [](const Call& call) {
                 const auto& p = call.as<cuMipmappedArrayCreate_params>();
                 onCreate(call, p.pMipmappedArrayDesc, std::max(p.numMipmapLevels, 1U), nullptr, p.pHandle);
             }},
            {"cuMipmappedArrayGetLevel",
             [](const Call& call) {
                 if (const auto& p = call.as<cuMipmappedArrayGetLevel_params>(); call.hasSucceeded())
                     call.recorder.derived(*p.pLevelArray, p.hMipmappedArray, p.level, 0);
             }},
            {"cuArrayGetPlane",
             [](const Call& call) {
                 if (const auto& p = call.as<cuArrayGetPlane_params>(); call.hasSucceeded())
                     call.recorder.derived(*p.pPlaneArray, p.hArray, 0, p.planeIdx);
             }},
            {"cuTexObjectCreate",
             [](const Call& call) {
                 if (const auto& p = call.as<cuTexObjectCreate_params>(); p.pTexDesc != nullptr)
                     onObjectCreate(call, p.pTexObject, p.pResDesc, textureRecord(*p.pTexDesc, p.pResViewDesc));
             }},
            {"cuSurfObjectCreate", [](const Call& call) {
                 const auto& p = call.as<cuSurfObjectCreate_params>();
                 onObjectCreate(call, p.pSurfObject, p.pResDesc, nullptr);
             }}};
}

/// Each of these has what it destroys as its first parameter.
void onDestruction(const Call& call)
{
    if (!call.isBeginning())
        return;
    if (call.name.ends_with("ObjectDestroy"))
        call.recorder.objectDestroying(call.name, call.name == "cuSurfObjectDestroy", call.as<CUtexObject>());
    else if (call.name.ends_with("ArrayDestroy"))
        call.recorder.destroying(call.name, call.as<const void*>());
    else if (call.name.starts_with("cuMemFree"))
        call.recorder.freeing(call.name, call.as<CUdeviceptr>());
    else
        call.recorder.ending(call.name, false);
}

Handlers copyHandlers()
{
    const auto admitBatch = [](const Call& call) {
        call.recorder.log().admit(
            "Batched copies are not listed. What they change shows at the array's next snapshot.");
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
            {"cuMemcpyBatchAsync", admitBatch},
            {"cuMemcpy3DBatchAsync", admitBatch}};
}

Handlers streamHandlers()
{
    Handlers all;
    all["cuStreamBeginCapture"] = all["cuStreamBeginCaptureToGraph"] = [](const Call& call) {
        // Snapshots that were put off could not wait for the GPU during the capture.
        if (call.isBeginning())
            call.recorder.launching();
        call.recorder.streams().countCaptures(static_cast<int>(call.isBeginning()) -
                                              static_cast<int>(call.hasFailed()));
    };
    all["cuStreamEndCapture"] = [](const Call& call) {
        // These two failures end the capture too.
        if (call.hasSucceeded() || (call.hasFailed() && (call.status() == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                                                         call.status() == CUDA_ERROR_STREAM_CAPTURE_UNJOINED)))
            call.recorder.streams().countCaptures(-1);
    };
    if (driver().recordContextEvent != nullptr)
        return all;
    // The two begin with the same parameters.
    all["cuStreamCreate"] = all["cuStreamCreateWithPriority"] = [](const Call& call) {
        if (const auto& p = call.as<cuStreamCreate_params>();
            call.hasSucceeded() && (p.Flags & CU_STREAM_NON_BLOCKING) != 0)
            call.recorder.streams().created(*p.phStream);
    };
    all["cuStreamDestroy"] = [](const Call& call) {
        if (call.isBeginning())
            call.recorder.streams().destroying(call.as<CUstream>());
    };
    return all;
}

} // namespace

CaptureRecord textureRecord(const CUDA_TEXTURE_DESC& t, const CUDA_RESOURCE_VIEW_DESC* view)
{
    const auto bits = [](float value) { return texel::bitCast<std::uint32_t>(value); };
    const auto lod = [](float value) { return std::isnan(value) ? 0 : std::clamp(value, -1e6F, 1e6F); };
    CaptureRecord record{
        {"address", {t.addressMode[0], t.addressMode[1], t.addressMode[2]}},
        {"filter", t.filterMode},
        {"flags", t.flags},
        {"anisotropy", t.maxAnisotropy},
        {"mip_filter", t.mipmapFilterMode},
        {"mip_bias", lod(t.mipmapLevelBias)},
        {"min_lod", lod(t.minMipmapLevelClamp)},
        {"max_lod", lod(t.maxMipmapLevelClamp)},
        {"border_bits",
         {bits(t.borderColor[0]), bits(t.borderColor[1]), bits(t.borderColor[2]), bits(t.borderColor[3])}}};
    if (view != nullptr)
        record["view"] = {{"format", view->format},
                          {"width", view->width},
                          {"height", view->height},
                          {"depth", view->depth},
                          {"first_level", view->firstMipmapLevel},
                          {"last_level", view->lastMipmapLevel},
                          {"first_layer", view->firstLayer},
                          {"last_layer", view->lastLayer}};
    return record;
}

Handlers driverHandlers(const CaptureSettings& settings)
{
    Handlers all = creationHandlers();
    all.merge(copyHandlers());
    all.merge(streamHandlers());
    for (const char* name :
         {"cuArrayDestroy", "cuMipmappedArrayDestroy", "cuTexObjectDestroy", "cuSurfObjectDestroy", "cuMemFree",
          "cuMemFreeAsync", "cuCtxDestroy", "cuDevicePrimaryCtxReset", "cuDevicePrimaryCtxRelease"})
        all[name] = onDestruction;
    all["cuStreamSynchronize"] = all["cuCtxSynchronize"] = [](const Call& call) {
        if (call.hasSucceeded())
            call.recorder.logFinishedTimings();
    };
    if (settings.afterKernels) {
        all["cuLaunchKernel"] = [](const Call& call) { onLaunch(call, &call.as<cuLaunchKernel_params>()); };
        all["cuLaunchCooperativeKernel"] = [](const Call& call) {
            onLaunch(call, &call.as<cuLaunchCooperativeKernel_params>());
        };
        all["cuLaunchKernelEx"] = [](const Call& call) { onLaunch(call, call.as<cuLaunchKernelEx_params>().config); };
        all["cuGraphLaunch"] = onGraphLaunch;
    }
    return all;
}

} // namespace tb::agent
