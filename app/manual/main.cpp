// Writes the command line's manual page and shell completions from its verbs, so that they cannot drift from --help.
#include "app/cli/Verb.h"
#include "base/Text.h"
#include "io/OutputSet.h"
#include "model/DescriptorText.h"
#include "model/Format.h"

#include <algorithm>

namespace tb::cli {
namespace {

bool isPositional(const Option& option)
{
    return !option.name.starts_with('-');
}

std::string escapedForRoff(std::string_view text)
{
    std::string escaped = "\\&";
    for (const char letter : text) {
        if (letter == '\'')
            escaped += "\\(aq";
        else if (letter == '\\')
            escaped += "\\e";
        else
            escaped += letter == '-' ? "\\-" : std::string(1, letter);
    }
    return escaped;
}

std::string manualPage(const std::vector<Verb>& verbs)
{
    std::string page = R"(.TH TEXELBENCH-CLI 1 "" "Texelbench )" TEXELBENCH_VERSION R"("
.SH NAME
texelbench\-cli \- check, load, edit, sample, time and capture CUDA arrays
.SH SYNOPSIS
.B texelbench\-cli
.I VERB
.RI [ OPTION ...]
.SH DESCRIPTION
The twin of
.BR texelbench (1)
that needs no display. Notes, errors and progress go to standard error. Files are replaced only with
.BR \-\-force .
.SH EXIT STATUS
0 done; 1 a negative answer; 2 bad arguments; 3 a file that cannot be read or written; 4 a missing or failing device, or
too little memory; 130 interrupted.
.B capture
and
.B listen
return their program's status, or 125 for a failure of their own.
.SH VERBS
)";
    for (const Verb& verb : verbs) {
        page += fmt::format(".SS {}\n{}.\n.PP\n.EX\n{}\n.EE\n", verb.name, escapedForRoff(verb.summary),
                            escapedForRoff(verb.example));
        for (const Option& option : verb.allOptions())
            page +=
                fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", escapedForRoff(join(split(option.name, ","), ", ")),
                            escapedForRoff(isPositional(option) ? "" : option.valueName), escapedForRoff(option.help));
    }
    return page;
}

/// For each option whose values are few and known, those values.
std::map<std::string, std::string> knownValues()
{
    std::vector<std::string> shapes;
    std::vector<std::string> formats;
    std::ranges::transform(kShapes, std::back_inserter(shapes),
                           [](Shape shape) { return std::string(shapeName(shape)); });
    std::ranges::transform(legalFormats(), std::back_inserter(formats), &Format::name);
    return {
        {"--shape", join(shapes, " ")},   {"--format", join(formats, " ")}, {"--device", "auto cpu cuda:0 opencl:0"},
        {"--api", "runtime driver cupy"}, {"--filter", "point linear"},     {"--address", "wrap clamp mirror border"}};
}

std::string bashCompletion(const std::vector<Verb>& verbs)
{
    std::vector<std::string> names;
    std::string values;
    std::string options;
    for (const auto& [option, words] : knownValues())
        values += fmt::format("    {}) words=\"{}\" ;;\n", option, words);
    for (const Verb& verb : verbs) {
        names.push_back(verb.name);
        options += fmt::format("        {}) words=\"--help", verb.name);
        for (const Option& option : verb.allOptions())
            options += isPositional(option) ? "" : " " + join(split(option.name, ","), " ");
        options += "\" ;;\n";
    }
    return fmt::format(R"sh(_texelbench_cli() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{}    esac
    if ((COMP_CWORD == 1)); then
        words="{} --help --version"
    elif [[ $word == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _texelbench_cli texelbench-cli
)sh",
                       values, join(names, " "), options);
}

/// For within single quotes, and then the brackets or fields of a specification.
std::string escapedForZsh(std::string_view text)
{
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("[]:\\").find(letter) != std::string_view::npos)
            escaped += '\\';
        escaped += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return escaped;
}

std::string zshCompletion(const std::vector<Verb>& verbs)
{
    const std::map<std::string, std::string> known = knownValues();
    std::string names;
    std::string cases;
    for (const Verb& verb : verbs) {
        names += fmt::format("        '{}:{}'\n", verb.name, escapedForZsh(verb.summary));
        cases += fmt::format("{})\n    _arguments '*:file:_files'", verb.name);
        for (const Option& option : verb.allOptions()) {
            const std::string action =
                known.contains(option.name) ? "(" + escapedForZsh(known.at(option.name)) + ")" : "_files";
            const std::string value =
                option.valueName.empty() ? "" : ":" + escapedForZsh(option.valueName) + ":" + action;
            for (const std::string& name : isPositional(option) ? std::vector<std::string>() : split(option.name, ","))
                cases += fmt::format(" \\\n        '{}{}[{}]{}'", option.repeatable ? "*" : "", name,
                                     escapedForZsh(option.help), value);
        }
        cases += " ;;\n";
    }
    return fmt::format(
        "#compdef texelbench-cli\nif ((CURRENT == 2)); then\n    local -a verbs=(\n{}    )\n"
        "    _describe verb verbs\n    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
        names, cases);
}

Result<void> writeManuals()
{
    const std::vector<Verb> verbs = allVerbs();
    OutputSet files(IfExists::Replace);
    TB_TRY(files.addText("texelbench-cli.1", manualPage(verbs)));
    TB_TRY(files.addText("texelbench-cli.bash", bashCompletion(verbs)));
    TB_TRY(files.addText("_texelbench-cli", zshCompletion(verbs)));
    return files.commit();
}

} // namespace
} // namespace tb::cli

int main() // NOLINT(bugprone-exception-escape): it runs during the build, which an exception should stop
{
    const tb::Result<void> written = tb::cli::writeManuals();
    if (!written)
        fmt::print(stderr, "{}\n", written.error().message());
    return written ? 0 : 1;
}
