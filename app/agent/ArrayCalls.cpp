#include "app/agent/Calls.h"

#include "model/Layout.h"

namespace tb::agent {
namespace {

void onCreate(const Call& call, const CUDA_ARRAY3D_DESCRIPTOR* raw, size_t levels, const CUarray* array,
              const CUmipmappedArray* mipmapped)
{
    if (raw == nullptr)
        return;
    const CaptureRecord descriptor =
        descriptorRecord({raw->Width, raw->Height, raw->Depth}, raw->Format, raw->NumChannels, raw->Flags, levels);
    if (call.isBeginning())
        call.recorder.makeRoom(descriptorOfRecord(descriptor).map(arrayBytes).value_or(0));
    else if (call.hasFailed())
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
    if (call.isBeginning() && call.name.ends_with("ObjectDestroy"))
        call.recorder.objectDestroying(call.name, call.name == "cuSurfObjectDestroy", call.as<CUtexObject>());
    else if (call.isBeginning())
        call.recorder.destroying(call.name, call.as<const void*>());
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

Handlers arrayHandlers()
{
    Handlers all = creationHandlers();
    for (const char* name : {"cuArrayDestroy", "cuMipmappedArrayDestroy", "cuTexObjectDestroy", "cuSurfObjectDestroy"})
        all[name] = onDestruction;
    return all;
}

} // namespace tb::agent
