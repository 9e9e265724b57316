#pragma once

#include "app/cli/Verb.h"

#include <span>

namespace tb::cli {

struct Command {
    const Verb* verb = nullptr; ///< Null where help or the version was asked for, and has been printed.
    Arguments arguments;
};

/// Every verb also takes --json.
Result<Command> parseCommandLine(std::span<char*> words, const std::vector<Verb>& verbs);

} // namespace tb::cli
