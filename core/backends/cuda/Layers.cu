// The kernels for errors that need no conversion, and for overlays.

#include "cuda/LevelFetcher.cuh"
#include "cuda/PixelTiles.cuh"
#include "texel/view/Shade.h"

namespace tb::cuda {
namespace {

using texel::Float4;
using texel::Shape;

bool isTwoD(const DeviceTexture& texture)
{
    return texture.object != 0 && (texture.shape == Shape::TwoD || texture.shape == Shape::Pitch2D);
}

/// Gives the values that a direct subtraction takes, from the words of a fetch.
class OperandReader {
public:
    __device__ __forceinline__ OperandReader(texel::Encoding encoding, bool byCodes)
        : m_isInteger(texel::isInteger(encoding)), m_isNormalized(texel::isNormalized(encoding)), m_byCodes(byCodes)
    {
        for (int alpha = 0; alpha < 2; ++alpha) {
            m_fullScale[alpha] = m_isNormalized ? static_cast<float>(texel::fullScaleCode(encoding, 3 * alpha)) : 1;
            m_reciprocal[alpha] = 1 / m_fullScale[alpha];
        }
    }

    __device__ __forceinline__ Float4 operator()(uint4 words) const
    {
        if (m_isInteger)
            return texel::unpack<float>(texel::Encoding::I32, texel::bitCast<texel::Bits>(words));
        auto values = texel::bitCast<Float4>(words);
        if (!m_isNormalized)
            return values;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            const float code = rintf(values[c] * m_fullScale[c / 3]);
            // One step of Newton's method gives the correctly rounded quotient.
            const float estimate = code * m_reciprocal[c / 3];
            values[c] =
                m_byCodes ? code : fmaf(fmaf(-estimate, m_fullScale[c / 3], code), m_reciprocal[c / 3], estimate);
        }
        return values;
    }

private:
    bool m_isInteger, m_isNormalized, m_byCodes;
    float m_fullScale[2]; ///< Of a color, and of alpha.
    float m_reciprocal[2];
};

/// The worst of Subtraction::errorBetween() over many texels, in a fraction of its steps. Every measure but the
/// relative one grows with the difference, so it is taken of the extremes alone.
class WorstError {
public:
    __device__ __forceinline__ void add(bool isRelative, const Float4& value, const Float4& reference)
    {
        Float4 apart;
        TB_UNROLL
        for (int c = 0; c < 4; ++c)
            apart[c] = value[c] - reference[c];
        if (std::isnan((apart[0] + apart[1]) + (apart[2] + apart[3]))) {
            TB_UNROLL
            for (int c = 0; c < 4; ++c)
                m_loneNans |= std::isnan(value[c]) != std::isnan(reference[c]) ? 1U << c : 0;
        }
        if (isRelative) {
            // Dividing 0 is slow, and equal channels are common.
            TB_UNROLL
            for (int c = 0; c < 4; ++c) {
                if (apart[c] != 0)
                    apart[c] = texel::errorOfDifference(texel::ErrorMeasure::Relative, apart[c], reference[c]);
            }
        }
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            m_highest[c] = fmaxf(m_highest[c], apart[c]);
            m_lowest[c] = fminf(m_lowest[c], apart[c]);
        }
    }

    __device__ __forceinline__ float of(const texel::Subtraction& subtraction) const
    {
        float worst = 0;
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            if ((subtraction.channels >> c & 1U) != 0)
                worst = texel::worseError(worst, texel::worseError(m_highest[c], m_lowest[c]));
        }
        if ((m_loneNans & subtraction.channels) != 0)
            return NAN;
        return subtraction.measure == texel::ErrorMeasure::Relative
                   ? worst
                   : texel::errorOfDifference(subtraction.measure, worst, 0.F);
    }

private:
    Float4 m_highest{};
    Float4 m_lowest{};
    unsigned m_loneNans = 0;
};

__device__ __noinline__ texel::Pixel colorOfError(const texel::Tone& tone, const texel::Panel& panel, float error)
{
    return tone({{error}}, 0, 0, [&](float at) { return tone.curve(at); }, panel.range);
}

/// Four threads search a pixel's texels in squares of two by two, which is how the texture unit reads fastest.
constexpr int kSearchers = 4;

/// What shadePixel() gives in a panel that shows the largest.
template <bool AreTwoD>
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
        return LevelFetcher(texture, AreTwoD ? Shape::TwoD : texture.shape, panel.level, panel.size);
    };
    const LevelFetcher first = fetcherOf(pair.textures[0]);
    const LevelFetcher second = fetcherOf(pair.textures[1]);
    const OperandReader valuesOf(first.texture.format.encoding, pair.subtraction.byCodes);
    const OperandReader referencesOf(second.texture.format.encoding, pair.subtraction.byCodes);
    const texel::PlaneAxes axes = AreTwoD ? texel::PlaneAxes::XY : panel.axes;
    const int image = panel.image;
    // NaN has the highest rank, and infinity the next, so the worst error has their marks.
    const bool marksEach = (tone.marks & ~(texel::mark::kNan | texel::mark::kInfinite)) != 0;
    const bool isRelative = pair.subtraction.measure == texel::ErrorMeasure::Relative;
    WorstError found;
    unsigned marks = 0;
    for (int row = texels.top + own / 2; row < texels.bottom; row += side) {
        for (int column = texels.left + own % 2; column < texels.right; column += side) {
            const texel::Int3 at = alongAxes(axes, texel::Int3{column, row, image});
            const uint4 words[2] = {first.wordsOf(at), second.wordsOf(at)};
            const Float4 value = valuesOf(words[0]);
            const Float4 reference = referencesOf(words[1]);
            found.add(isRelative, value, reference);
            if (marksEach)
                marks |= tone.marksOf({{pair.subtraction.errorBetween(value, reference)}});
        }
    }
    std::uint32_t worst = texel::rankOfError(found.of(pair.subtraction));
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
template <bool IsTwoD>
__global__ void __launch_bounds__(kTileSide* kTileSide)
    drawOverlay(const TB_GRID_CONSTANT DeviceTexture texture, const TB_GRID_CONSTANT texel::Overlay overlay,
                const TB_GRID_CONSTANT DevicePanels panels, const TB_GRID_CONSTANT DeviceFrame frame)
{
    const texel::Panel& panel = panels.panels[blockIdx.z];
    const texel::Tone& tone = frame.tone;
    const LevelFetcher ofTwoD(texture, Shape::TwoD, panel.level, panel.size, &tone);
    const auto fetch = [&](texel::Int3 place) {
        const texel::Int3 at = overlay.flips.sourceOf(place, ofTwoD.size);
        return IsTwoD ? ofTwoD.valueOf(ofTwoD.wordsOf(at)) : fetchOverlaid(texture, panel, tone, at);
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
    const int searchers = searches ? kSearchers : 1;
    const auto kernel =
        isTwoD(pair.textures[0]) && isTwoD(pair.textures[1]) ? drawDirectDifference<true> : drawDirectDifference<false>;
    kernel<<<tilesOver({panels.grid.x, panels.grid.y * searchers, panels.grid.z}), dim3(kTileSide, kTileSide)>>>(
        pair, panels, frame, searchers);
    return lastLaunchError();
}

LaunchStatus launchOverlay(const DeviceTexture& texture, const texel::Overlay& overlay, const DevicePanels& panels,
                           const DeviceFrame& frame)
{
    const auto kernel = isTwoD(texture) ? drawOverlay<true> : drawOverlay<false>;
    kernel<<<tilesOver(panels.grid), dim3(kTileSide, kTileSide)>>>(texture, overlay, panels, frame);
    return lastLaunchError();
}

} // namespace tb::cuda
