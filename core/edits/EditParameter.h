#pragma once

#include "edits/EditPart.h"

#include <functional>
#include <span>

namespace tb {

/// One field of an edit, as text. It refers to the field, and must not outlive it.
struct EditParameter {
    /// How a dialog asks for it, and what the random tests give it.
    enum class Control : std::uint8_t {
        Text,
        File,     ///< Text that starts with a path.
        Count,    ///< From `least` to `most`.
        Layer,    ///< One of the array's layers, cubes or slices.
        Position, ///< The same, or the place after the last.
        Switch,
        Choice,
        Part,
    };
    struct Choice {
        std::string word;
        std::string title;
    };

    /// As the step's usage shows it: "VALUE", "[BIAS]" where it may be left out, "X,Y ..." for one or more, or
    /// "size=TEXELS" for a setting.
    std::string form;
    std::string label;              ///< In a dialog. Empty where the edit has one of its own, or none.
    std::vector<std::string> words; ///< The value that the field had. None while it is not set.
    /// Sets the field from a word, or adds the word to a list.
    std::function<Result<void>(std::string_view)> read;

    Control control = Control::Text;
    size_t least = 0;
    size_t most = SIZE_MAX;
    std::string unsetTitle; ///< What it means to leave an optional number out.
    std::vector<Choice> choices;
    EditPart* part = nullptr;
    bool sparesHiddenChannels = true; ///< A dialog narrows the part to the channels that are shown.
    bool prefersTensor = false;       ///< It starts with the whole of a tensor that a program has shown.

    /// "size" for a setting, and empty for a value.
    std::string_view setting() const;
};

using EditParameters = std::vector<EditParameter>;

/// For a field of any type. `parse` takes a string_view to a Result, and `print` is its inverse.
template <class Value, class Parse, class Print>
EditParameter parameter(std::string_view form, std::optional<Value>& field, Parse parse, Print print)
{
    EditParameter result{std::string(form)};
    if (field)
        result.words.emplace_back(print(*field));
    result.read = [&field, parse](std::string_view word) -> Result<void> {
        field = TB_TRY(parse(word));
        return {};
    };
    return result;
}

template <class Value, class Parse, class Print>
EditParameter parameter(std::string_view form, Value& field, Parse parse, Print print)
{
    return {std::string(form), {}, {std::string(print(field))}, [&field, parse](std::string_view word) -> Result<void> {
                field = TB_TRY(parse(word));
                return {};
            }};
}

/// One word for each element.
template <class Value, class Parse, class Print>
EditParameter listParameter(std::string_view form, std::vector<Value>& field, Parse parse, Print print)
{
    EditParameter result{std::string(form)};
    for (const Value& value : field)
        result.words.emplace_back(print(value));
    result.read = [&field, parse](std::string_view word) -> Result<void> {
        field.push_back(TB_TRY(parse(word)));
        return {};
    };
    return result;
}

EditParameter textParameter(std::string_view form, std::string_view label, std::string& field);
EditParameter switchParameter(std::string_view form, std::string_view label, bool& field);
EditParameter countParameter(std::string_view form, std::string_view label, size_t& field, size_t least = 0,
                             size_t most = SIZE_MAX);
EditParameter realParameter(std::string_view form, std::string_view label, double& field);
EditParameter layerParameter(std::string_view form, std::string_view label, size_t& field);
EditParameter faceParameter(std::string_view form, std::string_view label, size_t& field);
/// The field is the index of a choice. The form is made of their words, within `form`'s braces: "[{}]", "alpha={}".
EditParameter choiceParameter(std::string_view form, std::string_view label, size_t& field,
                              std::vector<EditParameter::Choice> choices);
/// A number that may be left out. `control` is Count or Layer.
EditParameter optionalParameter(std::string_view form, std::optional<size_t>& field, std::string_view label = {},
                                std::string_view unsetTitle = {},
                                EditParameter::Control control = EditParameter::Control::Count);
/// "PART" in a step's usage. It stands for the settings of partSettings().
EditParameter partParameter(EditPart& part);
EditParameters partSettings(EditPart& part);

EditParameter rectParameter(std::string_view form, std::optional<TexelRect>& field);
EditParameter slicesParameter(std::optional<SliceRange>& field);
EditParameter channelsParameter(unsigned& field);
/// "N|full"; the latter is kFullMipChain.
EditParameter mipCountParameter(std::string_view form, std::optional<size_t>& field);
/// "levels=N|full", for withMipLevels().
EditParameter mipLevelsParameter(std::optional<size_t>& field);
/// "edges=clamp|wrap"; the latter is 1.
EditParameter edgesParameter(size_t& field);

/// One number, with either decimal mark.
Result<double> parseFiniteNumber(std::string_view text);
/// "X", "X,Y" or "X,Y,Z".
Result<TexelPlace> parseTexelPlace(std::string_view text);
std::string texelPlaceText(TexelPlace place);
/// Whole numbers as a list that splitNumbers() cannot take for one number with thousands marks.
std::string countsText(std::span<const size_t> counts);

Result<bool> parseSwitch(std::string_view text);
std::string_view switchText(bool isOn);

} // namespace tb
