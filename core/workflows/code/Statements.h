#pragma once

#include <fmt/core.h>

#include <string>

namespace tb {

/// Lines of a generated function's body.
struct Statements {
    std::string text;

    template <class... Args>
    void add(fmt::format_string<Args...> line, Args&&... args)
    {
        text += "    " + fmt::format(line, std::forward<Args>(args)...) + "\n";
    }

    template <class... Args>
    void addIf(bool condition, fmt::format_string<Args...> line, Args&&... args)
    {
        if (condition)
            add(line, std::forward<Args>(args)...);
    }
};

} // namespace tb
