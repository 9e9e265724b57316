#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "import/ImportRequest.h"

namespace tb {
namespace {

struct GenerateMipsEdit {
    size_t filter = 0;            ///< A MipFilter.
    std::optional<size_t> levels; ///< Otherwise as many as there are, or a full chain where there are none.
    size_t alpha = 0;             ///< 0 weighs color by its alpha, and 1 does not.

    static constexpr EditInfo kInfo{.step = "mips",
                                    .title = "Generate Mips",
                                    .help = "Builds every level but the finest.",
                                    .action = "generateMips",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        EditParameter count = mipCountParameter("levels=N|full", levels);
        count.label = "Levels";
        count.unsetTitle = "Automatic";
        return {
            choiceParameter("[{}]", "Filter", filter,
                            {{"box", "Box: the mean of the area"}, {"kaiser", "Kaiser: sharper, with less aliasing"}}),
            count,
            choiceParameter("alpha={}", "Alpha", alpha,
                            {{"weighted", "Weighs the color"}, {"separate", "Is filtered on its own"}})};
    }

    static std::string whyNot(const Descriptor& descriptor)
    {
        return descriptor.format.isYuv() ? "YUV arrays have no mip levels." : "";
    }

    Descriptor withLevels(Descriptor descriptor) const
    {
        const size_t usual = descriptor.levelCount() > 1 ? descriptor.mipLevels : kFullMipChain;
        descriptor.mipLevels = std::min(levels.value_or(usual), descriptor.fullMipCount());
        return descriptor;
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        const Tags& tags = subject.tags;
        EditPreview result{tags.isLinear() ? "" : "Color is filtered in linear light.", withLevels(subject.descriptor)};
        if (tags.content == Content::Normal)
            result.remark = "Normals get their length back.";
        if (tags.content == Content::Labels)
            result.remark = "Labels are never blended: each texel takes the nearest.";
        if (lightOf(subject.descriptor.format.decoded(), tags).alphaChannel <= 0)
            result.unused.emplace_back("Alpha");
        return result;
    }

    Result<void> apply(Change& change) const
    {
        const Descriptor wanted = withLevels(change.descriptor());
        if (levels && levels != kFullMipChain && levels > wanted.mipLevels)
            change.notes().push_back(fmt::format("The array's size allows {}; you asked for {}.",
                                                 counted(wanted.mipLevels, "mip level"), *levels));
        const Tags tags = change.texture().tags;
        if (wanted == change.descriptor()) {
            Regions rebuilt = wholeArray(wanted);
            rebuilt.erase(rebuilt.begin());
            TB_TRY(change.willWrite(rebuilt));
        } else {
            const ArrayPtr array = TB_TRY(change.device().create(wanted));
            TB_TRY(change.device().copy(wholeLevel(change.array()), wholeLevel(*array), {.logged = false}));
            change.replace({array, tags});
        }
        return PixelWork(change.device(), change.progress())
            .generateMips(change.array(), alpha == 0 ? filterTags(change, tags) : withSeparateAlpha(tags), 1,
                          static_cast<MipFilter>(filter));
    }
};

} // namespace

std::vector<EditKind> mipEdits()
{
    return {kindOf<GenerateMipsEdit>()};
}

} // namespace tb
