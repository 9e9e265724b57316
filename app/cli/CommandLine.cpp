#include "app/cli/CommandLine.h"

#include "base/Text.h"

#include <CLI/CLI.hpp>

#include <filesystem>

namespace tb::cli {
namespace {

void declareVerb(CLI::App& program, const Verb& verb)
{
    CLI::App* command = program.add_subcommand(verb.name, verb.summary)->group("Verbs");
    for (const Option& option : verb.allOptions()) {
        if (option.valueName.empty()) {
            command->add_flag(option.name)->description(option.help)->disable_flag_override();
            continue;
        }
        CLI::Option* declared = command->add_option(option.name)->description(option.help)->type_name(option.valueName);
        if (option.repeatable && option.name.starts_with('-'))
            declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        else if (option.repeatable)
            declared->expected(1, -1)->allow_extra_args();
    }
}

/// Put before a word that CLI11 would not take as it is.
constexpr char kShield = '\x1f';

/// CLI11 reads "[a,b]" as a list, has marks of its own, and would take the cube face -x.png for an option.
bool needsShield(const std::string& word)
{
    std::error_code ignored;
    const bool looksLikeOption =
        word.starts_with('-') && !word.starts_with("--") && !word.starts_with("-o") && word.size() > 2;
    return word.starts_with('[') || word.starts_with(kShield) || word == "++" || word == "%%" || word == "{}" ||
           (looksLikeOption && std::filesystem::exists(word, ignored));
}

/// In the reverse order that CLI11 takes.
std::vector<std::string> shielded(std::span<char*> words)
{
    std::vector<std::string> all;
    for (std::string word : words) {
        // After "--name=", CLI11 would take the next word for the value.
        if (const size_t equals = word.find('='); word.starts_with("--") && equals != std::string::npos &&
                                                  (equals + 1 == word.size() || needsShield(word.substr(equals + 1))))
            word.insert(equals + 1, 1, kShield);
        all.push_back(needsShield(word) ? kShield + word : word);
    }
    std::ranges::reverse(all);
    return all;
}

std::vector<std::string> unshielded(std::vector<std::string> values)
{
    for (std::string& value : values)
        value.erase(0, value.starts_with(kShield) ? 1 : 0);
    return values;
}

} // namespace

Result<Command> parseCommandLine(std::span<char*> words, const std::vector<Verb>& verbs)
{
    CLI::App program("Texelbench: CUDA arrays and textures from the command line.", "texelbench-cli");
    program.set_version_flag("--version", "texelbench-cli " TEXELBENCH_VERSION);
    program.footer("Each verb has --help with an example.");
    program.require_subcommand(1, 1);
    std::vector<std::string> names;
    for (const Verb& verb : verbs) {
        declareVerb(program, verb);
        names.push_back(verb.name);
    }

    // What follows "--" is the program's, and CLI11 would read brackets and options in it.
    const bool hasProgram = words.size() > 1 && runsProgram(words[1]);
    const std::span passedOn(hasProgram ? std::ranges::find(words, std::string_view("--")) : words.end(), words.end());
    try {
        program.parse(shielded(words.first(words.size() - passedOn.size()).subspan(words.empty() ? 0 : 1)));
    } catch (const CLI::Success& request) {
        program.exit(request);
        // Not as a footer, whose lines later versions of CLI11 break.
        for (const CLI::App* asked : program.get_subcommands())
            fmt::print("Example:\n  {}\n", std::ranges::find(verbs, asked->get_name(), &Verb::name)->example);
        return Command{};
    } catch (const CLI::ParseError& error) {
        if (program.get_subcommands().empty()) {
            return fail(ErrorKind::BadArgument, "{} The verbs are {}; see texelbench-cli --help.",
                        words.size() > 1 ? fmt::format("\"{}\" is not a verb.", words[1]) : "No verb was given.",
                        joinAsSentence(names, names.size()));
        }
        std::string what = error.what();
        std::erase(what, kShield);
        return fail(ErrorKind::BadArgument, "{}. See texelbench-cli {} --help.", what,
                    program.get_subcommands().front()->get_name());
    }

    const CLI::App* chosen = program.get_subcommands().front();
    Command command{&*std::ranges::find(verbs, chosen->get_name(), &Verb::name), {}};
    for (const CLI::Option* option : chosen->get_options()) {
        if (option->count() > 0)
            command.arguments.add(option->get_name(), unshielded(option->results()));
    }
    if (!passedOn.empty())
        command.arguments.add("PROGRAM", {passedOn.begin() + 1, passedOn.end()});
    return command;
}

} // namespace tb::cli
