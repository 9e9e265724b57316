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
        : source{image.storage(wholeLevel(image.descriptor(), level)), image.descriptor().format.forKernels(),
                 forKernels(image.descriptor().levelExtent(level))},
          yuv(display)
    {
    }

    texel::Float4 operator()(texel::Int3 at) const { return texel::fetchDecoded(source, yuv, at); }
};

/// Draws the rows of one panel.
class PanelPainter {
public:
    /// `decoded` stands in for the panel's level of a block or YUV array, unless it is null.
    PanelPainter(const HostImage& image, const texel::LinearStorage* decoded, const Scene& scene,
                 const texel::Panel& panel)
        : m_scene(scene), m_panel(panel), m_fetch(image, panel.level, scene.yuv)
    {
        const Format format = decoded != nullptr ? Format(Encoding::F16, 4) : image.descriptor().format;
        if (decoded != nullptr)
            m_fetch.source = {*decoded, format.forKernels(), panel.size};
        if (format.isPlain() && scene.tone.origin == 0 && !isThroughVolume(panel.projection))
            m_sampler.emplace(panel, m_fetch.source.storage.planes[0], format);
    }

    void drawRow(const ToneTable& tones, int y, texel::Pixel* row) const
    {
        const texel::PixelRect area = m_panel.area;
        if (isThroughVolume(m_panel.projection) || m_scene.tone.origin != 0 ||
            texel::searchesTexels(m_panel, m_scene.tone))
            return traceRow(tones, y, row);
        Lanes values[RowSampler::kLongestRun];
        for (int x = area.left; x < area.right; x += RowSampler::kLongestRun) {
            const int count = std::min(RowSampler::kLongestRun, area.right - x);
            if (m_sampler)
                m_sampler->sample(x, y, count, values);
            for (int i = 0; i < count && !m_sampler; ++i)
                values[i] = texel::bitCast<Lanes>(m_panel.valueAt(m_fetch, x + i, y));
            tones.shade(values, count, x, y, row + x);
        }
    }

private:
    /// For pixels that each look at many texels, and for integers that floats do not hold.
    void traceRow(const ToneTable& tones, int y, texel::Pixel* row) const
    {
        const texel::Tone tone = m_scene.tone;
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
        for (int x = m_panel.area.left; x < m_panel.area.right; ++x)
            row[x] = isThroughVolume(m_panel.projection)
                         ? texel::traceVolume(m_panel, tone, fetch, tones, x, y, m_scene.background)
                         : texel::shadePixel(m_panel, tone, fetch, tones, x, y);
    }

    const Scene& m_scene;
    const texel::Panel& m_panel;
    Fetcher m_fetch;
    std::optional<RowSampler> m_sampler;
};

} // namespace

void fetchTexels(const HostImage& image, size_t level, std::span<const texel::Float4> coordinates,
                 std::span<texel::Float4> values)
{
    const Fetcher fetch(image, level, {{}, true});
    std::ranges::transform(coordinates, values.begin(), [&](const texel::Float4& at) {
        return fetch(texel::texelAtCoordinate(at, image.descriptor().shape(), fetch.source.size));
    });
}

void drawScene(const HostImage& image, DecodedLevels& decoded, const Scene& scene, std::span<texel::Pixel> pixels)
{
    // A thumbnail is not worth decoding a level for.
    constexpr size_t kFewPixels = 128 * 128;
    const bool decodes = !image.descriptor().format.isPlain() && pixels.size() > kFewPixels;
    std::vector<PanelPainter> painters;
    painters.reserve(scene.panels.size());
    for (const texel::Panel& panel : scene.panels)
        painters.emplace_back(image, decodes ? decoded[panel.level].refreshed(image, panel.level, scene.yuv) : nullptr,
                              scene, panel);

    const ToneTable tones(scene.tone);
    drawRows(scene, pixels, [&](size_t panel, int y, texel::Pixel* row) { painters[panel].drawRow(tones, y, row); });
}

void drawRows(const Scene& scene, std::span<texel::Pixel> pixels, const RowPainter& paint)
{
    constexpr size_t kRowsPerTask = 8;
    parallelFor(scene.height, kRowsPerTask, [&](size_t begin, size_t end) {
        std::fill(&pixels[begin * scene.width], pixels.data() + end * scene.width, scene.background);
        for (size_t index = 0; index < scene.panels.size(); ++index) {
            const texel::PixelRect area = scene.panels[index].area;
            for (int y = std::max(area.top, static_cast<int>(begin)); y < std::min(area.bottom, static_cast<int>(end));
                 ++y)
                paint(index, y, &pixels[static_cast<size_t>(y) * scene.width]);
        }
    });
}

} // namespace tb::cpu
