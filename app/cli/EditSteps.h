#pragma once

#include "document/Change.h"

// The small language of `edit --do`: a step's name, its values, and NAME=VALUE settings, separated by spaces.

namespace tb::cli {

/// Checks the step's form at once. What depends on the array is checked when the edit is applied.
Result<Edit> parseEditStep(const std::string& text, bool keepValues);

/// Every step with its arguments, for --help.
std::string editStepsHelp();

} // namespace tb::cli
