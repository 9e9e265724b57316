#include "batch/NameFields.h"

#include "edits/EditKind.h"
#include "import/FileOrder.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

namespace tb {
namespace {

constexpr std::array<std::string_view, 3> kNameFields{"{name}", "{base}", "{folder}"};

std::string nameField(const Path& file)
{
    return withoutExtension(file).filename();
}

std::string baseField(const Path& file)
{
    const std::string name = nameField(file);
    const size_t end = name.find_last_of("_-");
    return end == 0 ? name : name.substr(0, end);
}

/// Puts the values in the places of the fields, and takes one pair of braces from those that have two.
std::string replaceFields(std::string_view pattern, const std::array<std::string, kNameFields.size()>& values)
{
    std::string text;
    while (!pattern.empty()) {
        const bool isDoubled = pattern.starts_with("{{");
        const std::string_view rest = pattern.substr(isDoubled ? 1 : 0);
        const auto field = std::ranges::find_if(kNameFields, [&](auto each) { return rest.starts_with(each); });
        size_t taken = 1;
        if (field != kNameFields.end() && !isDoubled) {
            text += values[static_cast<size_t>(field - kNameFields.begin())];
            taken = field->size();
        } else if (field != kNameFields.end() && rest.substr(field->size()).starts_with('}')) {
            text += *field;
            taken = field->size() + 2;
        } else {
            text += pattern.front();
        }
        pattern.remove_prefix(taken);
    }
    return text;
}

} // namespace

std::string fillFields(std::string_view pattern, const Path& input)
{
    return replaceFields(
        pattern, {nameField(input), baseField(input), input.has_parent_path() ? input.parent_path().string() : "."});
}

std::string escapeFields(std::string_view text)
{
    std::string pattern(text);
    for (const std::string_view field : kNameFields) {
        for (size_t at = pattern.find(field); at != std::string::npos; at = pattern.find(field, at + field.size()))
            pattern.replace(at, field.size(), fmt::format("{{{}}}", field));
    }
    return pattern;
}

bool hasFields(std::string_view pattern)
{
    return replaceFields(pattern, {}) != replaceFields(pattern, {"a", "a", "a"});
}

Result<Edit> withChangedWords(const Edit& edit, const WordChange& change)
{
    const EditKind* kind = findEditKind(edit);
    if (kind == nullptr)
        return edit;
    const EditDraft given = kind->draft(edit);
    std::vector<std::vector<std::string>> words(given.parameters.size());
    bool isChanged = false;
    for (size_t index = 0; index < words.size(); ++index) {
        std::ranges::transform(given.parameters[index].words, std::back_inserter(words[index]), change);
        isChanged = isChanged || words[index] != given.parameters[index].words;
    }
    if (!isChanged)
        return edit;
    // From the defaults, because reading a word adds it to a list.
    const EditDraft changed = kind->draft(kind->defaults);
    for (size_t index = 0; index < words.size(); ++index) {
        const EditParameter& parameter = changed.parameters[index];
        if (parameter.part != nullptr)
            *parameter.part = *given.parameters[index].part;
        if (words[index] == parameter.words)
            continue;
        for (const std::string& word : words[index])
            TB_TRY(parameter.read(word));
    }
    return changed.edit();
}

Path fileNamedBy(const std::string& word)
{
    for (Path file : {word, word.substr(0, word.rfind(':'))}) {
        // A bare word such as "x" is an axis, even beside a file of that name.
        if (std::error_code ignored; (file.has_extension() || file.has_parent_path()) && exists(file, ignored))
            return file;
    }
    return {};
}

Result<Edit> withSiblingFields(const Edit& edit, const Path& source)
{
    return withChangedWords(edit, [&](const std::string& word) {
        const Path named = fileNamedBy(word);
        if (named.empty())
            return escapeFields(word);
        std::error_code ignored;
        const Path file = absolute(named, ignored);
        const std::string name = file.filename();
        const std::string suffix = word.substr(named.native().size());
        const auto sibling = [&](std::string_view field, const std::string& value) {
            return fmt::format("{{folder}}/{}{}", field, escapeFields(name.substr(value.size()) + suffix));
        };
        if (!source.empty() && equivalent(file.parent_path(), absolute(source, ignored).parent_path(), ignored)) {
            if (nameField(file) == nameField(source) || baseField(file) == nameField(source))
                return sibling("{name}", nameField(source));
            if (baseField(file) == baseField(source))
                return sibling("{base}", baseField(source));
        }
        return escapeFields(file.string() + suffix);
    });
}

} // namespace tb
