#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "edits/Rebuilding.h"
#include "edits/TexelWriting.h"
#include "import/ImportRequest.h"
#include "pixels/AlphaCoverage.h"

namespace tb {
namespace {

struct GenerateMipsEdit {
    size_t filter = 0;            ///< A MipFilter.
    std::optional<size_t> levels; ///< Otherwise as many as there are, or a full chain where there are none.
    size_t alpha = 0;             ///< 0 weighs color by its alpha, and 1 does not.
    std::string coverage;         ///< The alpha test's threshold. Empty for none.
    size_t edges = 0;             ///< 1 wraps.
    unsigned channels = kEveryChannel;

    static constexpr EditInfo kInfo{.step = "mips",
                                    .title = "Generate Mips",
                                    .help = "Builds every level but the finest.",
                                    .action = "generateMips",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        EditParameter threshold = textParameter("coverage=T", "Keep coverage at", coverage);
        threshold.unsetTitle = "An alpha test's threshold, such as 0.5";
        EditParameter letters = channelsParameter(channels);
        letters.label = "Channels";
        return {
            choiceParameter("[{}]", "Filter", filter,
                            {{"box", "Box: the mean of the area"}, {"kaiser", "Kaiser: sharper, with less aliasing"}}),
            mipLevelsParameter(levels),
            choiceParameter("alpha={}", "Alpha", alpha,
                            {{"weighted", "Weighs the color"}, {"separate", "Is filtered on its own"}}),
            threshold,
            edgesParameter(edges),
            letters};
    }

    static std::string whyNot(const Descriptor& descriptor)
    {
        return descriptor.format.isYuv() ? "YUV arrays have no mip levels." : "";
    }

    Result<MipRecipe> recipe(Format format, const Tags& tags) const
    {
        MipRecipe result{static_cast<MipFilter>(filter), edges == 1, alpha == 1};
        if (coverage.empty())
            return result;
        result.coverage = static_cast<float>(TB_TRY(parseFiniteNumber(coverage)));
        if (!result.isValid())
            return fail(ErrorKind::BadArgument,
                        "The coverage is an alpha test's threshold, from 0 to below 1 in every format; you gave {}.",
                        coverage);
        TB_TRY(checkHasCoverage(format, tags));
        return result;
    }

    /// Fails where only some are named, and the others would have no ordinary levels to keep.
    Result<unsigned> channelsIn(const Descriptor& descriptor, const Tags& tags) const
    {
        const unsigned written = TB_TRY(findTarget(descriptor, {.channels = channels})).channels;
        if (written != kEveryChannel && (withMipLevels(descriptor, levels) != descriptor || tags.mips))
            return fail(ErrorKind::BadArgument,
                        "The other channels need ordinary mips of as many levels. Generate those first.");
        return written;
    }

    /// The array does not remember such a recipe, since it holds for only a part of it.
    static Result<void> rebuildChannels(Change& change, const MipRecipe& made, unsigned written)
    {
        Descriptor plain = change.descriptor();
        plain.format = plain.format.decoded();
        const ArrayPtr chain = TB_TRY(change.device().createTemporary(plain));
        const Tags tags = filterTags(change, change.texture().tags);
        PixelWork work(change.device(), change.progress());
        TB_TRY(work.transform(wholeLevel(change.array()), wholeLevel(*chain), {tags}));
        TB_TRY(work.generateMips(*chain, tags, 1, made));
        for (size_t level = 1; level < plain.levelCount(); ++level) {
            TB_TRY(change.willWrite({wholeLevel(plain, level)}));
            TB_TRY(modifyChannels(change, wholeLevel(plain, level), written, work, [&](const ArrayRegion& texels) {
                return change.device().copy(wholeLevel(*chain, level), texels, {.logged = false});
            }));
        }
        return {};
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        const Tags& tags = subject.tags;
        const Format format = subject.descriptor.format;
        TB_TRY(recipe(format, tags));
        TB_TRY(channelsIn(subject.descriptor, tags));
        EditPreview result{tags.isLinear() ? "" : "Color is filtered in linear light.",
                           withMipLevels(subject.descriptor, levels)};
        if (tags.content == Content::Normal)
            result.remark = "Normals get their length back.";
        if (tags.content == Content::Labels)
            result.remark = "Labels are never blended: each texel takes the nearest.";
        if (tags.isPrefiltered())
            result.remark = "Ordinary mips take the place of the prefiltered ones.";
        if (lightOf(format.decoded(), tags).alphaChannel <= 0)
            result.unused.emplace_back("Alpha");
        if (!checkHasCoverage(format, tags))
            result.unused.emplace_back("Keep coverage at");
        if (subject.descriptor.levelCount() == 1 || format.decoded().channels() == 1 || tags.mips)
            result.unused.emplace_back("Channels");
        // The box filter reads nothing beyond an edge, and a cube has no edges.
        if (filter == 0 || isCube(subject.descriptor.shape()))
            result.unused.emplace_back("Edges");
        return result;
    }

    Result<void> apply(Change& change) const
    {
        const Descriptor wanted = withMipLevels(change.descriptor(), levels);
        const MipRecipe made = TB_TRY(recipe(wanted.format, change.texture().tags));
        if (const unsigned written = TB_TRY(channelsIn(change.descriptor(), change.texture().tags));
            written != kEveryChannel)
            return rebuildChannels(change, made, written);
        if (levels && levels != kFullMipChain && levels > wanted.mipLevels)
            change.notes().push_back(fmt::format("The array's size allows {}; you asked for {}.",
                                                 counted(wanted.mipLevels, "mip level"), *levels));
        if (change.texture().tags.isPrefiltered())
            change.notes().emplace_back("Ordinary mips took the place of the prefiltered ones.");
        return rebuildMips(change, wanted, made);
    }
};

} // namespace

std::vector<EditKind> mipEdits()
{
    return {kindOf<GenerateMipsEdit>()};
}

} // namespace tb
