#include "cuda/LaunchCost.h"

#include "texel/kernels/Kernel.h"
#include "texel/view/Shade.h"
#include "texel/view/Volume.h"

#include <algorithm>

namespace tb::cuda {
namespace {

constexpr double kNanosecond = 1e-9;
/// For one thread to load a texel and add it up.
constexpr double kSerialRead = 700 * kNanosecond;

/// How many times longer that takes where the texel's light has to be worked out.
double slownessOf(const texel::Light& light)
{
    if (light.curvedChannels == 0)
        return light.isIdentity() ? 1 : 2;
    return light.transfer.space == texel::ColorSpace::Srgb && light.fullScale == 255 ? 3 : 9;
}

double texelsIn(Extent size)
{
    return static_cast<double>(size.width * size.height * size.depth);
}

} // namespace

double workPerLaunch(const Limits& limits)
{
    constexpr double kOfH100 = 132;
    return kLaunchSeconds * std::clamp(static_cast<double>(limits.attribute("MULTIPROCESSOR_COUNT")), 1.0, kOfH100) /
           kOfH100;
}

Cost costOf(const texel::Kernel& kernel, Extent source, Extent target)
{
    using namespace texel;
    const KernelVariant& any = kernel.alternatives();
    const double reads = std::max(texelsIn(source) / texelsIn(target), 1.0);
    if (std::holds_alternative<EncodeBlocks<BlockFamily::Bc7>>(any) ||
        std::holds_alternative<EncodeBlocks<BlockFamily::Bc6h>>(any))
        return {5 * kNanosecond};
    if (std::holds_alternative<EncodeBlocks<BlockFamily::Bc1To5>>(any))
        return {0.4 * kNanosecond};
    if (std::holds_alternative<KaiserMip>(any))
        return {(source.depth == target.depth ? 1.0 : 4.0) * reads * kNanosecond};
    if (const auto* toCube = std::get_if<PanoramaToCube>(&any)) {
        const double slowness = slownessOf(toCube->light) * (toCube->grid.isRefined() ? 2 : 1);
        // A texel at a pole covers a quarter of the columns, and a warp shares it.
        const double atPole = reads * static_cast<double>(target.width) / 32;
        return {(0.5 + 0.1 * slowness + 0.03 * slowness * reads) * kNanosecond * (toCube->grid.isRefined() ? 1.5 : 1),
                2.5 * atPole * slowness * kSerialRead};
    }
    if (const auto* toPanorama = std::get_if<CubeToPanorama>(&any))
        return {(1 + 0.3 * reads) * kNanosecond, (4 + 2.5 * slownessOf(toPanorama->light)) * reads * kSerialRead};
    if (const auto* prefilter = std::get_if<Prefilter>(&any))
        return {0.02 * prefilter->samples * kNanosecond, 2 * prefilter->samples * kSerialRead};
    if (std::holds_alternative<GatherLight>(any))
        return {0.3 * LightPatch::kElements * reads * kNanosecond, 3 * LightPatch::kElements * reads * kSerialRead};
    if (const auto* reproject = std::get_if<Reproject>(&any)) {
        const double samples = (1.0 + reproject->cuts * reproject->cuts) * slownessOf(reproject->light);
        return {0.1 * samples * kNanosecond, 4 * samples * kSerialRead};
    }
    if (const auto* pattern = std::get_if<Pattern>(&any); pattern != nullptr && pattern->kind == PatternKind::Brdf)
        return {3 * kNanosecond};
    const auto* resize = std::get_if<Resize>(&any);
    const auto* resample = std::get_if<Resample>(&any);
    if (resize != nullptr || (resample != nullptr && resample->mode != Resample::Mode::Nearest)) {
        // Each axis on its own: one may grow, and blend two texels, while another shrinks.
        const auto along = [](size_t from, size_t to) {
            return from == to ? 1 : std::max(static_cast<double>(from) / static_cast<double>(to), 1.0) + 1;
        };
        const double footprint =
            along(source.width, target.width) * along(source.height, target.height) * along(source.depth, target.depth);
        return {(0.1 + 0.03 * footprint) * kNanosecond,
                footprint * slownessOf(resize != nullptr ? resize->light : resample->light) * kSerialRead};
    }
    return {(std::holds_alternative<Halve>(any) ? 0.3 : 0.15) * kNanosecond};
}

Cost costOf(const Layer& layer, const texel::Panel& panel)
{
    // A difference converts two texels, in doubles, and they may have to be decoded first.
    // The threads of a search read far apart, and those of a volume side by side.
    const double perFetch = layer.difference ? 0.3 : (isThroughVolume(panel.projection) ? 0.012 : 0.025);
    double fetches = layer.lighting ? 16 : 4;
    if (isThroughVolume(panel.projection))
        fetches = texel::mostFetchesOnRay(panel);
    else if (layer.overlay && layer.overlay->searches(panel))
        fetches += 3 * (panel.texelsPerPixelX + 2.0) * (panel.texelsPerPixelY + 2.0);
    else if (!layer.lighting && searchesTexels(panel, layer.tone))
        fetches += (panel.texelsPerPixelX + 2.0) * (panel.texelsPerPixelY + 2.0);
    return {(0.1 + perFetch * fetches) * kNanosecond, fetches * kSerialRead * (layer.difference ? 5 : 1)};
}

} // namespace tb::cuda
