#include "cpu/CpuDrawing.h"

#include "base/Parallel.h"
#include "cpu/MarkSearch.h"
#include "cpu/RowSampler.h"
#include "texel/Coordinates.h"
#include "texel/view/Volume.h"

#include "cpu/ToneTable.h"
#include "texel/view/Shade.h"
#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <optional>

namespace tb::cpu {
namespace {

Format formatOfDecodedLevels()
{
    return {Encoding::F16, 4};
}

struct Fetcher {
    texel::Source<texel::LinearStorage> source;
    texel::YuvDisplay yuv;

    /// `decoded` stands in for that level of a block or YUV array, unless it is null.
    Fetcher(const HostImage& image, size_t level, const texel::LinearStorage* decoded, texel::YuvDisplay display)
        : source(sourceOfLevel(image, level)), yuv(display)
    {
        if (decoded != nullptr)
            source = {*decoded, formatOfDecodedLevels().forKernels(), source.size};
    }

    texel::Float4 operator()(texel::Int3 at) const { return texel::fetchDecoded(source, yuv, at); }
};

/// Draws the rows of one panel.
class PanelPainter {
public:
    PanelPainter(const SceneSource& source, const texel::LinearStorage* decoded, const Layer& layer,
                 const texel::Panel& panel)
        : m_tone(layer.tone), m_panel(panel), m_fetch(*source.image, panel.level, decoded, layer.yuv)
    {
        const Format format = decoded != nullptr ? formatOfDecodedLevels() : source.image->descriptor().format;
        if (format.isPlain() && m_tone.origin == 0 && !isThroughVolume(panel.projection))
            m_sampler.emplace(panel, m_fetch.source.storage.planes[0], format);
        if (texel::searchesTexels(panel, m_tone) && !panel.showsLargest && m_tone.origin == 0)
            m_marks = MarkSearch::prepare(panel, layer, decoded != nullptr,
                                          std::bind_front(&PanelPainter::readRow, this), *source.cache);
    }
    PanelPainter(const PanelPainter&) = delete;
    PanelPainter& operator=(const PanelPainter&) = delete;

    /// `beneathMarks` is for the pixels that a MarkSearch paints over afterwards.
    void paint(const ToneTable& tones, const ToneTable& beneathMarks, const PixelRun& run) const
    {
        if (isThroughVolume(m_panel.projection) || m_tone.origin != 0 || m_panel.range.scale != 0 ||
            (texel::searchesTexels(m_panel, m_tone) && !m_marks))
            return trace(tones, run);
        sampleInPieces(run, [&](const Lanes* values, int count, int x) {
            if (m_marks)
                beneathMarks.shade(values, count, x, run.y, run.row + x);
            else
                tones.shade(values, count, x, run.y, run.row + x, 0.9999F);
        });
        if (m_marks)
            m_marks->paint(run);
    }

    void paintLit(const texel::LitNormals normals, const ToneTable& toSrgb, const PixelRun& run) const
    {
        sampleInPieces(run, [&, y = run.y, row = run.row](const Lanes* values, int count, int x) {
            for (int i = 0; i < count; ++i)
                row[x + i] = toSrgb.pixelAt(normals.lightAt(texel::bitCast<texel::Float4>(values[i]), x + i, y));
        });
    }

private:
    /// Calls shade(values, count, x) with the values of `count` pixels from the column x on.
    template <class Shade>
    void sampleInPieces(const PixelRun& run, const Shade& shade) const
    {
        Lanes values[RowSampler::kLongestRun];
        for (int x = run.left; x < run.right; x += RowSampler::kLongestRun) {
            const int count = std::min(RowSampler::kLongestRun, run.right - x);
            if (m_sampler)
                m_sampler->sample(x, run.y, count, values);
            for (int i = 0; i < count && !m_sampler; ++i)
                values[i] = texel::bitCast<Lanes>(m_panel.valueAt(m_fetch, x + i, run.y));
            shade(values, count, x);
        }
    }

    void readRow(int column, int row, int count, Lanes* values) const
    {
        if (m_sampler)
            return m_sampler->readRow(column, row, count, values);
        for (int i = 0; i < count; ++i)
            values[i] =
                texel::bitCast<Lanes>(m_fetch(alongAxes(m_panel.axes, texel::Int3{column + i, row, m_panel.image})));
    }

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
    std::optional<MarkSearch> m_marks;
};

/// Null where the level is to be read as it is stored.
const texel::LinearStorage* decodedLevel(const SceneSource& source, size_t level, const Layer& layer,
                                         size_t framePixels)
{
    // A thumbnail is not worth decoding a level for.
    constexpr size_t kFewPixels = 128 * 128;
    const bool decodes = !source.image->descriptor().format.isPlain() && framePixels > kFewPixels;
    return decodes ? source.cache->decoded(level).refreshed(*source.image, level, layer.yuv) : nullptr;
}

std::shared_ptr<const std::deque<PanelPainter>> panelPainters(const SceneSource& source, const Layer& layer,
                                                              size_t framePixels)
{
    const auto painters = std::make_shared<std::deque<PanelPainter>>();
    for (const texel::Panel& panel : layer.panels)
        painters->emplace_back(source, decodedLevel(source, panel.level, layer, framePixels), layer, panel);
    return painters;
}

LayerPainter pointPainter(const SceneSource& source, const Layer& layer, size_t framePixels)
{
    const auto painters = panelPainters(source, layer, framePixels);
    const ToneTable tones(layer.tone);
    // A blend of texels has no mark that they lack, except for the NaN between two unmarked infinities.
    const bool marksInfinities = (layer.tone.marks & texel::mark::kInfinite) != 0;
    return
        [painters, tones, beneathMarks = tones.withMarks(marksInfinities ? 0 : layer.tone.marks & texel::mark::kNan)](
            size_t panel, const PixelRun& run) { (*painters)[panel].paint(tones, beneathMarks, run); };
}

LayerPainter litPainter(const SceneSource& source, const Layer& layer, const texel::Lighting& lighting,
                        size_t framePixels)
{
    static const ToneTable toSrgb(texel::Tone{.encodeSrgb = true});
    if (std::ranges::none_of(layer.panels, texel::Lighting::liesOver)) {
        return [&lighting, painters = panelPainters(source, layer, framePixels)](size_t panel, const PixelRun& run) {
            (*painters)[panel].paintLit(lighting.normals, toSrgb, run);
        };
    }
    const HostImage& image = *source.image;
    std::vector<Fetcher> levels;
    levels.reserve(image.descriptor().levelCount());
    for (size_t level = 0; level < image.descriptor().levelCount(); ++level)
        levels.emplace_back(image, level, decodedLevel(source, level, layer, framePixels), layer.yuv);
    return [levels, &layer, &lighting, unlit = pointPainter(source, layer, framePixels)](size_t panel,
                                                                                         const PixelRun& run) {
        unlit(panel, run);
        const auto fetch = [&](int level, texel::Int3 at) { return levels[level](at); };
        for (int x = run.left; x < run.right; ++x)
            run.row[x] = lighting.spheres.shade(layer.panels[panel], layer.tone, fetch, toSrgb, x, run.y, run.row[x]);
    };
}

LayerPainter painterOf(std::span<const SceneSource> sources, const Layer& layer, size_t framePixels)
{
    const SceneSource& source = sources[layer.source];
    if (layer.difference)
        return differencePainter(source, sources[layer.difference->subtrahend], layer);
    if (layer.overlay)
        return overlayPainter(source, layer, *layer.overlay);
    if (layer.lighting)
        return litPainter(source, layer, *layer.lighting, framePixels);
    return layer.sampled ? sampledPainter(*source.image, layer) : pointPainter(source, layer, framePixels);
}

} // namespace

void fetchTexels(const HostImage& image, size_t level, std::span<const texel::Float4> coordinates,
                 std::span<texel::Float4> values)
{
    const Fetcher fetch(image, level, nullptr, {{}, true});
    std::ranges::transform(coordinates, values.begin(), [&](const texel::Float4& at) {
        return fetch(texel::texelAtCoordinate(at, image.descriptor().shape(), fetch.source.size));
    });
}

void drawScene(std::span<const SceneSource> sources, const Scene& scene, std::span<texel::Pixel> pixels,
               ArrayCache::Drawn& drawn)
{
    constexpr size_t kRowsPerTask = 8;
    drawn.beginFrame();
    for (const SceneSource& source : sources)
        drawn.add(*source.cache);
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
