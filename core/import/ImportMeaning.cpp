#include "import/ImportMeaning.h"

#include "model/Geometry.h"
#include "pixels/PixelWork.h"

#include <algorithm>

namespace tb {
namespace {

/// Beside integers, a normalized format counts by its codes.
Format widerFormat(Format first, Format second)
{
    if (first == second)
        return first;
    const Encoding a = first.decoded().encoding();
    const Encoding b = second.decoded().encoding();
    const int channels = std::max(first.decoded().channels(), second.decoded().channels());
    if (a == b)
        return {a, channels};
    if (texel::isFloat(a) || texel::isFloat(b))
        return {Encoding::F32, channels};
    using enum texel::Encoding;
    const bool byCodes = texel::isInteger(a) || texel::isInteger(b);
    for (const Encoding wide : byCodes ? std::vector{U8, U16, I16, U32, I32} : std::vector{Unorm16}) {
        if (holdsCodesOf(wide, a) && holdsCodesOf(wide, b))
            return {wide, channels};
    }
    return {F32, channels};
}

Format formatOfPart(const ImportRequest& request, const ImportPart& part)
{
    const Decoder& decoder = part.file.decoder;
    return decoder.swizzle && !request.keepValues ? Format(decoder.descriptor.format.decoded().encoding(), 4)
                                                  : decoder.descriptor.format;
}

/// Beside files of other formats, RGB in bytes is a picture like them, whose 255 is white.
Format formatInSet(const ImportRequest& request, const ImportPart& part)
{
    const Format format = formatOfPart(request, part);
    const bool isColor = request.content.value_or(part.file.decoder.tags.content) == Content::Color;
    return isColor && !request.keepValues && format == Format(Encoding::U8, 4) ? format.asNormalized() : format;
}

/// What the user has chosen to leave out is no longer missing.
void acceptOmissions(const ImportRequest& request, Provenance& source)
{
    using enum Omission::Kind;
    for (Omission& omission : source.omitted) {
        if ((omission.kind == Bands && (request.channels || request.format)) ||
            (omission.kind == Frames && request.selection.slices) ||
            (omission.kind == Color && (request.keepValues || request.colorSpace)))
            omission = {Unchosen, omission.what, {}};
    }
    if (request.format || request.channels)
        source.channels = 0;
}

Result<void> retagPart(const ImportRequest& request, Format format, ImportPart& part)
{
    Decoder& decoder = part.file.decoder;
    Tags& tags = decoder.tags;
    const Format stored = formatOfPart(request, part);
    part.fileTags = tags;
    if (decoder.swizzle && request.keepValues) {
        decoder.swizzle.reset();
        tags.source.omitted.push_back({Omission::Kind::Metadata, "a swizzle"});
    }
    tags = TB_TRY(requestedTags(tags, stored, request));
    acceptOmissions(request, tags.source);
    if (request.keepValues)
        return {};
    if (!request.content && (tags.isLinear() || !request.colorSpace))
        tags = impliedTags(tags, stored, format);
    return checkCanHold(format, tags);
}

/// What several files leave out is told once, by the first that does.
Provenance provenanceOfSet(const std::vector<ImportPart>& parts)
{
    Provenance all{parts.front().file.decoder.tags.source.kind};
    const auto add = [&](const Omission& omission, const ImportPart& part) {
        if (std::ranges::count(all.omitted, omission.kind, &Omission::kind) == 0)
            all.omitted.push_back(
                {omission.kind, fmt::format("{} in {}", omission.what, part.file.name()), omission.remedy});
    };
    for (const ImportPart& part : parts) {
        const Tags& tags = part.file.decoder.tags;
        for (const Omission& omission : tags.source.omitted)
            add(omission, part);
        const Tags& first = parts.front().file.decoder.tags;
        if (part.level == 0 && (tags.windows != first.windows || tags.spacing != first.spacing))
            add({Omission::Kind::Metadata, "another spacing or data window"}, part);
        if (tags.source.metadata)
            add({Omission::Kind::Metadata, "metadata"}, part);
    }
    return all;
}

/// From the grid of a part's file to the array's.
Tags placedTags(Tags tags, const ImportPlan& plan, const ImportPart& part)
{
    if (plan.layout.value_or(CubeLayout::Faces) != CubeLayout::Faces)
        return withoutGrid(std::move(tags));
    const ImagePlacement& placement = part.placements.front();
    Extent size = orientedSize(placement.from.size, placement.orientation);
    const bool scalesDepth = plan.descriptor.shape() == Shape::ThreeD && plan.parts.size() == 1;
    size.depth = scalesDepth ? size.depth : plan.descriptor.size().depth;
    tags.source.gridChanged |=
        part.file.decoder.descriptor.levelExtent(0).depth != plan.descriptor.levelExtent(0).depth;
    return scaledTags(orientedTags(std::move(tags), placement.from.size, placement.orientation), size,
                      plan.descriptor.size());
}

} // namespace

Result<Tags> requestedTags(Tags tags, Format format, const ImportRequest& request)
{
    if (request.content)
        tags = withContent(tags, *request.content, format);
    if (request.colorSpace)
        tags = withTransfer(tags, *request.colorSpace);
    if (request.content && tags.content != request.content)
        return fail(ErrorKind::BadArgument, "Only color has a curve: {} is linear.", contentName(*request.content));
    if (request.alpha && !tags.isColor())
        return fail(ErrorKind::BadArgument, "Only color has alpha, and the content is {}.", contentName(tags.content));
    tags.alpha = request.alpha.value_or(tags.alpha);
    tags.yuvMatrix = request.yuvMatrix.value_or(tags.yuvMatrix);
    tags.yuvRange = request.yuvRange.value_or(tags.yuvRange);
    if (request.spacing || request.unit) {
        const Spacing own = tags.spacing.value_or(Spacing{});
        tags.spacing = Spacing{request.spacing.value_or(own.step), request.unit.value_or(own.unit)};
    }
    return tags;
}

Format chooseFormat(const ImportRequest& request, const std::vector<ImportPart>& parts, Notes& notes)
{
    if (request.format)
        return *request.format;
    Format format = formatOfPart(request, parts.front());
    if (std::ranges::any_of(parts, [&](const ImportPart& part) { return formatOfPart(request, part) != format; })) {
        format = formatInSet(request, parts.front());
        for (const ImportPart& part : parts)
            format = widerFormat(format, formatInSet(request, part));
        notes.push_back(fmt::format("The files differ in format, so all are loaded as {}.", format.name()));
    } else if (format != parts.front().file.decoder.descriptor.format) {
        notes.push_back(fmt::format(
            "The file gives its channels another meaning than a fetch would, so it is loaded as {}.", format.name()));
    }
    return request.channels ? Format(format.decoded().encoding(), *request.channels) : format;
}

Result<void> chooseTags(const ImportRequest& request, ImportPlan& plan)
{
    const Format format = plan.descriptor.format;
    for (ImportPart& part : plan.parts)
        TB_TRY(retagPart(request, request.formatNamesSrgb ? Format(Encoding::Bc7, 4, true) : format, part));
    plan.conversion = {.normalize = request.normalize, .keepValues = request.keepValues};

    // The file with the widest type says what the array means, since that can hold the light of the others.
    const ImportPart& lead = *std::ranges::max_element(plan.parts, {}, [&](const ImportPart& part) {
        const Format own = formatOfPart(request, part).decoded();
        return std::tuple(texel::isFloat(own.encoding()), own.plane(0).bytes / static_cast<size_t>(own.channels()),
                          texel::isInteger(own.encoding()), own.channels());
    });
    const Format from = formatOfPart(request, lead);
    plan.tags = placedTags(convertedTags(lead.file.decoder.tags, from, format, plan.conversion), plan, lead);
    if (request.formatNamesSrgb)
        plan.tags = asSrgb(plan.tags);
    if (plan.parts.size() > 1)
        plan.tags.source = provenanceOfSet(plan.parts);
    if (plan.grid && plan.parts.size() == 1) {
        plan.tags.source.gridColumns = plan.grid->columns;
        plan.tags.source.gridRows = plan.grid->rows;
    }
    plan.acceptsNarrowing = request.keepValues || (request.format && format.encoding() == from.encoding());
    plan.namesFormat = request.format.has_value();

    if (format.decoded().channels() < from.decoded().channels())
        plan.notes.push_back(fmt::format("{} keeps the first {} of the input's {} channels.", format.name(),
                                         format.decoded().channels(), from.decoded().channels()));
    const auto converted = std::ranges::find_if(plan.parts, [&](const ImportPart& part) {
        const Tags& tags = part.file.decoder.tags;
        const texel::Recolor recolor =
            makeConversion(formatOfPart(request, part).decoded(), tags, format.decoded(), plan.tags, plan.conversion)
                .recolor;
        return recolor.from != recolor.to;
    });
    if (converted != plan.parts.end())
        plan.notes.push_back(fmt::format("The color of {} is converted from {} to {}.", converted->file.name(),
                                         transferName(converted->file.decoder.tags.transfer),
                                         transferName(plan.tags.transfer)));
    return {};
}

ConversionOptions conversionOf(const ImportPlan& plan, const ImportPart& part)
{
    ConversionOptions options = plan.conversion;
    options.channels = part.file.decoder.swizzle;
    return options;
}

} // namespace tb
