#include "cuda/DeviceStorage.cuh"
#include "cuda/PixelTiles.cuh"

namespace tb::cuda {
namespace {

using texel::FetchCall;
using texel::FetchPoint;
using texel::Shape;

/// The texture's descriptor, not the template argument, decides whether the four words are integers or floats.
__device__ uint4 fetchTexture(const SampledObject& object, const FetchPoint& p)
{
    const cudaTextureObject_t texture = object.texture;
    const FetchCall call = object.method.call;
    const auto [x, y, z] = p.at;
    const auto flat = [](texel::Float3 v) { return make_float2(v.x, v.y); };
    const auto deep = [](texel::Float3 v) { return make_float4(v.x, v.y, v.z, 0); };
    if (call == FetchCall::Gather)
        return tex2Dgather<uint4>(texture, x, y, object.method.component);

#define TB_FETCH(family, dx, dy, ...)                                                                                  \
    call == FetchCall::Plain ? family<uint4>(texture, __VA_ARGS__)                                                     \
    : call == FetchCall::Lod ? family##Lod<uint4>(texture, __VA_ARGS__, p.lod)                                         \
                             : family##Grad<uint4>(texture, __VA_ARGS__, dx, dy)

    switch (object.shape) {
    case Shape::OneD: return TB_FETCH(tex1D, p.dx.x, p.dy.x, x);
    case Shape::ThreeD: return TB_FETCH(tex3D, deep(p.dx), deep(p.dy), x, y, z);
    case Shape::OneDLayered: return TB_FETCH(tex1DLayered, p.dx.x, p.dy.x, x, p.index);
    case Shape::TwoDLayered: return TB_FETCH(tex2DLayered, flat(p.dx), flat(p.dy), x, y, p.index);
    case Shape::Cubemap: return TB_FETCH(texCubemap, deep(p.dx), deep(p.dy), x, y, z);
    case Shape::CubemapLayered: return TB_FETCH(texCubemapLayered, deep(p.dx), deep(p.dy), x, y, z, p.index);
    case Shape::Linear: return tex1Dfetch<uint4>(texture, p.index);
    default: return TB_FETCH(tex2D, flat(p.dx), flat(p.dy), x, y);
    }
#undef TB_FETCH
}

template <class Element>
__device__ texel::Bits readSurface(const SampledObject& object, const FetchPoint& p)
{
    const cudaSurfaceObject_t surface =
        object.surfaces[texel::clampTo(texel::surfaceIndex(p.lod), 0, object.lastLevel)];
    const cudaSurfaceBoundaryMode mode = object.method.clampsSurface ? cudaBoundaryModeClamp : cudaBoundaryModeZero;
    const int x = texel::surfaceIndex(p.at.x) * static_cast<int>(sizeof(Element));
    const int y = texel::surfaceIndex(p.at.y);
    const int z = texel::surfaceIndex(p.at.z);
    Element element;
    switch (object.shape) {
    case Shape::OneD: element = surf1Dread<Element>(surface, x, mode); break;
    case Shape::ThreeD: element = surf3Dread<Element>(surface, x, y, z, mode); break;
    case Shape::OneDLayered: element = surf1DLayeredread<Element>(surface, x, p.index, mode); break;
    case Shape::TwoDLayered: element = surf2DLayeredread<Element>(surface, x, y, p.index, mode); break;
    case Shape::Cubemap: element = surfCubemapread<Element>(surface, x, y, z, mode); break;
    case Shape::CubemapLayered:
        element = surfCubemapLayeredread<Element>(surface, x, y, p.index * texel::kCubeFaces + z, mode);
        break;
    default: element = surf2Dread<Element>(surface, x, y, mode);
    }
    texel::Bits bits{};
    memcpy(&bits, &element, sizeof element);
    return bits;
}

__device__ __noinline__ texel::Bits sampleOne(const SampledObject& object, const FetchPoint& point)
{
    if (object.method.call != FetchCall::Surface)
        return texel::bitCast<texel::Bits>(fetchTexture(object, point));
    switch (object.elementBytes) {
    case 1: return readSurface<unsigned char>(object, point);
    case 2: return readSurface<unsigned short>(object, point);
    case 4: return readSurface<unsigned>(object, point);
    case 8: return readSurface<uint2>(object, point);
    default: return readSurface<uint4>(object, point);
    }
}

__global__ void sampleAll(const TB_GRID_CONSTANT SampledObject object, const FetchPoint* points, texel::Bits* words,
                          size_t count)
{
    const size_t index = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count)
        words[index] = sampleOne(object, points[index]);
}

__global__ void drawSampledPanels(const TB_GRID_CONSTANT SampledObject object,
                                  const TB_GRID_CONSTANT texel::SampledDrawing drawing,
                                  const texel::Panel* __restrict__ panels, const TB_GRID_CONSTANT DeviceFrame frame)
{
    const texel::Panel& panel = panels[blockIdx.z];
    drawOwnPixel(panel.area, frame, [&](int x, int y, const texel::Pixel& /*below*/) {
        const FetchPoint point = drawing.pointAt(panel, static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
        return frame.tone(drawing.valueOf(sampleOne(object, point), frame.tone), x, y,
                          [&](float at) { return frame.tone.curve(at); });
    });
}

} // namespace

LaunchStatus launchSample(const SampledObject& object, const FetchPoint* points, texel::Bits* words, size_t count)
{
    constexpr unsigned kThreads = 256;
    sampleAll<<<static_cast<unsigned>((count + kThreads - 1) / kThreads), kThreads>>>(object, points, words, count);
    return lastLaunchError();
}

LaunchStatus launchSampledPanels(const SampledObject& object, const texel::SampledDrawing& drawing,
                                 const DevicePanels& panels, const DeviceFrame& frame)
{
    drawSampledPanels<<<tilesOver(panels.grid), dim3(kTileSide, kTileSide)>>>(object, drawing, panels.panels, frame);
    return lastLaunchError();
}

} // namespace tb::cuda
