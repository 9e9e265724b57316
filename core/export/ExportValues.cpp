#include "export/ExportValues.h"

#include "model/Geometry.h"

#include <algorithm>

namespace tb {
namespace {

/// What the writer may put back of the file that the array came from.
Provenance carriedProvenance(Provenance source, const ExportPlan& plan)
{
    if (source.kind != plan.encoder->name)
        return {};
    const bool isWhole = plan.files.size() == 1 && !plan.isPart && !plan.layout && !plan.files.front().grid;
    source.gridChanged |= !isWhole;
    const auto layers = std::ranges::find_if(source.omitted, &Omission::isOtherExrPart);
    const bool isChosen = layers != source.omitted.end() && layers->remedy.empty();
    std::error_code ignored;
    const bool carriesLayers = layers != source.omitted.end() && (!isChosen || plan.replacesSource) &&
                               !source.gridChanged && !source.channelNames.empty() &&
                               std::filesystem::exists(source.path, ignored);
    if (!carriesLayers)
        source.path.clear();
    // A layer that was picked out becomes the main one of its new file.
    if (isChosen && !carriesLayers)
        source.channelNames.clear();
    source.channels = source.kind == "EXR" && source.channelNames.empty() ? 0 : source.channels;
    return source;
}

/// The tags of the texels as they lie in the files.
Tags laidOutTags(Tags tags, const Descriptor& descriptor, ExportPlan& plan)
{
    const Extent size = Descriptor::of(descriptor.shape(), descriptor.levelExtent(plan.firstLevel), 1, {}).size();
    const bool isGrid = plan.files.front().grid.has_value();
    tags = plan.layout || isGrid ? withoutGrid(std::move(tags)) : scaledTags(std::move(tags), descriptor.size(), size);
    if (!plan.encoder->keeps.rowsAsStored || isGrid) {
        plan.flips = tags.upright();
        tags.orientation = tags.orientation.ends_with('o') ? "rdo" : "";
    }
    tags.source = carriedProvenance(std::move(tags.source), plan);
    return tags;
}

Result<void> chooseStored(const Descriptor& file, const Tags& tags, const ExportRequest& request, ExportPlan& plan)
{
    const Format plain = file.format.decoded();
    FileStorage stored = TB_TRY(plan.encoder->store(file, tags));
    // Scaled integers are no longer numbers.
    if (request.normalize && texel::isInteger(plain.encoding()) && plain.encoding() != stored.format.encoding())
        stored.format = stored.format.asNormalized();
    plan.conversion = {.normalize = request.normalize && !texel::isInteger(stored.format.encoding()),
                       .keepValues = request.keepValues};
    plan.tags = request.keepValues ? tags : stored.tags;
    plan.tags.grayAlpha = tags.grayAlpha && stored.format.decoded().channels() == 2;
    if (stored.format.decoded().channels() != plain.channels())
        plan.tags.source.channelNames.clear();
    for (ExportedFile& each : plan.files) {
        each.descriptor.flags &= stored.format == file.format ? ~Flags{0} : ~flag::kVideo;
        each.descriptor.format = stored.format;
    }
    std::ranges::move(stored.notes, std::back_inserter(plan.notes));
    return {};
}

/// Floats hold whole numbers up to 2^24. EXR has unsigned integers for larger ones.
Result<void> keepWideIntegers(const Descriptor& file, const Tags& tags, const ExportRequest& request,
                              const ValueSpan& span, ExportPlan& plan)
{
    const texel::ChannelSums all = span.over(file.format.channels());
    if (std::max(all.highest, -all.lowest) <= 0x1p24 || !plan.encoder->keeps.everyBit) {
        plan.holdsEveryCode = plan.encoder->keeps.everyBit;
        return {};
    }
    Descriptor asUnsigned = file;
    asUnsigned.format = {Encoding::U32, file.format.channels()};
    plan.holdsEveryCode = all.lowest >= 0 && TB_TRY(plan.encoder->store(asUnsigned, tags)).format == asUnsigned.format;
    if (plan.holdsEveryCode)
        return chooseStored(asUnsigned, tags, request, plan);
    plan.losses.push_back(
        {Loss::Kind::Range,
         fmt::format(
             "The values run from {:.10g} to {:.10g}, and {} holds whole numbers of either sign up to 16777216. "
             "TIFF keeps them as they are.",
             all.lowest, all.highest, plan.encoder->name),
         {Setting::Normalize}});
    return {};
}

/// Refuses values that the files would clamp, or spreads them over their range where that was asked for.
Result<void> fitRange(const Descriptor& file, const Tags& tags, const ExportRequest& request, const ValueSpan& span,
                      ExportPlan& plan)
{
    const Format plain = file.format.decoded();
    const Format stored = plan.files.front().descriptor.format;
    // Whether scaling is called for depends on the values as they are.
    ExportPlan unscaled{plan.encoder, {plan.files.front()}};
    TB_TRY(chooseStored(file, tags, {}, unscaled));
    const std::optional<Loss> clamping = findClamping(plain, tags, span, unscaled);
    if (clamping && request.normalize) {
        const texel::ChannelSums all = span.over(tags.isColor() ? tags.colorChannels(plain) : plain.channels());
        plan.conversion.stretch = all.lowest <= all.highest ? Stretch{all.lowest, all.highest} : Stretch{};
        plan.tags = withContent(plan.tags, Content::Data, stored);
        for (ExportedFile& each : plan.files)
            each.descriptor.format = stored.asNormalized();
    } else if (clamping) {
        plan.losses.push_back(*clamping);
    } else if (holdsNumbers(plain, tags) && !plan.conversion.normalize) {
        plan.holdsEveryCode = true;
        if (stored.encoding() == Encoding::F32 && texel::isInteger(plain.encoding()))
            return keepWideIntegers(file, tags, request, span, plan);
    }
    return {};
}

/// Whether the files are to have three channels, should the array's fourth prove opaque.
bool mayDropAlpha(Format plain, const ExportPlan& plan)
{
    // A cross has transparent cells, and integers of another type do not keep their full scale.
    // Only the finest level has been looked at.
    return !plan.hasLevelFiles() && !plan.encoder->keeps.opaqueAlpha && plain.channels() == 4 && plan.tags.isColor() &&
           plan.layout != CubeLayout::HCross && plan.layout != CubeLayout::VCross &&
           (!texel::isInteger(plain.encoding()) || storesSameBits(plain, plan.files.front().descriptor.format));
}

Result<void> applySpan(const Descriptor& file, const Tags& tags, const ExportRequest& request, ValueSpan span,
                       ExportPlan& plan)
{
    const Format plain = file.format.decoded();
    const texel::ChannelSums& last = span.channels[static_cast<size_t>(plain.channels() - 1)];
    const double opaque = texel::isInteger(plain.encoding()) ? texel::fullScaleCode(plain.encoding(), 0) : 1;
    plan.isOpaque = tags.colorChannels(plain) < plain.channels() && last.lowest == opaque && last.highest == opaque &&
                    last.nans + last.infinities == 0;
    // Such a fourth channel of data is the one that was added to three. It is no value, and stays opaque.
    const bool isPadded = plan.isOpaque && plain.channels() == 4 && !tags.isColor();
    if (isPadded)
        span.channels.back() = {};
    if (!request.keepValues)
        TB_TRY(fitRange(file, tags, request, span, plan));
    if (isPadded && (plan.conversion.stretch || !storesSameBits(plain, plan.files.front().descriptor.format.decoded())))
        plan.conversion.channels = {{0, 1, 2, texel::kChannelOpaque}};

    Provenance& source = plan.tags.source;
    source.channels = plan.isOpaque && !plan.hasLevelFiles() ? source.channels : 0;
    // A fourth channel that is no alpha gives way to an opaque one.
    if ((plan.isOpaque || (tags.alpha == Alpha::None && plan.tags.alpha != Alpha::None)) && mayDropAlpha(plain, plan))
        source.channels = 3;
    return {};
}

} // namespace

Result<void> planValues(const Descriptor& descriptor, const Tags& tags, const ExportRequest& request,
                        const std::optional<ValueSpan>& span, ExportPlan& plan)
{
    const Encoder& encoder = *plan.encoder;
    std::error_code ignored;
    plan.replacesSource =
        plan.files.size() == 1 && std::filesystem::equivalent(plan.files.front().path, tags.source.path, ignored);
    if (tags.content == Content::Labels && !encoder.keeps.everyBit && !request.keepValues)
        return fail(ErrorKind::BadArgument, "{} is lossy, and would turn labels into others. Save them as PNG or TIFF.",
                    encoder.name);
    const Descriptor file = plan.files.front().descriptor;
    const Tags laidOut = laidOutTags(tags, descriptor, plan);
    TB_TRY(chooseStored(file, laidOut, request, plan));

    const auto keepsBits = [&] {
        return changesNoBit(descriptor.format, tags, plan.files.front().descriptor.format, plan.tags, plan.conversion);
    };
    const bool mayClamp = (!tags.isColor() || tags.isGuessed) && (!keepsBits() || !encoder.keeps.negativeFloats);
    const bool hasFourth = tags.colorChannels(file.format.decoded()) < file.format.decoded().channels();
    const bool mindsAlpha =
        hasFourth && (plan.tags.alpha != tags.alpha || !encoder.keeps.fourthChannel ||
                      (tags.isPremultiplied() && encoder.holds == Encoder::Holds::WholeArray && !encoder.keeps.flags));
    plan.needsSpan = !span && (mayClamp || mindsAlpha || mayDropAlpha(file.format.decoded(), plan) ||
                               plan.tags.source.channels == 3);
    if (span)
        TB_TRY(applySpan(file, laidOut, request, *span, plan));
    else
        plan.tags.source.channels = 0;
    plan.changesBits = !keepsBits() || plan.flips != texel::Orientation{};
    if (plan.tags.transfer != tags.transfer || plan.tags.primaries != tags.primaries) {
        const auto colorText = [](const Tags& of) {
            return transferName(of.transfer) +
                   (of.primaries == kSrgbPrimaries ? "" : fmt::format(" ({})", primariesText(of.primaries)));
        };
        const char* verb =
            tags.isLinear() == plan.tags.isLinear() ? "converted" : (tags.isLinear() ? "encoded" : "decoded");
        plan.notes.push_back(fmt::format("Color is {} from {} to {} for {}.", verb, colorText(tags),
                                         colorText(plan.tags), encoder.name));
    }
    return {};
}

} // namespace tb
