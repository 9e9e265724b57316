#include "cuda/DeviceStorage.cuh"

#include "cuda/PixelTiles.cuh"
#include "texel/Coordinates.h"
#include "texel/view/Shade.h"
#include "texel/view/Volume.h"

namespace tb::cuda {
namespace {

using texel::Float4;
using texel::Shape;

__device__ __noinline__ Float4 fetchYuv(const DeviceTexture& texture, texel::Int3 size, Float4 at)
{
    const texel::Source<const texel::LinearStorage&> source{texture.linear, texture.format, size};
    return texel::fetchDecoded(source, texture.yuv, texel::texelAtCoordinate(at, texture.shape, size));
}

/// Point-filtered fetches from one level.
struct LevelFetcher {
    const DeviceTexture& texture;
    Shape shape; ///< The texture's, as a constant where the kernel knows it.
    texel::Int3 size;
    float level;
    texel::Float3 scale{1, 1, 1}; ///< From texels to the texture's coordinates.
    const texel::Tone* tone;      ///< Where drawing.

    __device__ LevelFetcher(const DeviceTexture& whole, Shape knownShape, int index, texel::Int3 levelSize,
                            const texel::Tone* drawnWith = nullptr)
        : texture(whole), shape(knownShape), size(levelSize), level(static_cast<float>(index)), tone(drawnWith)
    {
        if (texture.normalizedCoordinates)
            scale = {1.F / static_cast<float>(size.x), 1.F / static_cast<float>(size.y),
                     1.F / static_cast<float>(size.z)};
    }

    __device__ Float4 operator()(texel::Int3 at) const
    {
        // A float does not hold every index of linear memory.
        if (shape == Shape::Linear)
            return valueOf(tex1Dfetch<uint4>(texture.object, at.x));
        return valueAt(texel::centerOf(at, shape, size));
    }

    /// The stored bits of a texel of a plain format, recovered from what a fetch returns.
    __device__ texel::Bits bitsAt(texel::Int3 at) const
    {
        const texel::Encoding encoding = texture.format.encoding;
        auto fields = texel::bitCast<texel::Bits>(shape == Shape::Linear ? tex1Dfetch<uint4>(texture.object, at.x)
                                                                         : wordsAt(texel::centerOf(at, shape, size)));
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            const auto value = texel::bitCast<float>(fields[c]);
            if (c >= texture.format.channels)
                fields[c] = 0;
            else if (encoding == texel::Encoding::F16)
                fields[c] = texel::floatToHalf(value);
            else if (texel::isNormalized(encoding))
                fields[c] = static_cast<std::uint32_t>(
                    __float2int_rn(value * static_cast<float>(texel::fullScaleCode(encoding, c))));
        }
        return texel::packFields(encoding, fields);
    }

    __device__ Float4 valueAt(const Float4& at) const
    {
        const texel::Encoding encoding = texture.format.encoding;
        if (shape != Shape::ThreeD && encoding == texel::Encoding::Yuv)
            return fetchYuv(texture, size, at);
        return valueOf(wordsAt(at));
    }

    __device__ Float4 valueOf(uint4 fetched) const
    {
        const texel::Encoding encoding = texture.format.encoding;
        const auto words = texel::bitCast<texel::Bits>(fetched);
        if (!texel::isInteger(encoding))
            return texel::bitCast<Float4>(words);
        if (tone != nullptr && tone->origin != 0)
            return tone->fromIntegers(words, texel::isSignedInteger(encoding));
        return texel::unpack<float>(texel::isSignedInteger(encoding) ? texel::Encoding::I32 : texel::Encoding::U32,
                                    words);
    }

    /// The texture's descriptor, not the template argument, decides whether the four words are integers or floats.
    __device__ uint4 wordsAt(const Float4& at) const
    {
        const int layer = static_cast<int>(at[3]);
        const float x = at[0] * scale.x;
        const float y = at[1] * scale.y;
        const cudaTextureObject_t object = texture.object;
        switch (shape) {
        case Shape::OneD: return tex1DLod<uint4>(object, x, level);
        case Shape::Linear: return tex1Dfetch<uint4>(object, static_cast<int>(at[0]));
        case Shape::Pitch2D:
        case Shape::TwoD: return tex2DLod<uint4>(object, x, y, level);
        case Shape::ThreeD: return tex3DLod<uint4>(object, x, y, at[2] * scale.z, level);
        case Shape::OneDLayered: return tex1DLayeredLod<uint4>(object, x, layer, level);
        case Shape::TwoDLayered: return tex2DLayeredLod<uint4>(object, x, y, layer, level);
        case Shape::Cubemap: return texCubemapLod<uint4>(object, at[0], at[1], at[2], level);
        default: return texCubemapLayeredLod<uint4>(object, at[0], at[1], at[2], layer, level);
        }
    }
};

/// Floats as words that are in the same order, and the way back.
__device__ unsigned orderedWord(float value)
{
    const unsigned bits = __float_as_uint(value);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

__device__ float fromOrderedWord(unsigned word)
{
    return __uint_as_float(word >> 31 != 0 ? word & ~(1U << 31) : ~word);
}

/// The grid's layers run through the panels for each part of the search.
__device__ __forceinline__ const texel::Panel& ownPanel(const DevicePanels& panels)
{
    return panels.panels[blockIdx.z % panels.grid.z];
}

dim3 gridOver(const DevicePanels& panels)
{
    return tilesOver({panels.grid.x, panels.grid.y, panels.grid.z * panels.search.count});
}

template <class Fetcher, class Curve>
__device__ __forceinline__ texel::Pixel shadeOwnPixel(const DevicePanels& panels, const DeviceFrame& frame,
                                                      const Fetcher& fetch, const Curve& levelAt, int x, int y)
{
    const texel::Panel& panel = ownPanel(panels);
    const SharedSearch& search = panels.search;
    return texel::shadePixel(panel, frame.tone, fetch, levelAt, x, y, [&](texel::PixelRect texels) {
        const size_t word = 2 * (static_cast<size_t>(y) * frame.width + x);
        if (search.first == search.parts)
            return texel::SearchResult{search.found[word], fromOrderedWord(search.found[word + 1])};
        const auto keepOwnPart = [&](int& start, int& end) {
            const int length = (end - start + search.parts - 1) / search.parts;
            start += (search.first + static_cast<int>(blockIdx.z) / panels.grid.z) * length;
            end = min(end, start + length);
        };
        if (texels.right - texels.left > texels.bottom - texels.top)
            keepOwnPart(texels.left, texels.right);
        else
            keepOwnPart(texels.top, texels.bottom);
        const texel::SearchResult own = texel::searchTexels(panel, frame.tone, fetch, texels);
        if (search.parts > 1) {
            atomicOr(&search.found[word], own.marks);
            atomicMax(&search.found[word + 1], orderedWord(own.largest));
        }
        return own;
    });
}

__global__ void fetchAll(const TB_GRID_CONSTANT DeviceTexture texture, int level, texel::Int3 size,
                         const Float4* coordinates, Float4* values, size_t count)
{
    const size_t index = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count)
        values[index] = LevelFetcher(texture, texture.shape, level, size).valueAt(coordinates[index]);
}

/// Left to itself, the compiler takes just too many registers for a third block on each multiprocessor.
__global__ void __launch_bounds__(kTileSide* kTileSide, 3)
    drawPanels(const TB_GRID_CONSTANT DeviceTexture texture, const TB_GRID_CONSTANT DevicePanels panels,
               const TB_GRID_CONSTANT DeviceFrame frame)
{
    const texel::Panel& panel = ownPanel(panels);
    drawOwnPixel(panel.area, frame, [&](int x, int y, const texel::Pixel& /*below*/) {
        const auto levelAt = [&](float at) { return frame.tone.curve(at); };
        return shadeOwnPixel(panels, frame, LevelFetcher(texture, texture.shape, panel.level, panel.size, &frame.tone),
                             levelAt, x, y);
    });
}

__global__ void drawVolume(const TB_GRID_CONSTANT DeviceTexture texture, const TB_GRID_CONSTANT texel::Panel panel,
                           const TB_GRID_CONSTANT DeviceFrame frame)
{
    drawOwnPixel(panel.area, frame, [&](int x, int y, const texel::Pixel& below) {
        const auto levelAt = [&](float at) { return frame.tone.curve(at); };
        return texel::traceVolume(panel, frame.tone,
                                  LevelFetcher(texture, Shape::ThreeD, panel.level, panel.size, &frame.tone), levelAt,
                                  x, y, below);
    });
}

// The next four stay out of line, because the drawing code calls them from many places.

/// The panel is flat, and then of this level, or looks around a cube whose finest level has `side` texels.
__device__ __noinline__ Float4 fetchInLevel(const DeviceTexture& texture, const texel::Panel& panel, int side,
                                            int level, texel::Int3 at)
{
    const int across = max(side >> level, 1);
    const texel::Int3 size = level == panel.level ? panel.size : texel::Int3{across, across, panel.size.z};
    return LevelFetcher(texture, texture.shape, level, size)(at);
}

__device__ __noinline__ texel::Bits loadOperand(const DevicePair& pair, int side, const texel::Panel& panel,
                                                texel::Int3 at)
{
    const DeviceTexture& texture = pair.textures[side];
    if (texture.object != 0)
        return LevelFetcher(texture, texture.shape, panel.level, panel.size).bitsAt(at);
    const texel::Source<const texel::LinearStorage&> copy{texture.linear, texture.format, panel.size};
    return pair.subtraction.operands[side].load(copy, at);
}

__device__ __noinline__ float distanceAt(const DevicePair& pair, const texel::Panel& panel, texel::Int3 at)
{
    return pair.subtraction.distanceAt(
        at, panel.size, [&](int side, texel::Int3 place) { return loadOperand(pair, side, panel, place); });
}

__device__ __noinline__ float levelOnCurve(const texel::Tone& tone, float position)
{
    return tone.curve(position);
}

__global__ void __launch_bounds__(kTileSide* kTileSide)
    drawDifference(const TB_GRID_CONSTANT DevicePair pair, const TB_GRID_CONSTANT DevicePanels panels,
                   const TB_GRID_CONSTANT DeviceFrame frame)
{
    const texel::Panel& panel = ownPanel(panels);
    drawOwnPixel(panel.area, frame, [&](int x, int y, const texel::Pixel& below) {
        const auto fetch = [&](texel::Int3 at) { return Float4{{distanceAt(pair, panel, at)}}; };
        const auto levelAt = [&](float at) { return levelOnCurve(frame.tone, at); };
        return texel::isThroughVolume(panel.projection)
                   ? texel::traceVolume(panel, frame.tone, fetch, levelAt, x, y, below)
                   : shadeOwnPixel(panels, frame, fetch, levelAt, x, y);
    });
}

__global__ void __launch_bounds__(kTileSide* kTileSide)
    drawLit(const TB_GRID_CONSTANT DeviceTexture texture, const TB_GRID_CONSTANT texel::Lighting lighting,
            const TB_GRID_CONSTANT DevicePanels panels, const TB_GRID_CONSTANT DeviceFrame frame)
{
    const texel::Panel& panel = ownPanel(panels);
    drawOwnPixel(panel.area, frame, [&](int x, int y, const texel::Pixel& below) {
        const auto fetch = [&](int level, texel::Int3 at) {
            return fetchInLevel(texture, panel, lighting.spheres.side, level, at);
        };
        return lighting.shade(panel, frame.tone, fetch, x, y, below);
    });
}

} // namespace

LaunchStatus launchFetch(const DeviceTexture& texture, int level, texel::Int3 size, const Float4* coordinates,
                         Float4* values, size_t count)
{
    constexpr unsigned kThreads = 256;
    fetchAll<<<static_cast<unsigned>((count + kThreads - 1) / kThreads), kThreads>>>(texture, level, size, coordinates,
                                                                                     values, count);
    return lastLaunchError();
}

LaunchStatus launchPanels(const DeviceTexture& texture, const DevicePanels& panels, const DeviceFrame& frame)
{
    drawPanels<<<gridOver(panels), dim3(kTileSide, kTileSide)>>>(texture, panels, frame);
    return lastLaunchError();
}

LaunchStatus launchLit(const DeviceTexture& texture, const texel::Lighting& lighting, const DevicePanels& panels,
                       const DeviceFrame& frame)
{
    drawLit<<<gridOver(panels), dim3(kTileSide, kTileSide)>>>(texture, lighting, panels, frame);
    return lastLaunchError();
}

LaunchStatus launchVolume(const DeviceTexture& texture, const texel::Panel& panel, const DeviceFrame& frame)
{
    const texel::PixelRect area = frame.clip;
    drawVolume<<<tilesOver({area.right - area.left, area.bottom - area.top, 1}), dim3(kTileSide, kTileSide)>>>(
        texture, panel, frame);
    return lastLaunchError();
}

LaunchStatus launchDifference(const DevicePair& pair, const DevicePanels& panels, const DeviceFrame& frame)
{
    drawDifference<<<gridOver(panels), dim3(kTileSide, kTileSide)>>>(pair, panels, frame);
    return lastLaunchError();
}

} // namespace tb::cuda
