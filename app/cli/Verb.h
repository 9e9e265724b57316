#pragma once

#include "base/Error.h"

#include <map>
#include <optional>
#include <vector>

namespace tb::cli {

class Invocation;

struct Option {
    std::string name;      ///< "--size", "-o,--output", or a word in capitals for the positional arguments.
    std::string valueName; ///< Empty for a switch.
    std::string help;
    bool repeatable = false;
};

using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Whether a verb that ran to its end has good news: exit code 0 or 1. See also runsProgram().
enum class Answer : std::uint8_t { Yes, No };

/// Such a verb leaves standard output to the user's program, and gives its status.
inline bool runsProgram(std::string_view verb)
{
    return verb == "capture" || verb == "listen";
}

struct Verb {
    std::string name;
    std::string summary;
    std::string example;
    Options options;
    Result<Answer> (*run)(Invocation&);

    Options allOptions() const
    {
        const char* stream = runsProgram(name) ? "error" : "output";
        return options + Options{{"--json", "", fmt::format("Print one JSON object on standard {}", stream)}};
    }
};

/// The options that were given, as text, by their long name.
class Arguments {
public:
    void add(const std::string& name, std::vector<std::string> values) { m_values[name] = std::move(values); }

    bool has(const std::string& name) const { return m_values.contains(name); }
    std::vector<std::string> all(const std::string& name) const
    {
        return has(name) ? m_values.at(name) : std::vector<std::string>{};
    }
    std::string text(const std::string& name, const std::string& fallback = {}) const
    {
        return has(name) ? m_values.at(name).back() : fallback;
    }

    /// Sets `target` to what `parse` makes of the option's text, if it was given. An error names the option.
    template <class Target, class Parse>
    Result<void> read(const std::string& name, Target& target, const Parse& parse) const
    {
        if (has(name))
            target = TB_TRY(attempting("use " + name, parse(text(name))));
        return {};
    }

private:
    std::map<std::string, std::vector<std::string>> m_values;
};

Verb benchVerb();
Verb bufferVerb();
Verb captureVerb();
Verb checkVerb();
Verb codeVerb();
Verb convertVerb();
Verb devicesVerb();
Verb diffVerb();
Verb editVerb();
Verb eventsVerb();
Verb infoVerb();
Verb limitsVerb();
Verb lineVerb();
Verb listenVerb();
Verb renderVerb();
Verb sampleVerb();
Verb statsVerb();

/// In the order of the help.
inline std::vector<Verb> allVerbs()
{
    return {devicesVerb(), limitsVerb(), checkVerb(),   infoVerb(),   convertVerb(), statsVerb(),
            diffVerb(),    lineVerb(),   editVerb(),    renderVerb(), sampleVerb(),  codeVerb(),
            benchVerb(),   bufferVerb(), captureVerb(), listenVerb(), eventsVerb()};
}

} // namespace tb::cli
