#include "cuda/LevelFetcher.cuh"
#include "cuda/PixelTiles.cuh"
#include "texel/view/Shade.h"
#include "texel/view/Volume.h"

namespace tb::cuda {
namespace {

using texel::Float4;
using texel::Shape;

/// A search's largest values as words that are in the same order, and the way back.
__device__ unsigned orderedWord(const texel::Panel& panel, float value)
{
    if (panel.byMagnitude)
        return texel::rankOfError(value);
    const unsigned bits = __float_as_uint(value);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

__device__ float fromOrderedWord(const texel::Panel& panel, unsigned word)
{
    return panel.byMagnitude ? texel::errorOfRank(word) : __uint_as_float(word >> 31 != 0 ? word & ~(1U << 31) : ~word);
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
            return texel::SearchResult{search.found[word], fromOrderedWord(panel, search.found[word + 1])};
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
            atomicMax(&search.found[word + 1], orderedWord(panel, own.largest));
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

/// Likewise.
__global__ void __launch_bounds__(kTileSide* kTileSide, 3)
    drawVolume(const TB_GRID_CONSTANT DeviceTexture texture, const TB_GRID_CONSTANT texel::Panel panel,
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

__device__ __noinline__ float errorAt(const DevicePair& pair, const texel::Panel& panel, texel::Int3 at)
{
    return pair.subtraction.errorAt(at, panel.size,
                                    [&](int side, texel::Int3 place) { return loadOperand(pair, side, panel, place); });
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
        const auto fetch = [&](texel::Int3 at) { return Float4{{errorAt(pair, panel, at)}}; };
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
