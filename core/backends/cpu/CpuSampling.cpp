#include "cpu/CpuSampling.h"

#include "base/Parallel.h"
#include "cpu/ToneTable.h"
#include "sampler/TextureUnit.h"

#include "cpu/CpuDrawing.h"
#include <algorithm>
#include <array>

namespace tb::cpu {
namespace {

std::vector<texel::LinearPlane> levelsOf(const HostImage& image, const Sampling& sampling)
{
    std::vector<texel::LinearPlane> levels(image.descriptor().levelCount());
    for (size_t level = 0; level < levels.size(); ++level)
        levels[level] = image.storage(wholeLevel(image.descriptor(), level)).planes[samplerInUse(sampling).plane];
    return levels;
}

} // namespace

void sample(const HostImage& image, const Sampling& sampling, std::span<const FetchPoint> points,
            std::span<texel::Bits> words)
{
    const TextureUnit unit(image.descriptor(), sampling);
    const std::vector<texel::LinearPlane> levels = levelsOf(image, sampling);
    parallelFor(points.size(), 4096, [&](size_t begin, size_t end) {
        unit.fetch(points.subspan(begin, end - begin), levels, &words[begin]);
    });
}

LayerPainter sampledPainter(const HostImage& image, const Layer& layer)
{
    const Sampling sampling{layer.sampled->sampler, layer.sampled->drawing.method};
    return [&layer, unit = TextureUnit(image.descriptor(), sampling), levels = levelsOf(image, sampling),
            tones = ToneTable(layer.tone)](size_t panel, const PixelRun& run) {
        const texel::SampledDrawing& drawing = layer.sampled->drawing;
        constexpr int kLongestRun = 128;
        std::array<FetchPoint, kLongestRun> points;
        std::array<texel::Bits, kLongestRun> words{};
        Lanes values[kLongestRun];
        for (int x = run.left; x < run.right; x += kLongestRun) {
            const int count = std::min(kLongestRun, run.right - x);
            for (int i = 0; i < count; ++i)
                points[i] = drawing.pointAt(layer.panels[panel], static_cast<float>(x + i) + 0.5F,
                                            static_cast<float>(run.y) + 0.5F);
            unit.fetch(std::span(points).first(count), levels, words.data());
            for (int i = 0; i < count; ++i)
                values[i] = texel::bitCast<Lanes>(drawing.valueOf(words[i], layer.tone));
            tones.shade(values, count, x, run.y, run.row + x);
        }
    };
}

} // namespace tb::cpu
