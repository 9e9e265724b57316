// The edits of normal maps. Each says that the values are normals, since most such files do not.

#include "edits/EditList.h"
#include "edits/Rebuilding.h"
#include "edits/Redefine.h"
#include "edits/TexelWriting.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/RegionBounds.h"
#include "model/ValueRange.h"

namespace tb {
namespace {

std::string whyNotNormals(const Descriptor& descriptor)
{
    const bool suits = descriptor.format.decoded().channels() > 1 && !descriptor.format.isYuv();
    return suits ? "" : "Normals have at least two channels, and are not YUV.";
}

/// Floats that nothing calls normals may hold them as a picture does.
Result<void> checkSpansNegative(Change& change)
{
    if (change.texture().tags.content == Content::Normal ||
        !texel::isFloat(change.array().format().decoded().encoding()))
        return {};
    PixelWork work(change.device(), change.progress());
    const Region finest = wholeLevel(change.descriptor());
    const texel::RawStatistics found = TB_TRY(gatherStatistics(change.texture(), finest, {}, work));
    const auto isBiased = [&](const texel::ChannelSums& sums) {
        return sums.lowest >= 0 && sums.sum > 0.25 * static_cast<double>(texelsIn(finest));
    };
    if (isBiased(found.sums[0]) && isBiased(found.sums[1]))
        return fail(
            ErrorKind::BadArgument,
            "Normals in floats run from -1 to 1, and these seem to run from 0 to 1. Scale them by 2 with a bias "
            "of -1 first, or set the content to normal if they are right as they are.");
    return {};
}

/// The array as normals, in a format that decodes no curve and has at least that many channels.
Redefinition asNormals(Format own, const Tags& tags, int channels)
{
    const Format format = own.decoded().channels() < channels ? Format(own.decoded().encoding(), 4)
                                                              : Format(own.encoding(), own.channels());
    return {.format = format != own ? std::optional(format) : std::nullopt,
            .tags = withContent(tags, Content::Normal, own)};
}

Result<EditPreview> previewNormals(const EditSubject& subject, int channels)
{
    const Format own = subject.descriptor.format;
    if (const std::string why = whyNotNormals(subject.descriptor); !why.empty())
        return fail(ErrorKind::BadArgument, "{} The array is {}.", why, own.name());
    return EditPreview{{}, TB_TRY(asNormals(own, subject.tags, channels).preview(subject)).descriptor};
}

Result<void> applyToNormals(Change& change, int channels, const std::function<Result<void>(Change&)>& edit)
{
    const Tags& tags = change.texture().tags;
    TB_TRY(previewNormals({change.descriptor(), tags, change.device().limits()}, channels));
    TB_TRY(checkSpansNegative(change));
    const Redefinition redefinition = asNormals(change.array().format(), tags, channels);
    if (tags.content == Content::Normal && !redefinition.format)
        return edit(change);
    if (tags.content != Content::Normal)
        change.notes().emplace_back("The values are taken as normals.");
    return redefineAndWrite(change, redefinition, edit);
}

struct FlipNormalsEdit {
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "flip-normal-y",
        .title = "Flip Normals' Y",
        .help = "Negates Y, which goes between the convention of OpenGL and glTF and that of Direct3D.",
        .action = "flipNormalY",
        .topic = EditInfo::Topic::Material};

    EditParameters parameters() { return {partParameter(part)}; }
    static std::string whyNot(const Descriptor& descriptor) { return whyNotNormals(descriptor); }
    static Result<EditPreview> preview(const EditSubject& subject) { return previewNormals(subject, 2); }

    Result<void> apply(Change& change) const
    {
        return applyToNormals(change, 2, [this](Change& normals) -> Result<void> {
            const EditTarget target = TB_TRY(findTarget(normals.descriptor(), part));
            const Format format = normals.array().format().decoded();
            texel::Adjust flip = neutralAdjust(format, target.channels);
            flip.scale[1] = -1;
            flip.bias[1] = isUnsigned(format.encoding()) ? typeRange(format).white : 0;
            return runOnTarget(normals, target, [&](const Region&) { return flip; });
        });
    }
};

struct RebuildZEdit {
    EditPart part;

    static constexpr EditInfo kInfo{.step = "rebuild-normal-z",
                                    .title = "Rebuild Normals' Z",
                                    .help = "Works Z out from X and Y. An array of two channels gets four.",
                                    .action = "rebuildNormalZ",
                                    .topic = EditInfo::Topic::Material};

    EditParameters parameters() { return {partParameter(part)}; }
    static std::string whyNot(const Descriptor& descriptor) { return whyNotNormals(descriptor); }
    static Result<EditPreview> preview(const EditSubject& subject) { return previewNormals(subject, 3); }

    Result<void> apply(Change& change) const
    {
        // Going from two channels to four gives normals their Z.
        if (change.array().format().decoded().channels() == 2)
            return applyToNormals(change, 3, [](Change&) { return Result<void>(); });
        return applyToNormals(change, 3, [this](Change& normals) -> Result<void> {
            EditTarget target = TB_TRY(findTarget(normals.descriptor(), part));
            target.channels &= 1U << 2;
            const Format format = normals.array().format().decoded();
            const Tags& tags = normals.texture().tags;
            // The conversion from two channels of floats rebuilds Z. It is given this format's way to read X and Y.
            const texel::Conversion reading = makeConversion(format, tags, {Encoding::F32, 4}, tags);
            texel::Conversion conversion = makeConversion({Encoding::F32, 2}, tags, format, tags);
            conversion.toUnit = reading.toUnit;
            conversion.unitBias = reading.unitBias;
            return convertTarget(normals, target, conversion);
        });
    }
};

struct NormalsFromHeightEdit {
    double height = 8;
    size_t channel = 0;
    size_t edges = 0; ///< 1 wraps.

    static constexpr EditInfo kInfo{
        .step = "normals-from-height",
        .title = "Normals from Height",
        .help = "Makes a normal map with Y up, as glTF has it. The height is that of white above black, in texels.",
        .action = "normalsFromHeight",
        .group = EditInfo::Group::Structure,
        .topic = EditInfo::Topic::Material};

    EditParameters parameters()
    {
        return {realParameter("height=TEXELS", "Height", height),
                choiceParameter("from={}", "From channel", channel,
                                {{"r", "Red, or gray"}, {"g", "Green"}, {"b", "Blue"}, {"a", "Alpha"}}),
                edgesParameter(edges)};
    }

    static std::string whyNot(const Descriptor& descriptor)
    {
        const Shape shape = descriptor.shape();
        return shape == Shape::TwoD || shape == Shape::TwoDLayered || shape == Shape::Pitch2D
                   ? ""
                   : "A height map is a flat image, or layers of them.";
    }

    /// The second of two channels may be alpha.
    int channelIn(Format format) const
    {
        return format.channels() == 2 && channel == 3 ? 1 : static_cast<int>(channel);
    }

    Result<Descriptor> ofNormals(Descriptor descriptor) const
    {
        if (const std::string why = whyNot(descriptor); !why.empty())
            return fail(ErrorKind::BadArgument, "{} The array is a {}.", why, shapeNoun(descriptor.shape()));
        const Format plain = descriptor.format.decoded();
        if (channelIn(plain) >= plain.channels())
            return fail(ErrorKind::BadArgument, "{} has no channel {}.", descriptor.format.name(), "rgba"[channel]);
        const bool isBytes = plain.plane(0).bytes == static_cast<size_t>(plain.channels());
        const Encoding whole = isBytes ? Encoding::Unorm8 : Encoding::Unorm16;
        const Format format(texel::isFloat(plain.encoding()) ? plain.encoding() : whole, 4);
        descriptor.format = descriptor.memory == Memory::Array ? format : format.asIntegers();
        descriptor.flags &= ~flag::kVideo;
        descriptor.pitch = 0;
        return descriptor;
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        EditPreview result{{}, TB_TRY(ofNormals(subject.descriptor))};
        if (subject.descriptor.format.decoded().channels() == 1)
            result.unused.emplace_back("From channel");
        return result;
    }

    Result<void> apply(Change& change) const
    {
        const Descriptor after = TB_TRY(ofNormals(change.descriptor()));
        const Tags before = change.texture().tags;
        const Format plain = change.array().format().decoded();
        Tags tags = withContent(convertedTags(before, plain, after.format), Content::Normal, after.format);
        tags.mips.reset();
        // A normal leans away from the rise, and Y runs against the rows of an upright image.
        const auto perCode = static_cast<float>(height / texel::fullScaleCode(plain.encoding(), channelIn(plain)));
        const texel::HeightToNormal kernel{makeConversion({Encoding::F32, 4}, tags, after.format, tags),
                                           channelIn(plain), before.upright().flipX ? perCode : -perCode,
                                           before.upright().flipY ? -perCode : perCode, edges == 1};
        PixelWork work(change.device(), change.progress());
        change.leaveTensor();
        return rebuildArray(change, after, tags, 1, work, [&](Array& array, size_t) -> Result<void> {
            const PixelWork::OwnedRegion heights = TB_TRY(work.plain(wholeLevel(change.array()), before));
            return work.runByImages(kernel, heights.part, wholeLevel(array));
        });
    }
};

} // namespace

std::vector<EditKind> normalEdits()
{
    return {kindOf<FlipNormalsEdit>(), kindOf<RebuildZEdit>(), kindOf<NormalsFromHeightEdit>()};
}

} // namespace tb
