// The part of PixelWork that builds mip levels.

#include "pixels/PixelWork.h"

#include "base/Checked.h"
#include "model/Validation.h"

namespace tb {
namespace {

bool isHalfOf(Extent coarser, Extent finer)
{
    return finer == Extent{2 * coarser.width, 2 * coarser.height, coarser.depth};
}

} // namespace

Result<void> PixelWork::shrinkToMip(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags,
                                    MipFilter filter)
{
    const Format format = source.array->format();
    const texel::Conversion same = makeConversion(format, format);
    const Extent from = source.region.size;
    const Extent to = target.region.size;
    if (resampleMode(format, tags) != texel::Resample::Mode::Blend)
        return transform(source, target, {tags});
    if (filter == MipFilter::Kaiser) {
        const bool cube = isCube(source.array->descriptor().shape());
        const texel::KaiserMip kaiser{same, lightOf(format, tags), cube};
        return from.depth == to.depth ? runByImages(kaiser, source, target, cube ? kFaces : 1)
                                      : run(kaiser, source, target);
    }
    if (isHalfOf(to, from))
        return runByImages(texel::Halve{same, lightOf(format, tags)}, source, target);
    return transform(source, target, {tags});
}

Result<size_t> PixelWork::halveLevels(Array& array, const Tags& tags, size_t firstLevel)
{
    const Format format = array.format();
    std::vector<ArrayRegion> chain{wholeLevel(array, firstLevel - 1)};
    // Frames get no turn within a chain, so it must be short.
    const size_t most = m_device.info().computesOnHost() ? 32 * kMiB : kGiB;
    if (resampleMode(format, tags) != texel::Resample::Mode::Blend ||
        packedBytes(format, chain.front().region.size) > most)
        return firstLevel;
    size_t level = firstLevel;
    for (; level < array.descriptor().levelCount() &&
           isHalfOf(array.descriptor().levelExtent(level), chain.back().region.size);
         ++level)
        chain.push_back(wholeLevel(array, level));
    TB_TRY(m_device.runChain(texel::Halve{makeConversion(format, format), lightOf(format, tags)}, chain, m_progress));
    return level;
}

Result<void> PixelWork::generateMips(Array& array, const Tags& tags, size_t firstLevel, MipFilter filter)
{
    const size_t levels = array.descriptor().levelCount();
    if (firstLevel >= levels)
        return {};
    // Rounding can carry a mean a hair past the largest value, which is nothing to report.
    const size_t clampedBefore = m_clamped;
    if (array.format().isPlain()) {
        for (size_t level = filter == MipFilter::Box ? TB_TRY(halveLevels(array, tags, firstLevel)) : firstLevel;
             level < levels; ++level)
            TB_TRY(shrinkToMip(wholeLevel(array, level - 1), wholeLevel(array, level), tags, filter));
    } else {
        // The chain is made from plain texels, so that no level inherits the compression of the one before.
        Descriptor decoded = array.descriptor();
        decoded.format = decoded.format.decoded();
        const ArrayPtr chain = TB_TRY(m_device.createTemporary(withSurfaceWhereLegal(decoded, m_device.limits())));
        TB_TRY(transform(wholeLevel(array, firstLevel - 1), wholeLevel(*chain, firstLevel - 1), {tags}));
        TB_TRY(generateMips(*chain, tags, firstLevel, filter));
        for (size_t level = firstLevel; level < levels; ++level)
            TB_TRY(encode(wholeLevel(*chain, level), wholeLevel(array, level), tags, false));
    }
    m_clamped = clampedBefore;
    return {};
}

Result<void> PixelWork::shrinkPart(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags,
                                   const texel::Resample::Stroke& stroke)
{
    const Descriptor& descriptor = source.array->descriptor();
    const Format format = descriptor.format.decoded();
    const auto corner = [](const Region& region) { return forKernels({region.x, region.y, region.z}); };
    const texel::Resample kernel{makeConversion(format, format),
                                 lightOf(format, tags),
                                 resampleMode(format, tags),
                                 forKernels(descriptor.levelExtent(source.region.level)),
                                 forKernels(descriptor.levelExtent(target.region.level)),
                                 corner(source.region),
                                 corner(target.region),
                                 stroke};
    const size_t clampedBefore = m_clamped;
    const OwnedRegion finer = TB_TRY(plain(source, tags));
    TB_TRY(modify(target, tags, [&](const ArrayRegion& texels) {
        return run(kernel, finer.part, texels, stroke.radius > 0 ? texels : ArrayRegion{});
    }));
    m_clamped = clampedBefore;
    return {};
}

Result<std::optional<MipFilter>> PixelWork::findMipFilter(Array& array, const Tags& tags)
{
    const Format format = array.format();
    const size_t levels = array.descriptor().levelCount();
    const size_t clampedBefore = m_clamped;
    for (const MipFilter filter : {MipFilter::Box, MipFilter::Kaiser}) {
        bool fits = format.isPlain() && levels > 1;
        for (size_t level = levels - 1; fits && level > 0; --level) {
            const ArrayRegion stored = wholeLevel(array, level);
            const ArrayPtr made = TB_TRY(temporary(format, stored.region.size));
            const ArrayPtr differences = TB_TRY(temporary({Encoding::F32, 1}, stored.region.size));
            TB_TRY(shrinkToMip(wholeLevel(array, level - 1), wholeLevel(*made), tags, filter));
            TB_TRY(run(texel::Difference{true, true}, stored, wholeLevel(*differences), wholeLevel(*made)));
            const texel::ChannelSums sums = TB_TRY(m_device.gatherStatistics(wholeLevel(*differences))).sums[0];
            fits = sums.highest == 0 && sums.infinities == 0;
        }
        m_clamped = clampedBefore;
        if (fits)
            return filter;
    }
    return std::nullopt;
}

} // namespace tb
