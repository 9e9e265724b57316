// The part of PixelWork that builds mip levels.

#include "pixels/PixelWork.h"

#include "base/Checked.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "pixels/AlphaCoverage.h"
#include "pixels/ArrayPart.h"

namespace tb {
namespace {

bool isHalfOf(Extent coarser, Extent finer)
{
    return finer == Extent{2 * coarser.width, 2 * coarser.height, coarser.depth};
}

} // namespace

Result<void> PixelWork::shrinkToMip(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags,
                                    const MipRecipe& recipe)
{
    const Format format = source.array->format();
    const texel::Conversion same = makeConversion(format, format);
    const Extent from = source.region.size;
    const Extent to = target.region.size;
    if (resampleMode(format, tags) != texel::Resample::Mode::Blend)
        return transform(source, target, {tags});
    if (recipe.filter == MipFilter::Kaiser) {
        const bool cube = isCube(source.array->descriptor().shape());
        const texel::KaiserMip kaiser{same, lightOf(format, tags), cube, recipe.wraps && !cube};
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

Result<void> PixelWork::generateMips(Array& array, const Tags& tags, size_t firstLevel, const MipRecipe& recipe)
{
    if (firstLevel >= array.descriptor().levelCount())
        return {};
    if (!tags.isPrefiltered())
        return filterLevels(array, tags, tags.mips ? 1 : firstLevel, tags.mips.value_or(recipe));
    for (size_t cube = 0; cube < groupCount(array.descriptor()); ++cube)
        TB_TRY(remakeMips(array, cube, tags));
    return {};
}

Result<void> PixelWork::remakeMips(Array& array, size_t group, const Tags& tags)
{
    const Descriptor& descriptor = array.descriptor();
    const MipRecipe recipe = tags.mips.value_or(MipRecipe{});
    if (recipe.isPrefiltered() && !isCube(descriptor.shape()))
        return fail(ErrorKind::BadArgument,
                    "The mip levels are prefiltered lighting, which cannot be made again in a {}. Change the cubemap "
                    "instead, or generate ordinary mips first.",
                    shapeNoun(descriptor.shape()));
    if (recipe.outshinesFinest)
        return fail(ErrorKind::BadArgument,
                    "The prefiltered mip levels hold light that level 0 lost when it was clamped, so making them again "
                    "would darken them. Edit the sky before you change its format, or prefilter it again first to "
                    "give up that light.");
    if (recipe.isPrefiltered())
        return prefilter(array, group, tags, recipe.samples);
    if (groupCount(descriptor) == 1)
        return filterLevels(array, tags, 1, recipe);
    Descriptor single = descriptor;
    single.depth = imagesPerLayer(descriptor.shape());
    const ArrayPtr copy = TB_TRY(m_device.createTemporary(single));
    TB_TRY(m_device.copy({&array, imagesOfGroup(descriptor, 0, group)}, wholeLevel(*copy), {.logged = false}));
    TB_TRY(filterLevels(*copy, tags, 1, recipe));
    for (size_t level = 1; level < descriptor.levelCount(); ++level)
        TB_TRY(m_device.copy(wholeLevel(*copy, level), {&array, imagesOfGroup(descriptor, level, group)},
                             {.logged = false}));
    return {};
}

Result<void> PixelWork::filterLevels(Array& array, const Tags& tags, size_t firstLevel, const MipRecipe& recipe)
{
    const size_t levels = array.descriptor().levelCount();
    // Rounding can carry a mean a hair past the largest value, which is nothing to report.
    const size_t clampedBefore = m_clamped;
    if (array.format().isPlain()) {
        const Tags weighed = recipe.separatesAlpha ? withSeparateAlpha(tags) : tags;
        size_t level = recipe.filter == MipFilter::Box ? TB_TRY(halveLevels(array, weighed, firstLevel)) : firstLevel;
        for (; level < levels; ++level)
            TB_TRY(shrinkToMip(wholeLevel(array, level - 1), wholeLevel(array, level), weighed, recipe));
        // An array that has lost its alpha since has no coverage to keep.
        if (recipe.coverage && checkHasCoverage(array.format(), tags))
            TB_TRY(keepCoverage(array, tags, *recipe.coverage, *this));
    } else {
        // The chain is made from plain texels, so that no level inherits the compression of the one before.
        Descriptor decoded = array.descriptor();
        decoded.format = decoded.format.decoded();
        const ArrayPtr chain = TB_TRY(m_device.createTemporary(withSurfaceWhereLegal(decoded, m_device.limits())));
        TB_TRY(transform(wholeLevel(array, firstLevel - 1), wholeLevel(*chain, firstLevel - 1), {tags}));
        TB_TRY(filterLevels(*chain, tags, firstLevel, recipe));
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
    if (tags.mips)
        return tags.mips->filter;
    const size_t clampedBefore = m_clamped;
    for (const MipFilter filter : {MipFilter::Box, MipFilter::Kaiser}) {
        bool fits = format.isPlain() && levels > 1;
        for (size_t level = levels - 1; fits && level > 0; --level) {
            const ArrayRegion stored = wholeLevel(array, level);
            const ArrayPtr made = TB_TRY(temporary(format, stored.region.size));
            const ArrayPtr differences = TB_TRY(temporary({Encoding::F32, 1}, stored.region.size));
            TB_TRY(shrinkToMip(wholeLevel(array, level - 1), wholeLevel(*made), tags, {filter}));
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
