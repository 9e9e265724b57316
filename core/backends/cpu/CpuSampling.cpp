#include "cpu/CpuSampling.h"

#include "base/Parallel.h"
#include "cpu/ToneTable.h"
#include "sampler/TextureUnit.h"

#include "cpu/CpuDrawing.h"
#include <algorithm>

namespace tb::cpu {
namespace {

ElementReader readerOver(const HostImage& image, const Sampling& sampling)
{
    std::vector<texel::LinearStorage> levels(image.descriptor().levelCount());
    for (size_t level = 0; level < levels.size(); ++level)
        levels[level] = image.storage(wholeLevel(image.descriptor(), level));
    const auto plane = static_cast<int>(samplerInUse(sampling).plane);
    return [levels, plane](const StoredPlace& place) {
        return levels[place.level].load(plane, place.element.x, place.element.y, place.element.z);
    };
}

} // namespace

void sample(const HostImage& image, const Sampling& sampling, std::span<const FetchPoint> points,
            std::span<texel::Bits> words)
{
    const TextureUnit unit(image.descriptor(), sampling);
    const ElementReader read = readerOver(image, sampling);
    parallelFor(points.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
            words[i] = unit.fetch(points[i], read);
    });
}

LayerPainter sampledPainter(const HostImage& image, const Layer& layer)
{
    const Sampling sampling{layer.sampled->sampler, layer.sampled->drawing.method};
    return [&layer, unit = TextureUnit(image.descriptor(), sampling), read = readerOver(image, sampling),
            tones = ToneTable(layer.tone)](size_t panel, const PixelRun& run) {
        const texel::SampledDrawing& drawing = layer.sampled->drawing;
        for (int x = run.left; x < run.right; ++x) {
            const FetchPoint point =
                drawing.pointAt(layer.panels[panel], static_cast<float>(x) + 0.5F, static_cast<float>(run.y) + 0.5F);
            run.row[x] = layer.tone(drawing.valueOf(unit.fetch(point, read), layer.tone), x, run.y, tones);
        }
    };
}

} // namespace tb::cpu
