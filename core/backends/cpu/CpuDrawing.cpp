#include "cpu/CpuDrawing.h"

#include "base/Parallel.h"
#include "texel/Coordinates.h"

#include <algorithm>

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

void drawRow(const Fetcher fetch, const texel::Panel panel, const texel::Tone tone, int y, texel::Pixel* row)
{
    for (int x = panel.area.left; x < panel.area.right; ++x)
        row[x] = tone(panel.valueAt(fetch, x, y), x, y);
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

void drawScene(const HostImage& image, const Scene& scene, std::span<texel::Pixel> pixels)
{
    std::vector<Fetcher> fetchers;
    fetchers.reserve(scene.panels.size());
    for (const texel::Panel& panel : scene.panels)
        fetchers.emplace_back(image, panel.level, scene.yuv);

    constexpr size_t kRowsPerTask = 8;
    parallelFor(scene.height, kRowsPerTask, [&](size_t begin, size_t end) {
        for (size_t y = begin; y < end; ++y) {
            texel::Pixel* row = &pixels[y * scene.width];
            std::fill_n(row, scene.width, scene.background);
            for (size_t index = 0; index < scene.panels.size(); ++index) {
                const texel::Panel& panel = scene.panels[index];
                if (panel.area.contains(panel.area.left, static_cast<int>(y)))
                    drawRow(fetchers[index], panel, scene.tone, static_cast<int>(y), row);
            }
        }
    });
}

} // namespace tb::cpu
