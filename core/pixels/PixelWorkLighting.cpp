// The part of PixelWork that filters and turns whole spheres of light.

#include "pixels/PixelWork.h"

#include "base/Checked.h"
#include "pixels/Rotations.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace tb {
namespace {

/// Finer patches would cost memory, and add nothing under the narrowest lobe of any chain.
constexpr size_t kMostPatchesAcross = 512;
/// A texel stands for its center, which is too rough where a face has only a few.
constexpr size_t kLeastPatchesAcross = 8;

ArrayRegion levelOfTree(Array& tree, size_t patches)
{
    return {&tree, {0, 0, patches, 0, {patches * texel::LightPatch::kElements, patches, kFaces}}};
}

/// The kernel's coarseness that gives about this many samples.
float coarsenessFor(double alphaSquared, size_t samples)
{
    // The hemisphere's integral of 1 / spread, times the patches per largest one that halving their sides gives.
    const double slope = std::max(1 - alphaSquared, 1e-6) / 2;
    const double count = 2 * std::numbers::pi * std::log1p(slope / alphaSquared) / slope * 3 / std::log(4.0);
    // With coarser ones, the patch that holds the lobe's peak might stay whole.
    constexpr double kCoarsest = 3;
    return static_cast<float>(std::min(count / static_cast<double>(samples), kCoarsest));
}

} // namespace

Result<PixelWork::LightTree> PixelWork::buildLightTree(const ArrayRegion& faces, const Tags& tags)
{
    const Format format = faces.array->format().decoded();
    const size_t cuts = divideRoundingUp(kLeastPatchesAcross, faces.region.size.width);
    const size_t patches = std::min(std::bit_ceil(faces.region.size.width * cuts), kMostPatchesAcross);
    const ArrayPtr tree =
        TB_TRY(temporary({Encoding::F32, 4}, {patches * texel::LightPatch::kElements, 2 * patches, kFaces}));
    const OwnedRegion texels = TB_TRY(plain(faces, tags));
    TB_TRY(run(texel::GatherLight{lightOf(format, tags), tags.colorChannels(format), static_cast<int>(cuts)},
               texels.part, levelOfTree(*tree, patches)));
    std::vector<ArrayRegion> chain;
    for (size_t across = patches; across > 0; across /= 2)
        chain.push_back(levelOfTree(*tree, across));
    TB_TRY(m_device.runChain(texel::MergeLight{}, chain, m_progress));

    std::array<texel::LightPatch, kFaces> wholeFaces{};
    TB_TRY(m_device.readBack(chain.back(), std::as_writable_bytes(std::span(wholeFaces)), {.logged = false}));
    texel::LightPatch sphere{};
    for (const texel::LightPatch& face : wholeFaces)
        sphere.add(face);
    if (!std::isfinite(sphere.glow.magnitude + sphere.flux[1] + sphere.flux[3]))
        return fail(ErrorKind::BadArgument, "The cube has NaN or infinite values, and each would spread over half of "
                                            "the sphere. Replace them first, the infinities too.");
    return LightTree{tree, sphere.glow.magnitude / sphere.place.solidAngle};
}

Result<void> PixelWork::filterLight(const LightTree& tree, const ArrayRegion& faces, const Tags& tags, double roughness,
                                    size_t samples)
{
    const Format format = faces.array->format().decoded();
    const double alphaSquared = std::pow(roughness, 4);
    const texel::Prefilter kernel{makeConversion(format, format),
                                  lightOf(format, tags),
                                  tags.colorChannels(format),
                                  static_cast<float>(alphaSquared),
                                  coarsenessFor(alphaSquared, samples),
                                  1 / std::max(tree.meanBrightness, 1e-30F),
                                  static_cast<int>(samples)};
    // A mean that rounds a hair past the largest value is nothing to report.
    const size_t clampedBefore = m_clamped;
    TB_TRY(
        modify(faces, tags, [&](const ArrayRegion& texels) { return run(kernel, wholeLevel(*tree.patches), texels); }));
    m_clamped = clampedBefore;
    return {};
}

Result<void> PixelWork::prefilter(Array& array, size_t cube, const Tags& tags, size_t samples)
{
    const size_t levels = array.descriptor().levelCount();
    const LightTree tree = TB_TRY(buildLightTree(wholeImages(array, 0, cube * kFaces, kFaces), tags));
    for (size_t level = 1; level < levels; ++level)
        TB_TRY(filterLight(tree, wholeImages(array, level, cube * kFaces, kFaces), tags,
                           static_cast<double>(level) / static_cast<double>(levels - 1), samples));
    return {};
}

Result<void> PixelWork::irradiance(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags)
{
    const LightTree tree = TB_TRY(buildLightTree(source, tags));
    return filterLight(tree, target, tags, 1, MipRecipe().samples);
}

Result<void> PixelWork::reproject(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                                  const texel::Rotation& toSource)
{
    const auto aroundSphere = [](Extent size) { return std::max(size.width, size.height) * (size.depth == 1 ? 2 : 4); };
    const size_t shrinking = divideRoundingUp(aroundSphere(source.region.size), aroundSphere(target.region.size));
    const bool takesNearest = values.tags.content == Content::Labels ||
                              (source.region.size == target.region.size && onlyMovesTexels(toSource));
    return betweenPlain(source, target, values,
                        [&](const auto& from, const auto& to, const auto& conversion, auto light) {
                            const int cuts = takesNearest ? 0 : static_cast<int>(2 + 2 * shrinking);
                            return run(texel::Reproject{conversion, light, toSource, cuts}, from, to);
                        });
}

} // namespace tb
