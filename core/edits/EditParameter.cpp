#include "edits/EditParameter.h"

#include "base/NumberText.h"
#include "base/Text.h"
#include "import/ImportRequest.h"
#include "model/DescriptorText.h"

#include <cmath>

namespace tb {
namespace {

using Control = EditParameter::Control;

EditParameter labelled(EditParameter plain, std::string_view label, Control control)
{
    plain.label = label;
    plain.control = control;
    return plain;
}

/// A number, or `name` for the largest.
EditParameter countOrName(std::string_view form, std::optional<size_t>& field, std::string_view name)
{
    static_assert(kFullMipChain == SIZE_MAX && kEveryLevel == SIZE_MAX);
    const auto parse = [name](std::string_view text) -> Result<size_t> {
        return toLower(text) == name ? SIZE_MAX : parseCount(text);
    };
    const auto print = [name](size_t count) { return count == SIZE_MAX ? std::string(name) : std::to_string(count); };
    return labelled(parameter(form, field, parse, print), {}, Control::Count);
}

Result<unsigned> parseChannelLetters(std::string_view text)
{
    unsigned channels = 0;
    for (const char letter : toLower(text)) {
        const size_t index = std::string_view("rgbaxyzw").find(letter);
        if (index == std::string_view::npos)
            return fail(ErrorKind::BadArgument, "Channels are named by the letters r, g, b and a; you gave \"{}\".",
                        text);
        channels |= 1U << index % 4;
    }
    return channels;
}

std::string channelLetters(unsigned channels)
{
    std::string letters;
    for (unsigned c = 0; c < 4; ++c) {
        if ((channels >> c & 1U) != 0)
            letters += "rgba"[c];
    }
    return letters;
}

std::string countText(size_t count)
{
    return std::to_string(count);
}

} // namespace

std::string_view EditParameter::setting() const
{
    const size_t equals = form.find('=');
    return std::string_view(form).substr(0, equals == std::string::npos ? 0 : equals);
}

EditParameter textParameter(std::string_view form, std::string_view label, std::string& field)
{
    const auto parse = [](std::string_view text) { return Result<std::string>(text); };
    return labelled(parameter(form, field, parse, std::identity()), label, Control::Text);
}

EditParameter switchParameter(std::string_view form, std::string_view label, bool& field)
{
    return labelled(parameter(form, field, parseSwitch, switchText), label, Control::Switch);
}

EditParameter countParameter(std::string_view form, std::string_view label, size_t& field, size_t least, size_t most)
{
    const auto parse = [=, name = std::string(label)](std::string_view text) -> Result<size_t> {
        const size_t count = TB_TRY(parseCount(text));
        if (count < least || count > most)
            return fail(ErrorKind::BadArgument, "{} must be at {} {}; you gave {}.", name,
                        count < least ? "least" : "most", count < least ? least : most, count);
        return count;
    };
    EditParameter result = labelled(parameter(form, field, parse, countText), label, Control::Count);
    result.least = least;
    result.most = most;
    return result;
}

Result<double> parseFiniteNumber(std::string_view text)
{
    const std::string plain = TB_TRY(plainNumber(trimmed(plainAscii(text)), DecimalMark::Unknown));
    const double number = parseReal(plain).value_or(NAN);
    if (!std::isfinite(number))
        return fail(ErrorKind::BadArgument, "\"{}\" is not a number.", text);
    return number;
}

EditParameter realParameter(std::string_view form, std::string_view label, double& field)
{
    return labelled(parameter(form, field, parseFiniteNumber, [](double value) { return fmt::to_string(value); }),
                    label, Control::Text);
}

EditParameter mipLevelsParameter(std::optional<size_t>& field)
{
    EditParameter count = mipCountParameter("levels=N|full", field);
    count.label = "Levels";
    count.unsetTitle = "Automatic";
    return count;
}

EditParameter edgesParameter(size_t& field)
{
    return choiceParameter("edges={}", "Edges", field,
                           {{"clamp", "End at the border"}, {"wrap", "Wrap around, to tile"}});
}

EditParameter layerParameter(std::string_view form, std::string_view label, size_t& field)
{
    return labelled(countParameter(form, label, field), label, Control::Layer);
}

EditParameter faceParameter(std::string_view form, std::string_view label, size_t& field)
{
    EditParameter result = labelled(parameter(form, field, parseFace, faceName), label, Control::Choice);
    for (size_t face = 0; face < kFaces; ++face)
        result.choices.push_back({std::string(faceName(face)), std::string(faceLabel(face))});
    return result;
}

EditParameter choiceParameter(std::string_view form, std::string_view label, size_t& field,
                              std::vector<EditParameter::Choice> choices)
{
    std::vector<std::string> words(choices.size());
    std::ranges::transform(choices, words.begin(), &EditParameter::Choice::word);
    const auto parse = [words](std::string_view text) {
        std::vector<const char*> names(words.size());
        std::ranges::transform(words, names.begin(), [](const std::string& word) { return word.c_str(); });
        return parseChoice(text, names);
    };
    EditParameter result = parameter(fmt::format(fmt::runtime(form), join(words, "|")), field, parse,
                                     [&](size_t index) { return words[index]; });
    result.choices = std::move(choices);
    return labelled(std::move(result), label, Control::Choice);
}

EditParameter optionalParameter(std::string_view form, std::optional<size_t>& field, std::string_view label,
                                std::string_view unsetTitle, Control control)
{
    EditParameter result = labelled(parameter(form, field, parseCount, countText), label, control);
    result.unsetTitle = unsetTitle;
    return result;
}

EditParameter partParameter(EditPart& part)
{
    return {.form = "PART", .label = "Part", .control = Control::Part, .part = &part};
}

EditParameters partSettings(EditPart& part)
{
    return {countOrName("level=N|all", part.level, "all"),
            optionalParameter("layer=N", part.layer),
            parameter("face=F", part.face, parseFace, faceName),
            rectParameter("rect=X,Y,W,H", part.rect),
            slicesParameter(part.slices),
            channelsParameter(part.channels)};
}

EditParameter rectParameter(std::string_view form, std::optional<TexelRect>& field)
{
    const auto parse = [](std::string_view text) -> Result<TexelRect> {
        const auto [x, y, width, height] = TB_TRY(parseCrop(text));
        return TexelRect{x, y, width, height};
    };
    return parameter(form, field, parse, [](const TexelRect& rect) {
        return countsText(std::array{rect.x, rect.y, rect.width, rect.height});
    });
}

EditParameter slicesParameter(std::optional<SliceRange>& field)
{
    const auto parse = [](std::string_view text) -> Result<SliceRange> {
        const auto [first, end] = TB_TRY(parseSliceRange(text));
        return SliceRange{first, end};
    };
    return parameter("slices=A:B", field, parse, [](const SliceRange& range) {
        return fmt::format("{}:{}", range.first, range.end == SIZE_MAX ? "" : countText(range.end));
    });
}

EditParameter channelsParameter(unsigned& field)
{
    return parameter("channels=LETTERS", field, parseChannelLetters, channelLetters);
}

EditParameter mipCountParameter(std::string_view form, std::optional<size_t>& field)
{
    return countOrName(form, field, "full");
}

Result<TexelPlace> parseTexelPlace(std::string_view text)
{
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, 3));
    TexelPlace place{};
    for (size_t axis = 0; axis < std::max<size_t>(words.size(), 1); ++axis) {
        const auto number = axis < std::min(words.size(), place.size()) ? parseUnsigned(words[axis]) : std::nullopt;
        if (!number)
            return fail(ErrorKind::BadArgument, "\"{}\" is not a texel. Give X, X,Y or X,Y,Z.", text);
        place[axis] = *number;
    }
    return place;
}

std::string texelPlaceText(TexelPlace place)
{
    return countsText(std::span(place).first(place[2] > 0 ? 3 : 2));
}

std::string countsText(std::span<const size_t> counts)
{
    const std::string commas = fmt::format("{}", fmt::join(counts, ","));
    const Result<std::vector<std::string>> read = splitNumbers(commas, counts.size());
    return read && read->size() == counts.size() ? commas : fmt::format("{}", fmt::join(counts, ";"));
}

Result<bool> parseSwitch(std::string_view text)
{
    return TB_TRY(parseChoice(text, std::array{"no", "yes"})) == 1;
}

std::string_view switchText(bool isOn)
{
    return isOn ? "yes" : "no";
}

} // namespace tb
