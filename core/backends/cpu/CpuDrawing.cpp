#include "cpu/CpuDrawing.h"

#include "base/Parallel.h"
#include "cpu/RowSampler.h"
#include "texel/Coordinates.h"
#include "texel/view/Volume.h"

#include "cpu/ToneTable.h"
#include "texel/view/Shade.h"
#include <algorithm>
#include <bit>
#include <optional>

namespace tb::cpu {
namespace {

struct Fetcher {
    texel::Source<texel::LinearStorage> source;
    texel::YuvDisplay yuv;

    Fetcher(const HostImage& image, size_t level, texel::YuvDisplay display)
        : source(sourceOfLevel(image, level)), yuv(display)
    {
    }

    texel::Float4 operator()(texel::Int3 at) const { return texel::fetchDecoded(source, yuv, at); }
};

/// Draws the rows of one panel.
class PanelPainter {
public:
    /// `decoded` stands in for the panel's level of a block or YUV array, unless it is null.
    PanelPainter(const HostImage& image, const texel::LinearStorage* decoded, const Layer& layer,
                 const texel::Panel& panel)
        : m_tone(layer.tone), m_panel(panel), m_fetch(image, panel.level, layer.yuv)
    {
        const Format format = decoded != nullptr ? Format(Encoding::F16, 4) : image.descriptor().format;
        if (decoded != nullptr)
            m_fetch.source = {*decoded, format.forKernels(), panel.size};
        if (format.isPlain() && m_tone.origin == 0 && !isThroughVolume(panel.projection))
            m_sampler.emplace(panel, m_fetch.source.storage.planes[0], format);
    }

    void paint(const ToneTable& tones, const PixelRun& run) const
    {
        const auto [y, left, right, row] = run;
        if (isThroughVolume(m_panel.projection) || m_tone.origin != 0 || texel::searchesTexels(m_panel, m_tone))
            return trace(tones, run);
        Lanes values[RowSampler::kLongestRun];
        for (int x = left; x < right; x += RowSampler::kLongestRun) {
            const int count = std::min(RowSampler::kLongestRun, right - x);
            if (m_sampler)
                m_sampler->sample(x, y, count, values);
            for (int i = 0; i < count && !m_sampler; ++i)
                values[i] = texel::bitCast<Lanes>(m_panel.valueAt(m_fetch, x + i, y));
            tones.shade(values, count, x, y, row + x);
        }
    }

private:
    /// For pixels that each look at many texels, and for integers that floats do not hold.
    void trace(const ToneTable& tones, const PixelRun& run) const
    {
        const auto [y, left, right, row] = run;
        const texel::Tone tone = m_tone;
        const texel::Source<texel::LinearStorage> source = m_fetch.source;
        const bool isPlain = texel::isPlain(source.format.encoding);
        const texel::Float4 perCode = texel::codesToValues<float>(source.format.encoding, {{1, 1, 1, 1}});
        const auto fetch = [&](texel::Int3 at) {
            if (tone.origin != 0)
                return tone.fromIntegers(source.storage.load(0, at.x, at.y, at.z),
                                         texel::isSignedInteger(source.format.encoding));
            return isPlain
                       ? texel::bitCast<texel::Float4>(texel::bitCast<Lanes>(source.codes<float>(at.x, at.y, at.z)) *
                                                       texel::bitCast<Lanes>(perCode))
                       : m_fetch(at);
        };
        for (int x = left; x < right; ++x)
            row[x] = isThroughVolume(m_panel.projection) ? texel::traceVolume(m_panel, tone, fetch, tones, x, y, row[x])
                                                         : texel::shadePixel(m_panel, tone, fetch, tones, x, y);
    }

    const texel::Tone& m_tone;
    const texel::Panel& m_panel;
    Fetcher m_fetch;
    std::optional<RowSampler> m_sampler;
};

LayerPainter pointPainter(const SceneSource& source, const Layer& layer, size_t framePixels)
{
    // A thumbnail is not worth decoding a level for.
    constexpr size_t kFewPixels = 128 * 128;
    const HostImage& image = *source.image;
    const bool decodes = !image.descriptor().format.isPlain() && framePixels > kFewPixels;
    std::vector<PanelPainter> painters;
    painters.reserve(layer.panels.size());
    for (const texel::Panel& panel : layer.panels)
        painters.emplace_back(
            image, decodes ? (*source.decoded)[panel.level].refreshed(image, panel.level, layer.yuv) : nullptr, layer,
            panel);
    return [panels = std::move(painters), tones = ToneTable(layer.tone)](size_t panel, const PixelRun& run) {
        panels[panel].paint(tones, run);
    };
}

LayerPainter painterOf(std::span<const SceneSource> sources, const Layer& layer, size_t framePixels)
{
    const SceneSource& source = sources[layer.source];
    if (layer.difference)
        return differencePainter(*source.image, *sources[layer.difference->subtrahend].image, layer);
    return layer.sampled ? sampledPainter(*source.image, layer) : pointPainter(source, layer, framePixels);
}

} // namespace

void fetchTexels(const HostImage& image, size_t level, std::span<const texel::Float4> coordinates,
                 std::span<texel::Float4> values)
{
    const Fetcher fetch(image, level, {{}, true});
    std::ranges::transform(coordinates, values.begin(), [&](const texel::Float4& at) {
        return fetch(texel::texelAtCoordinate(at, image.descriptor().shape(), fetch.source.size));
    });
}

void drawScene(std::span<const SceneSource> sources, const Scene& scene, std::span<texel::Pixel> pixels)
{
    constexpr size_t kRowsPerTask = 8;
    // One layer is finished before the next starts, because both may decode the same level in different ways.
    for (size_t depth = 0; depth < scene.layers.size(); ++depth) {
        const Layer& layer = scene.layers[depth];
        const LayerPainter paint = painterOf(sources, layer, pixels.size());
        parallelFor(scene.height, kRowsPerTask, [&](size_t begin, size_t end) {
            if (depth == 0)
                std::fill(&pixels[begin * scene.width], pixels.data() + end * scene.width, scene.background);
            for (size_t index = 0; index < layer.panels.size(); ++index) {
                const texel::PixelRect area = layer.panels[index].area;
                const int left = std::max(area.left, layer.left);
                const int right = std::min(area.right, layer.right);
                const int bottom = std::min(area.bottom, static_cast<int>(end));
                for (int y = std::max(area.top, static_cast<int>(begin)); y < bottom && left < right; ++y)
                    paint(index, {y, left, right, &pixels[static_cast<size_t>(y) * scene.width]});
            }
        });
    }
}

} // namespace tb::cpu
