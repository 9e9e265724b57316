#include "pixels/PixelWork.h"

#include "base/Checked.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tb {
namespace {

constexpr std::array kScaledAxes{&Extent::width, &Extent::height, &Extent::depth};

double shrinkingOf(Extent from, Extent to, size_t Extent::* axis)
{
    return static_cast<double>(from.*axis) / static_cast<double>(to.*axis);
}

/// The sizes to pass through, the target's last. One pass reads the whole footprint for each target texel. That
/// repeats the shrinking of one axis for each texel that another grows by, and leaves a huge footprint to one thread.
std::vector<Extent> scalingPasses(Extent from, Extent to)
{
    constexpr double kLargestFootprint = 4096;
    constexpr double kMostRepeats = 4;
    double footprint = 1;
    double repeats = 1;
    for (const auto axis : kScaledAxes) {
        footprint *= std::max(shrinkingOf(from, to, axis), 1.0);
        repeats /= std::min(shrinkingOf(from, to, axis), 1.0);
    }
    std::vector<Extent> passes;
    if (footprint > kLargestFootprint || std::min(footprint, repeats) > kMostRepeats) {
        // Shrinking the most first keeps the temporary arrays smallest.
        auto axes = kScaledAxes;
        std::ranges::stable_sort(axes, std::greater{}, [&](auto axis) { return shrinkingOf(from, to, axis); });
        for (const auto axis : axes) {
            // By way of a multiple of the target's size, which gives the same areas.
            if (const double shrinking = shrinkingOf(from, to, axis); shrinking > kLargestFootprint) {
                from.*axis = to.*axis * static_cast<size_t>(std::sqrt(shrinking));
                passes.push_back(from);
            }
            if (to.*axis < from.*axis) {
                from.*axis = to.*axis;
                passes.push_back(from);
            }
        }
    }
    if (passes.empty() || passes.back() != to)
        passes.push_back(to);
    return passes;
}

} // namespace

Result<void> PixelWork::scale(const ArrayRegion& source, const ArrayRegion& target, const texel::Conversion& conversion,
                              const texel::Light& light)
{
    const auto pass = [&](const texel::Resize& resize, const ArrayRegion& from, const ArrayRegion& to) {
        return from.region.size.depth == to.region.size.depth ? runByImages(resize, from, to) : run(resize, from, to);
    };
    const Format floats(Encoding::F32, 4);
    const std::vector<Extent> sizes = scalingPasses(source.region.size, target.region.size);
    OwnedRegion input{source};
    for (const Extent size : std::span(sizes).first(sizes.size() - 1)) {
        const ArrayPtr next = TB_TRY(temporary(floats, size));
        TB_TRY(pass({makeConversion(floats, floats), input.owner ? texel::Light{} : light, {}}, input.part,
                    wholeLevel(*next)));
        input = {wholeLevel(*next), next};
    }
    return pass({conversion, input.owner ? texel::Light{} : light, light}, input.part, target);
}

Result<void> PixelWork::filterPanorama(const ArrayRegion& panorama, const ArrayRegion& faces,
                                       const texel::Conversion& conversion, const texel::Light& light,
                                       texel::Equirect equirect)
{
    const Extent size = panorama.region.size;
    const auto side = static_cast<int>(faces.region.size.width);
    texel::PanoramaToCube kernel{conversion, light, equirect, side, {forKernels(size), side}};

    // The filter reads each texel several times, so working its light out once pays, where the copy is not too large.

    const Format floats(Encoding::F32, 4);
    const size_t bytes = packedBytes(floats, size);
    // Being the only temporary, it may take twice a piece's room.
    const size_t room =
        2 * roomFor(m_device.info().computesOnHost() || light.isIdentity() ? std::min(bytes, 256 * kMiB) : bytes);
    if ((light.isIdentity() && panorama.array->format() == floats) || bytes > room)
        return run(kernel, panorama, faces);
    const ArrayPtr copy = TB_TRY(temporary(floats, size));
    TB_TRY(run(texel::Resize{makeConversion(floats, floats), light, {}}, panorama, wholeLevel(*copy)));
    kernel.light = {};
    return run(kernel, wholeLevel(*copy), faces);
}

} // namespace tb
