// The edits that prepare color for its alpha.

#include "edits/EditList.h"
#include "edits/MipFollowing.h"
#include "edits/Redefine.h"
#include "edits/TexelWriting.h"
#include "model/RegionBounds.h"
#include "pixels/ArrayPart.h"
#include "pixels/HoleFilling.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

std::string whyNoAlpha(const Descriptor& descriptor)
{
    return descriptor.format.decoded().channels() > 1 ? "" : "The array has no alpha.";
}

Result<void> checkHasAlpha(const EditSubject& subject)
{
    const Format format = subject.descriptor.format.decoded();
    if (subject.tags.colorChannels(format) == format.channels())
        return fail(ErrorKind::BadArgument, "The array has no alpha: it is {}.", subject.descriptor.format.name());
    return {};
}

struct BleedEdit {
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "bleed",
        .title = "Bleed Color",
        .help = "Gives fully transparent texels the color of the visible ones nearby, so that filtering draws no halo.",
        .action = "bleed",
        .topic = EditInfo::Topic::Material};

    EditParameters parameters() { return {partParameter(part)}; }
    static std::string whyNot(const Descriptor& descriptor) { return whyNoAlpha(descriptor); }

    static Result<EditPreview> preview(const EditSubject& subject)
    {
        TB_TRY(checkHasAlpha(subject));
        TB_TRY(checkFitsFloats(subject.descriptor.format));
        if (subject.tags.isPremultiplied())
            return fail(ErrorKind::BadArgument, "Premultiplied color has no halo, and would glow where it is "
                                                "transparent if it were bled. Unpremultiply it first.");
        return {};
    }

    /// Fills the color of the transparent texels, and returns false where none can be seen to take it from.
    static Result<bool> bleed(const HostTexels& texels, const Region& images, int alpha, Change& change)
    {
        const std::span<texel::Float4> codes = texels.values();
        const auto isVisible = [&](const texel::Float4& each) { return each[alpha] > 0; };
        if (std::ranges::none_of(codes, isVisible) || std::ranges::all_of(codes, isVisible))
            return false;
        std::vector<float> values(codes.size());
        for (int c = 0; c < alpha; ++c) {
            std::ranges::transform(codes, values.begin(),
                                   [&](const auto& each) { return isVisible(each) ? each[c] : NAN; });
            const bool isLabels = change.texture().tags.content == Content::Labels;
            TB_TRY(fillHoles({values, images.size, isCube(change.descriptor().shape())},
                             isLabels ? HoleFill::Commonest : HoleFill::Mean, change.progress()));
            for (size_t index = 0; index < codes.size(); ++index) {
                if (!isVisible(codes[index]) && std::isfinite(values[index]))
                    codes[index][c] = values[index];
            }
        }
        return true;
    }

    /// Color comes from the whole of `images`, and goes only into `region`, which lies within them.
    static Result<void> bleedInto(Change& change, const Region& images, const Region& region, unsigned channels,
                                  PixelWork& work)
    {
        const Format format = change.array().format().decoded();
        const Tags& tags = change.texture().tags;
        const HostTexels texels = TB_TRY(work.readFloats({&change.array(), images}, tags));
        if (!TB_TRY(bleed(texels, images, tags.colorChannels(format), change)))
            return {};
        const ArrayPtr bled = TB_TRY(work.temporary(format, images.size));
        TB_TRY(work.writeFloats(texels, wholeLevel(*bled)));
        return modifyChannels(change, region, channels, work, [&](const ArrayRegion& target) {
            return change.device().copy(matchingPiece(wholeLevel(*bled), images, region), target, {.logged = false});
        });
    }

    Result<void> apply(Change& change) const
    {
        const Descriptor& descriptor = change.descriptor();
        TB_TRY(preview({descriptor, change.texture().tags, change.device().limits()}));
        const EditTarget target = TB_TRY(findTarget(descriptor, part));
        TB_TRY(change.willWrite(target.regions));
        PixelWork work(change.device(), change.progress());
        for (const Region& region : target.regions) {
            for (size_t group = 0; group < groupCount(descriptor); ++group) {
                const Region images = imagesOfGroup(descriptor, region.level, group);
                if (overlap(region, images))
                    TB_TRY(bleedInto(change, images, partWithin(images, region), target.channels, work));
            }
        }
        return target.mipsFollow ? followInMips(change, target.regions, work) : Result<void>();
    }
};

/// What both directions of multiplying share.
template <bool kMultiplies>
struct MultiplyAlpha {
    static EditParameters parameters() { return {}; }
    static std::string whyNot(const Descriptor& descriptor) { return whyNoAlpha(descriptor); }

    static Result<EditPreview> preview(const EditSubject& subject)
    {
        TB_TRY(checkHasAlpha(subject));
        if (!subject.tags.isColor())
            return fail(ErrorKind::BadArgument, "Only color has alpha, and the content is {}.",
                        contentName(subject.tags.content));
        if (subject.tags.alpha != Alpha::Unknown && subject.tags.isPremultiplied() == kMultiplies)
            return fail(ErrorKind::BadArgument,
                        "The color is {0} already, going by its tags. If they are wrong, set its alpha to {1} first.",
                        kMultiplies ? "premultiplied" : "straight", kMultiplies ? "straight" : "premultiplied");
        return converting(subject.tags).preview(subject);
    }

    static Redefinition converting(Tags tags)
    {
        tags.alpha = kMultiplies ? Alpha::Premultiplied : Alpha::Straight;
        return {.tags = tags, .convertsValues = true};
    }

    static Result<void> apply(Change& change)
    {
        Tags tags = change.texture().tags;
        TB_TRY(preview({change.descriptor(), tags, change.device().limits()}));
        // Asking for it says which kind an unknown alpha is.
        if (!tags.isPremultiplied())
            tags.alpha = kMultiplies ? Alpha::Straight : Alpha::Premultiplied;
        change.setTags(tags);
        return converting(tags).apply(change);
    }
};

struct PremultiplyEdit : MultiplyAlpha<true> {
    static constexpr EditInfo kInfo{.step = "premultiply",
                                    .title = "Premultiply Alpha",
                                    .help = "Multiplies color by its alpha, in linear light.",
                                    .action = "premultiply",
                                    .group = EditInfo::Group::Structure,
                                    .topic = EditInfo::Topic::Material};
};

struct UnpremultiplyEdit : MultiplyAlpha<false> {
    static constexpr EditInfo kInfo{.step = "unpremultiply",
                                    .title = "Unpremultiply Alpha",
                                    .help = "Divides premultiplied color by its alpha.",
                                    .action = "unpremultiply",
                                    .group = EditInfo::Group::Structure,
                                    .topic = EditInfo::Topic::Material};
};

} // namespace

std::vector<EditKind> alphaEdits()
{
    return {kindOf<BleedEdit>(), kindOf<PremultiplyEdit>(), kindOf<UnpremultiplyEdit>()};
}

} // namespace tb
