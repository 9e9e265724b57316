// The kernels for errors that need no conversion, and for overlays.

#include "cuda/LevelFetcher.cuh"
#include "cuda/PixelTiles.cuh"
#include "texel/view/Shade.h"

namespace tb::cuda {
namespace {

using texel::Float4;
using texel::Shape;

/// The values that a direct subtraction takes, from the words of a fetch.
__device__ __forceinline__ Float4 operandOf(uint4 words, texel::Encoding encoding, bool byCodes)
{
    if (texel::isFloat(encoding))
        return texel::bitCast<Float4>(words);
    if (texel::isInteger(encoding))
        return texel::unpack<float>(texel::Encoding::I32, texel::bitCast<texel::Bits>(words));
    auto codes = texel::bitCast<Float4>(words);
    TB_UNROLL
    for (int c = 0; c < 4; ++c)
        codes[c] = rintf(codes[c] * static_cast<float>(texel::fullScaleCode(encoding, c)));
    return byCodes ? codes : texel::codesToValues(encoding, codes);
}

__device__ __noinline__ texel::Pixel colorOfError(const texel::Tone& tone, const texel::Panel& panel, float error)
{
    return tone(
        {{error}}, 0, 0, [&](float at) { return tone.curve(at); }, panel.range);
}

/// Four threads search a pixel's texels in squares of two by two, which is how the texture unit reads fastest.
constexpr int kSearchers = 4;

/// What shadePixel() gives in a panel that shows the largest.
template <bool AreTwoDFloats>
__global__ void __launch_bounds__(kTileSide* kTileSide)
    drawDirectDifference(const TB_GRID_CONSTANT DevicePair pair, const TB_GRID_CONSTANT DevicePanels panels,
                         const TB_GRID_CONSTANT DeviceFrame frame, int searchers)
{
    const texel::Panel& panel = panels.panels[blockIdx.z];
    const texel::Tone& tone = frame.tone;
    const int side = searchers == 1 ? 1 : 2;
    const int thread = static_cast<int>(threadIdx.y * kTileSide + threadIdx.x);
    const int own = thread % searchers;
    const int pixel = thread / searchers;
    const int x = max(panel.area.left, frame.clip.left) + static_cast<int>(blockIdx.x) * kTileSide + pixel % kTileSide;
    const int y = max(panel.area.top, frame.clip.top) + static_cast<int>(blockIdx.y) * (kTileSide / searchers) +
                  pixel / kTileSide;
    const bool isInside = x < min(panel.area.right, frame.clip.right) && y < min(panel.area.bottom, frame.clip.bottom);

    texel::PixelRect texels{};
    if (isInside && texel::searchesTexels(panel, tone)) {
        texels = texel::texelsUnder(panel, x, y);
    } else if (isInside) {
        const int column = panel.columnAt(static_cast<float>(x) + 0.5F);
        const int row = panel.rowAt(static_cast<float>(y) + 0.5F);
        texels = {column, row, column + 1, row + 1};
    }
    const auto fetcherOf = [&](const DeviceTexture& texture) {
        return LevelFetcher(texture, AreTwoDFloats ? Shape::TwoD : texture.shape, panel.level, panel.size);
    };
    const LevelFetcher first = fetcherOf(pair.textures[0]);
    const LevelFetcher second = fetcherOf(pair.textures[1]);
    const auto valuesOf = [&](uint4 words, const DeviceTexture& texture) {
        return operandOf(words, AreTwoDFloats ? texel::Encoding::F32 : texture.format.encoding,
                         pair.subtraction.byCodes);
    };
    const texel::PlaneAxes axes = AreTwoDFloats ? texel::PlaneAxes::XY : panel.axes;
    const int image = panel.image;
    // NaN has the highest rank, and infinity the next, so the worst error has their marks.
    const bool marksEach = (tone.marks & ~(texel::mark::kNan | texel::mark::kInfinite)) != 0;
    std::uint32_t worst = texel::rankOfError(0);
    unsigned marks = 0;
    for (int row = texels.top + own / 2; row < texels.bottom; row += side) {
        for (int column = texels.left + own % 2; column < texels.right; column += side) {
            const texel::Int3 at = alongAxes(axes, texel::Int3{column, row, image});
            const uint4 value = first.wordsOf(at);
            const uint4 reference = second.wordsOf(at);
            const float error =
                pair.subtraction.errorBetween(valuesOf(value, first.texture), valuesOf(reference, second.texture));
            worst = max(worst, texel::rankOfError(error));
            if (marksEach)
                marks |= tone.marksOf({{error}});
        }
    }
    for (int other = 1; other < searchers; other *= 2) {
        worst = max(worst, __shfl_xor_sync(~0U, worst, other));
        marks |= __shfl_xor_sync(~0U, marks, other);
    }
    if (isInside && own == 0)
        frame.pixels[static_cast<size_t>(y) * frame.width + x] =
            marks != 0 ? texel::mark::color(marks) : colorOfError(tone, panel, texel::errorOfRank(worst));
}

__device__ __noinline__ Float4 fetchOverlaid(const DeviceTexture& texture, const texel::Panel& panel,
                                             const texel::Tone& tone, texel::Int3 at)
{
    return LevelFetcher(texture, texture.shape, panel.level, panel.size, &tone)(at);
}

/// A block first finds the labels of its tile, and of the pixels around it that outlines look at.
__global__ void __launch_bounds__(kTileSide* kTileSide)
    drawOverlay(const TB_GRID_CONSTANT DeviceTexture texture, const TB_GRID_CONSTANT texel::Overlay overlay,
                const TB_GRID_CONSTANT DevicePanels panels, const TB_GRID_CONSTANT DeviceFrame frame)
{
    const texel::Panel& panel = panels.panels[blockIdx.z];
    const texel::Tone& tone = frame.tone;
    const auto fetch = [&](texel::Int3 at) {
        return fetchOverlaid(texture, panel, tone, overlay.flips.sourceOf(at, panel.size));
    };
    if (tone.mapping != texel::Mapping::Labels) {
        drawOwnPixel(panel.area, frame, [&](int x, int y, texel::Pixel below) {
            const Float4 value = panel.valueAt(fetch, x, y);
            return texel::Overlay::hasHeat(tone, value) ? overlay.blend(tone(value, x, y), below) : below;
        });
        return;
    }

    constexpr int kWidest = kTileSide + 2 * texel::Overlay::kWidestOutline;
    __shared__ std::uint32_t labels[kWidest * kWidest];
    const texel::PixelRect area = panel.area;
    const int border = overlay.outlineWidth;
    const int side = kTileSide + 2 * border;
    const int left = max(area.left, frame.clip.left) + static_cast<int>(blockIdx.x) * kTileSide - border;
    const int top = max(area.top, frame.clip.top) + static_cast<int>(blockIdx.y) * kTileSide - border;
    if (left + border >= area.right || top + border >= area.bottom)
        return;
    for (int i = static_cast<int>(threadIdx.y * kTileSide + threadIdx.x); i < side * side; i += kTileSide * kTileSide)
        labels[i] = overlay.labelAt(panel, tone, fetch, texel::clampTo(left + i % side, area.left, area.right - 1),
                                    texel::clampTo(top + i / side, area.top, area.bottom - 1));
    __syncthreads();
    drawOwnPixel(area, frame, [&](int x, int y, texel::Pixel below) {
        const auto labelBeside = [&](int across, int down) {
            return labels[(y + down - top) * side + x + across - left];
        };
        const std::uint32_t label = labelBeside(0, 0);
        const bool isPainted = label != 0 && (border == 0 || overlay.isOnOutline(label, labelBeside));
        return isPainted ? overlay.blend(overlay.colorOf(label), below) : below;
    });
}

} // namespace

LaunchStatus launchDirectDifference(const DevicePair& pair, bool searches, const DevicePanels& panels,
                                    const DeviceFrame& frame)
{
    const auto isTwoDFloats = [](const DeviceTexture& texture) {
        return (texture.shape == Shape::TwoD || texture.shape == Shape::Pitch2D) &&
               texel::isFloat(texture.format.encoding);
    };
    const int searchers = searches ? kSearchers : 1;
    const auto kernel = isTwoDFloats(pair.textures[0]) && isTwoDFloats(pair.textures[1]) ? drawDirectDifference<true>
                                                                                         : drawDirectDifference<false>;
    kernel<<<tilesOver({panels.grid.x, panels.grid.y * searchers, panels.grid.z}), dim3(kTileSide, kTileSide)>>>(
        pair, panels, frame, searchers);
    return lastLaunchError();
}

LaunchStatus launchOverlay(const DeviceTexture& texture, const texel::Overlay& overlay, const DevicePanels& panels,
                           const DeviceFrame& frame)
{
    drawOverlay<<<tilesOver(panels.grid), dim3(kTileSide, kTileSide)>>>(texture, overlay, panels, frame);
    return lastLaunchError();
}

} // namespace tb::cuda
