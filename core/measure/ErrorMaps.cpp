// The functions of Compare.h that give an array.

#include "measure/Compare.h"

#include "measure/Similarity.h"
#include "model/Validation.h"

#include <algorithm>

namespace tb {
namespace {

Result<Texture> createMap(const ArrayPair& pair)
{
    Device& device = pair.work().device();
    const Texture& first = pair.texture(0);
    Descriptor descriptor = first.descriptor();
    descriptor.format = {Encoding::F32, 1};
    descriptor.flags &= flag::kShape;
    descriptor.mipLevels = std::min(descriptor.mipLevels, pair.levels());
    descriptor.pitch = descriptor.offset = 0;
    descriptor.memoryFlags = 0;
    Tags tags;
    tags.orientation = first.tags.orientation;
    tags.spacing = first.tags.spacing;
    tags.windows = first.tags.windows;
    const ArrayPtr array = TB_TRY(device.create(withSurfaceWhereLegal(descriptor, device.limits())));
    return Texture{array, tags};
}

} // namespace

Result<Texture> differenceArray(const Texture& first, const Texture& second, Device& device, Progress& progress,
                                bool keepValues, texel::ErrorMeasure measure, unsigned channels)
{
    TB_TRY(checkComparable(first.descriptor(), second.descriptor()));
    PixelWork work(device, progress);
    const ArrayPair pair(first, second, work, keepValues);
    Texture map = TB_TRY(createMap(pair));
    const texel::Difference kernel{.givesError = true, .measure = measure, .channels = channels};
    TB_TRY(pair.forEachSlab(pair.parts(),
                            [&](const Region& slab) { return pair.subtract(kernel, slab, {map.array.get(), slab}); }));
    return map;
}

Result<Texture> ssimMap(const Texture& first, const Texture& second, Device& device, Progress& progress,
                        bool keepValues)
{
    TB_TRY(checkComparable(first.descriptor(), second.descriptor()));
    progress.beginStage("Comparing");
    PixelWork work(device, progress);
    const ArrayPair pair(first, second, work, keepValues);
    Texture map = TB_TRY(createMap(pair));
    const std::vector<Region> levels = pair.parts();
    texel::ErrorSums finest;
    const auto addSlab = [&](const Region& slab) -> Result<void> {
        finest.merge(TB_TRY(pair.errors(slab)));
        return {};
    };
    TB_TRY(pair.forEachSlab(std::span(levels).first(1), addSlab));
    progress.beginStage("Mapping the SSIM");
    TB_TRY(gatherSsim(pair, levels, ssimPassFor(pair, finest, similarityChannels(pair, finest), pair.peakOf(finest)),
                      map.array.get()));
    return map;
}

} // namespace tb
