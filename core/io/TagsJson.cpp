#include "io/TagsJson.h"

#include <nlohmann/json.hpp>

namespace tb {
namespace {

template <class T, size_t Count>
std::array<T, Count> numbersOf(const JsonField& list)
{
    std::array<T, Count> numbers{};
    for (size_t index = 0; index < Count; ++index)
        numbers[index] = list.at(index).get<T>();
    return numbers;
}

/// Without a content, only the curve and the alpha say that values are color. Linear integers are numbers.
Tags impliedMeaning(const JsonField& json, Format format, texel::Transfer transfer)
{
    const bool grayAlpha = json.value("gray_alpha", false);
    const Format plain = format.decoded();
    Tags tags;
    if (json.value("premultiplied", false) && (plain.channels() == 4 || grayAlpha))
        tags = {Content::Color,
                {},
                transfer.space == ColorSpace::Srgb && !format.row().srgb ? Alpha::PremultipliedCodes
                                                                         : Alpha::Premultiplied};
    else if (grayAlpha)
        tags = guessedPictureTags();
    else if (!texel::isInteger(plain.encoding()))
        tags = guessedTags(plain);
    tags.grayAlpha = grayAlpha;
    return withTransfer(std::move(tags), transfer);
}

} // namespace

nlohmann::ordered_json tagsToJson(const Tags& tags, Format format)
{
    nlohmann::ordered_json json{{"content", contentName(tags.content)},    {"color_space", transferName(tags.transfer)},
                                {"alpha", alphaName(tags.alpha)},          {"gray_alpha", tags.grayAlpha},
                                {"premultiplied", tags.isPremultiplied()}, {"orientation", tags.orientation}};
    if (tags.isGuessed)
        json["guessed"] = true;
    if (tags.primaries != kSrgbPrimaries)
        json["primaries"] = tags.primaries;
    if (format.isYuv())
        json.update({{"yuv_matrix", yuvMatrixName(tags.yuvMatrix)}, {"yuv_range", yuvRangeName(tags.yuvRange)}});
    if (tags.spacing)
        json.update({{"spacing", tags.spacing->step}, {"unit", tags.spacing->unit}});
    if (tags.windows)
        json.update(
            {{"data_origin", std::array{tags.windows->x, tags.windows->y}}, {"display_window", tags.windows->display}});
    return json;
}

Tags tagsFromJson(const JsonField& json, Format format)
{
    Tags tags = impliedMeaning(json, format, json.parsed("color_space", "linear", parseTransfer));
    if (json.contains("content")) {
        const Tags implied = tags;
        tags = withContent(tags, json.at("content").parsed(parseContent), format);
        tags.grayAlpha = implied.grayAlpha;
        if (tags.isColor()) {
            tags.transfer = json.contains("color_space") ? implied.transfer : tags.transfer;
            tags.alpha = json.contains("alpha") ? json.at("alpha").parsed(parseAlpha) : tags.alpha;
            tags.isGuessed = json.value("guessed", false) && tags.isLinear();
        }
    }
    if (json.contains("primaries") && tags.isColor())
        tags.primaries = recognizedPrimaries(numbersOf<float, 8>(json.at("primaries")));
    tags.yuvMatrix = json.parsed("yuv_matrix", "709", parseYuvMatrix);
    tags.yuvRange = json.parsed("yuv_range", "limited", parseYuvRange);
    tags.orientation = normalizedOrientation(json.value("orientation", ""));
    if (json.contains("spacing")) {
        std::vector<double> steps;
        for (const JsonField& step : json.at("spacing").items())
            steps.push_back(step.get<double>());
        tags.spacing = Spacing{json.at("spacing").checked(parseSpacing(fmt::format("{}", fmt::join(steps, ", ")))),
                               json.value("unit", "")};
    }
    if (json.contains("display_window")) {
        const auto [x, y] = numbersOf<int, 2>(json.at("data_origin"));
        tags.windows = Windows{x, y, numbersOf<int, 4>(json.at("display_window"))};
    }
    return tags;
}

} // namespace tb
