#pragma once

#include <fmt/format.h>
#include <optional>
#include <string>
#include <vector>

namespace tb::ui {

/// The options of a command line, unquoted.
struct OptionWords {
    std::vector<std::string> words;

    void addSwitch(const char* name, bool isOn)
    {
        if (isOn)
            words.emplace_back(name);
    }
    /// A value that could be taken for an option is joined to its name.
    void add(const char* name, std::string_view value)
    {
        if (value.empty() || value.starts_with('-'))
            words.push_back(fmt::format("{}={}", name, value));
        else
            words.insert(words.end(), {name, std::string(value)});
    }
    template <class T, class Text>
    void add(const char* name, const std::optional<T>& value, const Text& textOf)
    {
        if (value)
            add(name, textOf(*value));
    }
    void addCount(const char* name, std::optional<size_t> count)
    {
        if (count)
            add(name, std::to_string(*count));
    }
    void addDimensions(const char* name, const std::vector<size_t>& numbers)
    {
        if (!numbers.empty())
            add(name, fmt::format("{}", fmt::join(numbers, "x")));
    }
};

} // namespace tb::ui
