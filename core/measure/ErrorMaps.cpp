// The functions of Compare.h that give an array.

#include "measure/Compare.h"

#include "base/Parallel.h"
#include "measure/Similarity.h"
#include "model/Validation.h"
#include "tensor/Slice.h"
#include "tensor/TensorDifference.h"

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

/// As the kernel does for the arrays, on the host and from the tensors' own values.
Result<void> subtractElements(const ArrayPair& pair, const texel::Difference& kernel, const ArrayRegion& target)
{
    const std::array slices{pair.texture(0).tensor.get(), pair.texture(1).tensor.get()};
    const std::array elements{TB_TRY(readElements(*slices[0], target.region)),
                              TB_TRY(readElements(*slices[1], target.region))};
    const Extent size = target.region.size;
    const size_t channels = slices[0]->info().channels();
    std::vector<float> errors(size.width * size.height * size.depth);
    const auto valueOf = [&](size_t side, size_t texel, size_t channel) {
        return channelOfElements(slices[side]->tensor.info().type, slices[side]->slicing.part,
                                 elements[side].data() + texel * (elements[side].size() / errors.size()), channel);
    };
    parallelFor(errors.size(), 1 << 14, [&](size_t begin, size_t end) {
        for (size_t texel = begin; texel < end; ++texel) {
            for (size_t c = 0; c < channels; ++c) {
                const Number value = valueOf(0, texel, c);
                const Number reference = valueOf(1, texel, c);
                if ((kernel.channels >> c & 1U) == 0 || value == reference ||
                    (std::isnan(value) && std::isnan(reference)))
                    continue;
                const auto error = static_cast<float>(texel::errorOf(kernel.measure, value, reference));
                errors[texel] =
                    std::isnan(error) || std::isnan(errors[texel]) ? NAN : texel::worseError(errors[texel], error);
            }
        }
    });
    TB_TRY(pair.work().device().upload(target, std::as_bytes(std::span(errors)), {.logged = false}));
    return {};
}

} // namespace

bool hidesErrors(const std::optional<SliceInfo>& first, const std::optional<SliceInfo>& second)
{
    return first && second && (isWide(first->tensor.type) || isWide(second->tensor.type)) &&
           first->channels() == second->channels() && areComparable(first->tensor, second->tensor);
}

bool hidesErrors(const Texture& first, const Texture& second)
{
    return first.tensor && second.tensor && hidesErrors(first.tensor->info(), second.tensor->info());
}

Result<Texture> differenceArray(const Texture& first, const Texture& second, Device& device, Progress& progress,
                                ComparisonBasis basis, texel::ErrorMeasure measure, unsigned channels)
{
    TB_TRY(checkComparable(first.descriptor(), second.descriptor()));
    PixelWork work(device, progress);
    const ArrayPair pair(first, second, work, basis);
    Texture map = TB_TRY(createMap(pair));
    const texel::Difference kernel{.givesError = true, .measure = measure, .channels = channels};
    TB_TRY(pair.forEachSlab(pair.parts(), [&](const Region& slab) {
        const ArrayRegion target{map.array.get(), slab};
        return hidesErrors(first, second) ? subtractElements(pair, kernel, target)
                                          : pair.subtract(kernel, slab, target);
    }));
    return map;
}

Result<Texture> ssimMap(const Texture& first, const Texture& second, Device& device, Progress& progress,
                        ComparisonBasis basis)
{
    TB_TRY(checkComparable(first.descriptor(), second.descriptor()));
    progress.beginStage("Comparing");
    PixelWork work(device, progress);
    const ArrayPair pair(first, second, work, basis);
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
