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

void drawSampled(const HostImage& image, const Scene& scene, const Scene::Sampled& sampled,
                 std::span<texel::Pixel> pixels)
{
    const texel::SampledDrawing& drawing = sampled.drawing;
    const Sampling sampling{sampled.sampler, drawing.method};
    const TextureUnit unit(image.descriptor(), sampling);
    const ElementReader read = readerOver(image, sampling);
    const ToneTable tones(scene.tone);
    drawRows(scene, pixels, [&](size_t index, int y, texel::Pixel* row) {
        const texel::Panel& panel = scene.panels[index];
        for (int x = panel.area.left; x < panel.area.right; ++x) {
            const FetchPoint point = drawing.pointAt(panel, static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
            row[x] = scene.tone(drawing.valueOf(unit.fetch(point, read), scene.tone), x, y, tones);
        }
    });
}

} // namespace tb::cpu
