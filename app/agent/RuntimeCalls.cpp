#include "app/agent/Calls.h"

#include <cstring>

namespace tb::agent {
namespace {

/// Set while this thread is in one of the runtime calls below. It holds the fields of a driver call that failed there.
thread_local std::optional<CaptureRecord> withinRuntime;

thread_local size_t allocatedDepth = 1;

std::string runtimeErrorName(int status)
{
#define TB_ERROR(name) {name, #name}
    static const std::map<int, const char*> names{TB_ERROR(cudaErrorInvalidValue),
                                                  TB_ERROR(cudaErrorMemoryAllocation),
                                                  TB_ERROR(cudaErrorInvalidPitchValue),
                                                  TB_ERROR(cudaErrorInvalidChannelDescriptor),
                                                  TB_ERROR(cudaErrorInvalidMemcpyDirection),
                                                  TB_ERROR(cudaErrorInvalidFilterSetting),
                                                  TB_ERROR(cudaErrorInvalidNormSetting),
                                                  TB_ERROR(cudaErrorInvalidResourceHandle),
                                                  TB_ERROR(cudaErrorNotSupported)};
#undef TB_ERROR
    // From 700 on, the two APIs number their errors alike.
    return names.contains(status) ? names.at(status)
                                  : fmt::format("error {}{}", status,
                                                status >= 700 ? ", " + errorName(static_cast<CUresult>(status)) : "");
}

/// `describe` gives the fields from the runtime's own parameters.
void onRuntimeCall(const Call& call, std::string_view subject, const std::function<CaptureRecord()>& describe)
{
    const std::optional<CaptureRecord> fromDriver =
        std::exchange(withinRuntime, call.isBeginning() ? std::optional(CaptureRecord()) : std::nullopt);
    if (!call.hasFailed())
        return;
    CaptureRecord fields = fromDriver && !fromDriver->is_null() ? *fromDriver : describe();
    if (fields.is_null())
        return;
    fields["subject"] = subject;
    call.recorder.failed(call.name, runtimeErrorName(call.status()), fields);
}

CaptureRecord channelsRecord(const cudaChannelFormatDesc& channels)
{
    return {channels.x, channels.y, channels.z, channels.w, channels.f};
}

void onRuntimeCreate(const Call& call, const cudaChannelFormatDesc* channels, cudaExtent extent, unsigned flags,
                     size_t levels)
{
    onRuntimeCall(call, "array", [&]() -> CaptureRecord {
        return {{"descriptor", descriptorRecord({extent.width, extent.height, extent.depth}, CU_AD_FORMAT_UNSIGNED_INT8,
                                                4, flags, levels)},
                {"channel_desc", channelsRecord(channels != nullptr ? *channels : cudaChannelFormatDesc{})}};
    });
}

CaptureRecord runtimeResourceRecord(const Call& call, const cudaResourceDesc* resource)
{
    if (resource == nullptr)
        return CaptureRecord::object();
    if (resource->resType == cudaResourceTypeArray || resource->resType == cudaResourceTypeMipmappedArray) {
        CUDA_RESOURCE_DESC raw{static_cast<CUresourcetype>(resource->resType)};
        raw.res.array.hArray = reinterpret_cast<CUarray>(resource->res.array.array);
        return call.recorder.describe(raw);
    }
    return {{"channel_desc", channelsRecord(resource->res.linear.desc)}};
}

CaptureRecord runtimeTextureRecord(const cudaTextureDesc& t, const cudaResourceViewDesc* view)
{
    CUDA_TEXTURE_DESC raw{};
    std::ranges::transform(t.addressMode, raw.addressMode,
                           [](cudaTextureAddressMode mode) { return static_cast<CUaddress_mode>(mode); });
    raw.filterMode = static_cast<CUfilter_mode>(t.filterMode);
    raw.mipmapFilterMode = static_cast<CUfilter_mode>(t.mipmapFilterMode);
    raw.flags = (t.readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
                (t.normalizedCoords != 0 ? CU_TRSF_NORMALIZED_COORDINATES : 0) | (t.sRGB != 0 ? CU_TRSF_SRGB : 0) |
                (t.seamlessCubemap != 0 ? CU_TRSF_SEAMLESS_CUBEMAP : 0);
    // The two structures have the same fields.
    CUDA_RESOURCE_VIEW_DESC rawView{};
    if (view != nullptr)
        std::memcpy(&rawView, view, offsetof(CUDA_RESOURCE_VIEW_DESC, reserved));
    return textureRecord(raw, view != nullptr ? &rawView : nullptr);
}

/// Positions in an array count its elements, as does the width where either end is one.
CaptureRecord runtime3dCopyRecord(const Call& call, const cudaMemcpy3DParms* p)
{
    if (p == nullptr || (p->srcArray == nullptr && p->dstArray == nullptr))
        return nullptr;
    size_t element = 1;
    const auto sideOf = [&](cudaArray_t handle, cudaPos at, cudaPitchedPtr memory) -> CopySide {
        auto* array = reinterpret_cast<CUarray>(handle);
        if (array == nullptr)
            return {CU_MEMORYTYPE_UNIFIED, nullptr, 0, at.x, at.y, at.z, memory.pitch, memory.ysize};
        element = std::max<size_t>(call.recorder.elementBytes(array), 1);
        return {CU_MEMORYTYPE_ARRAY, array, 0, at.x * element, at.y, at.z};
    };
    CopyCall copy{sideOf(p->srcArray, p->srcPos, p->srcPtr), sideOf(p->dstArray, p->dstPos, p->dstPtr)};
    copy.size = {p->extent.width * element, p->extent.height, p->extent.depth};
    return call.recorder.describe(copy);
}

template <class Parameters, bool IsUpload>
void onRuntime2dCopy(const Call& call)
{
    onRuntimeCall(call, "copy", [&] {
        const auto& p = call.as<Parameters>();
        const auto inArray = [&](cudaArray_const_t array) {
            return CopySide{CU_MEMORYTYPE_ARRAY, reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array)), 0,
                            p.wOffset, p.hOffset};
        };
        if constexpr (IsUpload)
            return call.recorder.describe(
                {{.type = CU_MEMORYTYPE_UNIFIED, .pitch = p.spitch}, inArray(p.dst), {p.width, p.height, 1}});
        else
            return call.recorder.describe(
                {inArray(p.src), {.type = CU_MEMORYTYPE_UNIFIED, .pitch = p.dpitch}, {p.width, p.height, 1}});
    });
}

} // namespace

void reportDriverFailure(const Call& call, std::string_view subject, CaptureRecord fields)
{
    fields["subject"] = subject;
    if (withinRuntime)
        withinRuntime = std::move(fields);
    else
        call.recorder.failed(call.name, errorName(static_cast<CUresult>(call.status())), fields);
}

size_t depthBeingAllocated()
{
    return allocatedDepth;
}

Handlers runtimeHandlers()
{
    // The asynchronous calls have the same parameters, and then a stream.
    const auto on3dCopy = [](const Call& call) {
        onRuntimeCall(call, "copy", [&] { return runtime3dCopyRecord(call, call.as<cudaMemcpy3D_v3020_params>().p); });
    };
    const auto onUpload = onRuntime2dCopy<cudaMemcpy2DToArray_v3020_params, true>;
    const auto onReadBack = onRuntime2dCopy<cudaMemcpy2DFromArray_v3020_params, false>;
    return {{"cudaMallocArray",
             [](const Call& call) {
                 const auto& p = call.as<cudaMallocArray_v3020_params>();
                 onRuntimeCreate(call, p.desc, {p.width, p.height, 0}, p.flags, 0);
             }},
            {"cudaMalloc3DArray",
             [](const Call& call) {
                 const auto& p = call.as<cudaMalloc3DArray_v3020_params>();
                 onRuntimeCreate(call, p.desc, p.extent, p.flags, 0);
             }},
            {"cudaMallocMipmappedArray",
             [](const Call& call) {
                 const auto& p = call.as<cudaMallocMipmappedArray_v5000_params>();
                 onRuntimeCreate(call, p.desc, p.extent, p.flags, std::max(p.numLevels, 1U));
             }},
            {"cudaCreateTextureObject",
             [](const Call& call) {
                 onRuntimeCall(call, "texture", [&] {
                     const auto& p = call.as<cudaCreateTextureObject_v5000_params>();
                     CaptureRecord fields = runtimeResourceRecord(call, p.pResDesc);
                     fields["settings"] =
                         runtimeTextureRecord(p.pTexDesc != nullptr ? *p.pTexDesc : cudaTextureDesc{}, p.pResViewDesc);
                     return fields;
                 });
             }},
            {"cudaCreateSurfaceObject",
             [](const Call& call) {
                 onRuntimeCall(call, "surface", [&] {
                     return runtimeResourceRecord(call, call.as<cudaCreateSurfaceObject_v5000_params>().pResDesc);
                 });
             }},
            {"cudaMalloc3D",
             [](const Call& call) {
                 allocatedDepth = call.isBeginning() ? call.as<cudaMalloc3D_v3020_params>().extent.depth : 1;
             }},
            {"cudaMemcpy3D", on3dCopy},
            {"cudaMemcpy3DAsync", on3dCopy},
            {"cudaMemcpy2DToArray", onUpload},
            {"cudaMemcpy2DToArrayAsync", onUpload},
            {"cudaMemcpy2DFromArray", onReadBack},
            {"cudaMemcpy2DFromArrayAsync", onReadBack}};
}

} // namespace tb::agent
