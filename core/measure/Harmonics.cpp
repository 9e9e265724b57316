#include "measure/Harmonics.h"

#include "base/Checked.h"
#include "document/Texture.h"
#include "pixels/PixelWork.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tb {
namespace {

void addLightToHarmonics(std::span<const texel::Float4> light, const Region& region, int side, Harmonics& sums)
{
    for (size_t index = 0; index < light.size(); ++index) {
        const size_t row = index / region.size.width;
        const texel::Int3 at = forKernels({index % region.size.width, region.y + row % region.size.height,
                                           (region.z + row / region.size.height) % kFaces});
        const texel::Float3 direction = texel::centerDirection(at, side);
        const double x = direction.x;
        const double y = direction.y;
        const double z = direction.z;
        const std::array basis{1.0, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y};
        const double solidAngle = texel::solidAngleOfTexel(at.x, at.y, side);
        for (size_t term = 0; term < basis.size(); ++term) {
            for (int c = 0; c < 3; ++c)
                sums[term][c] += light[index][c] * solidAngle * basis[term];
        }
    }
}

} // namespace

std::array<double, 9> harmonicFactors()
{
    std::array factors{1.0, 3.0, 3.0, 3.0, 15.0, 15.0, 5.0 / 4, 15.0, 15.0 / 4};
    for (double& factor : factors)
        factor = std::sqrt(factor / (4 * std::numbers::pi));
    return factors;
}

Result<Harmonics> projectOnHarmonics(const Texture& texture, size_t level, size_t cube, Device& device,
                                     Progress& progress)
{
    const Tags tags = withSeparateAlpha(texture.tags);
    if (tags.content > Content::Data)
        return fail(ErrorKind::BadArgument, "Spherical harmonics describe light, and the content is {}.",
                    contentName(tags.content));
    const Format format = texture.array->format().decoded();
    const texel::Light light = lightOf(format, tags);
    const Region faces = wholeImages(texture.descriptor(), level, cube * kFaces, kFaces);
    PixelWork work(device, progress);
    Harmonics sums{};
    for (const Slab& slab : splitIntoSlabs({Encoding::F32, 4}, faces, 64 * kMiB)) {
        const HostTexels texels = TB_TRY(work.readFloats({texture.array.get(), slab.region}, tags, light));
        addLightToHarmonics(texels.values(), slab.region, static_cast<int>(faces.size.width), sums);
    }

    const bool spansType = tags.isColor() || texel::isNormalized(format.encoding());
    const double white = light.curvedChannels == 0 && spansType ? light.fullScale : 1;
    const std::array<double, 9> factors = harmonicFactors();
    for (size_t term = 0; term < sums.size(); ++term) {
        if (tags.colorChannels(format) == 1)
            sums[term].fill(sums[term][0]);
        for (double& sum : sums[term])
            sum *= factors[term] / white;
    }
    if (!std::isfinite(sums[0][0] + sums[0][1] + sums[0][2]))
        return fail(ErrorKind::BadArgument, "The cube has NaN or infinite values, which would spoil every coefficient. "
                                            "Replace them first, the infinities too.");
    return sums;
}

Result<void> markClampedLight(Texture& texture, Device& device, Progress& progress)
{
    const Descriptor& descriptor = texture.descriptor();
    std::optional<MipRecipe>& recipe = texture.tags.mips;
    if (!recipe || !recipe->isPrefiltered() || !isCube(descriptor.shape()))
        return {};
    for (size_t cube = 0; cube < descriptor.layers(); ++cube) {
        // Prefiltering keeps the sum of the light, which smaller faces sample too coarsely.
        constexpr size_t kLeastSide = 8;
        constexpr double kTolerance = 1.02;
        std::vector<double> light;
        for (size_t level = 0; level < descriptor.levelCount(); ++level) {
            if (level > 1 && descriptor.levelExtent(level).width < kLeastSide)
                break;
            const Result<Harmonics> harmonics = projectOnHarmonics(texture, level, cube, device, progress);
            // Values that are no light, or not finite, have no sum to keep.
            if (!harmonics && harmonics.error().kind == ErrorKind::BadArgument)
                return {};
            const std::array<double, 3> mean = TB_TRY(harmonics).front();
            light.push_back(mean[0] + mean[1] + mean[2]);
        }
        recipe->outshinesFinest = recipe->outshinesFinest || std::ranges::max(light) > kTolerance * light.front();
    }
    return {};
}

} // namespace tb
