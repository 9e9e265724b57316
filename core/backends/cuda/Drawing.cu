#include "cuda/DeviceStorage.cuh"
#include "texel/Coordinates.h"

namespace tb::cuda {
namespace {

using texel::Float4;
using texel::Shape;

/// The texture's descriptor, not the template argument, decides whether the four words are integers or floats.
__device__ uint4 fetchWords(const DeviceTexture& texture, const Float4& at)
{
    const int layer = static_cast<int>(at[3]);
    const float x = at[0] * texture.scale.x;
    const float y = at[1] * texture.scale.y;
    const float z = at[2] * texture.scale.z;
    const cudaTextureObject_t object = texture.object;
    switch (texture.shape) {
    case Shape::OneD: return tex1DLod<uint4>(object, x, texture.level);
    case Shape::TwoD: return tex2DLod<uint4>(object, x, y, texture.level);
    case Shape::ThreeD: return tex3DLod<uint4>(object, x, y, z, texture.level);
    case Shape::OneDLayered: return tex1DLayeredLod<uint4>(object, x, layer, texture.level);
    case Shape::TwoDLayered: return tex2DLayeredLod<uint4>(object, x, y, layer, texture.level);
    case Shape::Cubemap: return texCubemapLod<uint4>(object, at[0], at[1], at[2], texture.level);
    default: return texCubemapLayeredLod<uint4>(object, at[0], at[1], at[2], layer, texture.level);
    }
}

__device__ __noinline__ Float4 fetchYuv(const DeviceTexture& texture, Float4 at)
{
    const texel::Source<const texel::LinearStorage&> source{texture.linear, texture.format, texture.size};
    return texel::fetchDecoded(source, texture.yuv, texel::texelAtCoordinate(at, texture.shape, texture.size));
}

__device__ Float4 fetchValue(const DeviceTexture& texture, const Float4& at)
{
    const texel::Encoding encoding = texture.format.encoding;
    if (encoding == texel::Encoding::Yuv)
        return fetchYuv(texture, at);
    const auto words = texel::bitCast<texel::Bits>(fetchWords(texture, at));
    if (!texel::isInteger(encoding))
        return texel::bitCast<Float4>(words);
    return texel::unpack<float>(texel::isSignedInteger(encoding) ? texel::Encoding::I32 : texel::Encoding::U32, words);
}

__global__ void fetchAll(const __grid_constant__ DeviceTexture texture, const Float4* coordinates, Float4* values,
                         size_t count)
{
    const size_t index = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count)
        values[index] = fetchValue(texture, coordinates[index]);
}

__global__ void drawPanel(const __grid_constant__ DeviceTexture texture, const __grid_constant__ texel::Panel panel,
                          const __grid_constant__ texel::Tone tone, texel::Pixel* frame, int frameWidth)
{
    const int x = panel.area.left + static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = panel.area.top + static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (!panel.area.contains(x, y))
        return;
    const auto fetch = [&](texel::Int3 at) {
        return fetchValue(texture, texel::centerOf(at, texture.shape, texture.size));
    };
    frame[static_cast<size_t>(y) * frameWidth + x] = tone(panel.valueAt(fetch, x, y), x, y);
}

} // namespace

const char* launchFetch(const DeviceTexture& texture, const Float4* coordinates, Float4* values, size_t count)
{
    constexpr unsigned kThreads = 256;
    fetchAll<<<static_cast<unsigned>((count + kThreads - 1) / kThreads), kThreads>>>(texture, coordinates, values,
                                                                                     count);
    return lastLaunchError();
}

const char* launchPanel(const DeviceTexture& texture, const texel::Panel& panel, const texel::Tone& tone,
                        texel::Pixel* frame, int frameWidth)
{
    const dim3 block(16, 16);
    const dim3 grid((panel.area.right - panel.area.left + block.x - 1) / block.x,
                    (panel.area.bottom - panel.area.top + block.y - 1) / block.y);
    drawPanel<<<grid, block>>>(texture, panel, tone, frame, frameWidth);
    return lastLaunchError();
}

} // namespace tb::cuda
