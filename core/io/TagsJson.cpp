#include "io/TagsJson.h"

#include "model/ModelFields.h"

namespace tb {
namespace {

/// Without a content, only the curve and the alpha say that values are color. Linear integers are numbers.
Tags impliedMeaning(const Tags& read, bool isPremultiplied, Format format)
{
    const Format plain = format.decoded();
    Tags tags;
    if (isPremultiplied && (plain.channels() == 4 || read.grayAlpha))
        tags = {
            Content::Color, {}, read.isSrgb() && !format.row().srgb ? Alpha::PremultipliedCodes : Alpha::Premultiplied};
    else if (read.grayAlpha)
        tags = guessedPictureTags();
    else if (!texel::isInteger(plain.encoding()))
        tags = guessedTags(plain);
    tags.grayAlpha = read.grayAlpha;
    return withTransfer(std::move(tags), read.transfer);
}

/// Fills in the fields that were missing, and drops those that contradict the content.
Tags consistentTags(const Fields& field, const Tags& read, bool isPremultiplied, Format format)
{
    const Tags implied = impliedMeaning(read, isPremultiplied, format);
    Tags tags = implied;
    if (field.has("content")) {
        tags = withContent(tags, read.content, format);
        tags.grayAlpha = implied.grayAlpha;
        if (tags.isColor()) {
            tags.transfer = field.has("color_space") ? implied.transfer : tags.transfer;
            tags.alpha = field.has("alpha") ? read.alpha : tags.alpha;
            tags.isGuessed = read.isGuessed && tags.isLinear();
        }
    }
    if (tags.isColor())
        tags.primaries = recognizedPrimaries(read.primaries);
    tags.yuvMatrix = read.yuvMatrix;
    tags.yuvRange = read.yuvRange;
    tags.orientation = normalizedOrientation(read.orientation);
    return tags;
}

void listSpacing(Fields& field, Spacing& spacing)
{
    std::vector<double> steps(spacing.step.begin(), spacing.step.end());
    field("spacing", steps);
    field("unit", spacing.unit);
    if (field.isReading())
        spacing.step = field.source().at("spacing").checked(parseSpacing(fmt::format("{}", fmt::join(steps, ", "))));
}

void listWindows(Fields& field, Windows& windows)
{
    std::array origin{windows.x, windows.y};
    field.required("data_origin", origin);
    field("display_window", windows.display);
    windows = {origin[0], origin[1], windows.display};
}

void listMipRecipe(Fields field, MipRecipe& recipe)
{
    field.at("filter").asName(recipe.filter, kMipFilterNames);
    field.writeIf(recipe.wraps, "wraps", recipe.wraps);
    field.writeIf(recipe.separatesAlpha, "separate_alpha", recipe.separatesAlpha);
    field.writeIf(recipe.coverage.has_value(), "coverage", recipe.coverage);
    field.writeIf(recipe.isPrefiltered(), "samples", recipe.samples);
    field.writeIf(recipe.outshinesFinest, "outshines_finest", recipe.outshinesFinest);
    field.check(recipe.isValid(), "filter",
                "These mips are prefiltered with 16 to 65536 samples, or keep a coverage from 0 to below 1.");
}

} // namespace

void listTagFields(Fields& field, Tags& tags, Format format)
{
    bool isPremultiplied = tags.isPremultiplied();
    field("content", tags.content);
    field("color_space", tags.transfer);
    field("alpha", tags.alpha);
    field("gray_alpha", tags.grayAlpha);
    field("premultiplied", isPremultiplied);
    field("orientation", tags.orientation);
    field.writeIf(tags.isGuessed, "guessed", tags.isGuessed);
    field.writeIf(tags.primaries != kSrgbPrimaries, "primaries", tags.primaries);
    // Other formats keep these for a later conversion to YUV.
    field.writeIf(format.isYuv() || tags.yuvMatrix != Tags().yuvMatrix, "yuv_matrix", tags.yuvMatrix);
    field.writeIf(format.isYuv() || tags.yuvRange != Tags().yuvRange, "yuv_range", tags.yuvRange);
    if (field.isReading())
        tags = consistentTags(field, tags, isPremultiplied, format);
    if (field.has("spacing"))
        tags.spacing = Spacing{};
    if (tags.spacing)
        listSpacing(field, *tags.spacing);
    if (field.has("display_window"))
        tags.windows = Windows{};
    if (tags.windows)
        listWindows(field, *tags.windows);
    if (field.has("mip_recipe"))
        tags.mips = MipRecipe{};
    if (tags.mips)
        listMipRecipe(field.at("mip_recipe"), *tags.mips);
}

} // namespace tb
